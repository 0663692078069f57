# Prints the core's entry points that the proof doesn't name, and fails if there are any.
#
# An entry point is a `pub fn`, or a method in a trait `impl` for a `pub` type. This relies on
# rustfmt's layout, and on the `unreachable_pub` lint, by which `pub` means exported.

function without_generics(text) {
    while (gsub(/(::)?<[^<>]*>/, "", text)) {}
    return text
}

function name_after(keyword, text) {
    sub(".*" keyword " ", "", text)
    sub(/[^A-Za-z0-9_].*/, "", text)
    return text
}

/^ *\/\// { next }

side == "proof" {
    count = split(without_generics($0), paths, /[^A-Za-z0-9_:]+/)
    for (i = 1; i <= count; i++) {
        last = split(paths[i], words, "::")
        if (last > 1) named[words[last - 1] "::" words[last]] = named["::" words[last]] = 1
    }
    next
}

/^pub (struct|enum) / { is_public[name_after("(struct|enum)", $0)] = 1 }

/^impl/ {
    header = without_generics($0)
    # The proof keeps `Viewpoint` for each implementor at once. Only the core calls the others.
    is_trait = header ~ / for / && header !~ /^impl (Viewpoint|Item|Deref|DerefMut|MapForm|MapSource|Sealed) /
    owner = header
    sub(/^impl (.* for )?([a-z_]+::)*/, "", owner)
    sub(/[^A-Za-z0-9_].*/, "", owner)
}

# `Debug` is outside the proof, written or derived.
/^impl.* fmt::Debug for / { is_trait = 0 }

/^}|^impl.*}$/ { owner = ""; is_trait = 0 }

# `Limits` is the arithmetic of `capacity!`, which runs only in the compiler.
(/^ *pub (const )?fn / || (is_trait && /^    fn /)) && owner != "Limits" {
    signature = $0
    sub(/[(<].*/, "", signature)
    entry = owner "::" name_after("fn", signature)
    place[entry] = FILENAME ":" FNR
    if (is_trait) needs_public[entry] = owner
}

END {
    for (entry in place) {
        if (entry in needs_public && !(needs_public[entry] in is_public)) continue
        total++
        if (entry in named) continue
        sub(/.*\.\.\//, "", place[entry])
        print place[entry] ": the proof leaves out " entry
        missing++
    }
    if (missing || !total) exit 1
    print "named   all " total " entry points"
}

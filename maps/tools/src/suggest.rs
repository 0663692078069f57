//! Guesses what a misspelt word was meant to be.

/// The first of `known` that is nearest to `typed`, if it is within a slip of the fingers.
pub(crate) fn closest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance costs the product of the two lengths, so long words are skipped.
    let short = |word: &str| (word.len() <= 100).then(|| word.to_lowercase());
    let typed = short(typed)?;
    let close = known.filter_map(|word| {
        let (folded, len) = (short(word)?, word.chars().count());
        let is_in_reach = typed.chars().count().abs_diff(len) <= 2;
        let distance = is_in_reach.then(|| strsim::damerau_levenshtein(&typed, &folded))?;
        (distance <= 2 && distance < len).then_some((distance, word))
    });
    close.min_by_key(|(distance, _)| *distance).map(|(_, word)| word)
}

/// `; did you mean ...?` if one of `known` is close to `typed`.
pub(crate) fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    closest(typed, known).map(|word| format!("; did you mean \"{word}\"?")).unwrap_or_default()
}

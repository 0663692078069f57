//! The referee's verdicts on stand-ins with planted faults and allowed variations.
//!
//! This program is the stand-in too, so that `cargo install` has no second one to install:
//! `verdicts stand-in server QUIRK+QUIRK MAP SEED`.

#[cfg(unix)]
mod marking;
#[cfg(unix)]
mod pairs;
#[cfg(unix)]
mod planted;
#[cfg(unix)]
mod reports;
#[cfg(unix)]
mod running;
#[cfg(unix)]
mod stand_in;

#[cfg(not(unix))]
fn main() {}

#[cfg(unix)]
fn main() {
    use libtest_mimic::{Arguments, Trial};

    /// The tests mostly wait, so more of them run than there are cores.
    const AT_ONCE: usize = 12;

    if let [_, first, rest @ ..] = &std::env::args().collect::<Vec<_>>()[..]
        && first == "stand-in"
    {
        return stand_in::run(rest);
    }
    // Those that need more than Rust are left to `.ci/deployed`.
    let report = |&(name, test): &(&str, fn())| {
        Trial::test(format!("reports::{name}"), move || {
            test();
            Ok(())
        })
        .with_ignored_flag(name.starts_with("valgrind"))
    };
    let mut tests: Vec<_> = reports::ALL.iter().chain(marking::ALL).map(report).collect();
    for (role, severity, plants) in [
        ("server", "failure", planted::SERVER_FAULTS),
        ("server", "note", planted::SERVER_VARIATIONS),
        ("client", "failure", planted::CLIENT_FAULTS),
        ("client", "note", planted::CLIENT_VARIATIONS),
    ] {
        let (verb, right_code) = if severity == "note" { ("passes", 0) } else { ("fails", 1) };
        tests.extend(plants.iter().map(|&(quirks, checks, rules)| {
            Trial::test(format!("{role}::{verb}::{quirks}"), move || {
                let (code, program) = running::verdict(role, quirks, checks, &[]);
                let found = running::select(&program["findings"], ("severity", severity), "rule");
                let is_right = found == rules && code == Some(right_code);
                is_right.then_some(()).ok_or_else(|| format!("exit {code:?}: {program:#}").into())
            })
        }));
    }
    for (role, faults, how_many) in
        [("server", planted::SERVER_FAULTS, 16), ("client", planted::CLIENT_FAULTS, 10)]
    {
        tests.extend(pairs::draw(faults, how_many).into_iter().map(|pair| {
            Trial::test(format!("{role}::pairs::{}", pair.quirks()), move || Ok(pair.judge(role)?))
        }));
    }
    let mut arguments = Arguments::from_args();
    arguments.test_threads.get_or_insert(AT_ONCE);
    libtest_mimic::run(&arguments, tests).exit();
}

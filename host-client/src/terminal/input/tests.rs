use super::*;
use crate::keys::{Action, action};

/// Sequences, and what each is to the game, as [`heard`] writes it.
const SEQUENCES: &[(&[u8], &str)] = &[
    // xterm, in both cursor modes.
    (b"\x1b[B", "j"),
    (b"\x1bOB", "j"),
    (b"\x1b[1;2C", "L"),
    (b"\x1bO2A", "K"),
    (b"\x1bO1;2D", "H"),
    (b"\x1b[H", "y"),
    (b"\x1b[6;2~", "N"),
    (b"\x1b[E", "5"),
    (b"\x1bOE", "5"),
    (b"\x1b[1;2E", "5"),
    (b"\x1bOP", "?"),
    (b"\x1bOQ", "x"),
    (b"\x1b[1;2Q", "x"),
    (b"\x1b[24~", "x"),
    // The pad in application mode.
    (b"\x1bOq", "b"),
    (b"\x1bOu", "5"),
    (b"\x1bOy", "u"),
    (b"\x1bOM", "\r"),
    // rxvt.
    (b"\x1b[c", "L"),
    (b"\x1b[b", "J"),
    (b"\x1bOb", "j"),
    (b"\x1b[7$", "Y"),
    (b"\x1b[8^", "b"),
    (b"\x1b[8@", "B"),
    (b"\x1b[23$", "x"),
    // The Linux console.
    (b"\x1b[[A", "?"),
    (b"\x1b[[B", "x"),
    (b"\x1b[G", "5"),
    (b"\x1b[1~", "y"),
    // kitty: Shift-l, Super-l, a release, Ctrl-C and the pad's Left.
    (b"\x1b[108;2u", "L"),
    (b"\x1b[108;9u", "x"),
    (b"\x1b[108;1:3u", ""),
    (b"\x1b[1;1:3B", ""),
    (b"\x1b[99;5u", "Q"),
    (b"\x1b[57417u", "h"),
    // A VT220 with 8-bit controls.
    (b"\x9bB", "j"),
    (b"\x8fB", "j"),
    (b"\x901$r0m\x9c", ""),
    // The mouse: SGR, urxvt and X10, whose last two bytes here are also keys.
    (b"\x1b[<0;49;76M", "(48,75)"),
    (b"\x1b[<0;49;76m", ""),
    (b"\x1b[<35;1;1M", ""),
    (b"\x1b[<0;0;0M", ""),
    (b"\x1b[32;49;76M", "(48,75)"),
    (b"\x1b[M Ql", "(48,75)"),
    (b"\x1b[M \xff\x9b", "(222,122)"),
    // Focus, answers to another program's questions, and nonsense.
    (b"\x1b[I", ""),
    (b"\x1b[O", ""),
    (b"\x1b[?62;4;22c", ""),
    (b"\x1b[>0;276;0c", ""),
    (b"\x1b[?2026;2$y", ""),
    (b"\x1b[4;2$y", ""),
    (b"\x1b[?1u", ""),
    (b"\x1b[?25h", ""),
    (b"\x1b[0n", ""),
    (b"\x1b[24;80R", ""),
    (b"\x1b[24;80H", ""),
    (b"\x1b[=99999999999;1 Q", ""),
    (b"\x1b]11;rgb:1b1b/2828/bbbb\x07", ""),
    (b"\x1b]2;Q\xc3\x9cQ\x1b\\", ""),
    (b"\x1bP>|XTerm(388)\x1b\\", ""),
    // Text.
    (b"\x1b[200~Quick \x1b[B\x03note\r\x1b[201~", "P"),
    ("д".as_bytes(), "A"),
    ("é".as_bytes(), "x"),
];

/// The actions of `reads`, each followed by `silence`, as one character each.
fn heard(reads: &[&[u8]], silence: Silence) -> String {
    let mut decoder = Decoder::default();
    let mut events = Vec::new();
    for bytes in reads {
        events.extend(decoder.read(bytes));
        if silence > Silence::None {
            events.extend(decoder.wait(silence));
        }
    }
    events.retain(|event| is_meant(event, true));
    let word = |event| match event {
        Event::Key(key) => String::from(match action(key) {
            Action::Move(key) => key.key(),
            Action::SprintNext => '5',
            Action::Walk(nuggets_core::bot::Errand::Explore) => 'o',
            Action::Help => '?',
            Action::Confirm => '\r',
            Action::Dismiss => 'e',
            Action::Quit => 'Q',
            Action::OtherAlphabet => 'A',
            _ => 'x',
        }),
        Event::Mouse(mouse) => format!("({},{})", mouse.column, mouse.row),
        _ => "P".into(),
    };
    events.into_iter().map(word).collect()
}

#[test]
fn each_sequence_means_the_same_wherever_it_is_split_and_spares_the_next_key() {
    for &(sequence, meaning) in SEQUENCES {
        let (bytes, right) = ([b"k", sequence, b"l"].concat(), format!("k{meaning}l"));
        let halves = (0..bytes.len()).map(|at| vec![&bytes[..at], &bytes[at..]]);
        for reads in halves.chain([bytes.chunks(1).collect()]) {
            assert_eq!(heard(&reads, Silence::None), right, "{reads:?}");
            // A slow link leaves the Esc alone for long enough to be taken for the key.
            let slow = heard(&reads, Silence::Short);
            assert_eq!(slow.replacen("ke", "k", 1), right, "{reads:?}");
        }
    }
}

#[test]
fn a_sequence_that_is_never_finished_swallows_nothing_later() {
    for &(sequence, _) in SEQUENCES {
        for start in (2..sequence.len()).map(|len| &sequence[..len]) {
            assert_eq!(heard(&[start, b"l", b"Q"], Silence::Long), "lQ", "{start:?}");
            assert_eq!(heard(&[start, b"\x1b[A"], Silence::Long), "k", "{start:?}");
        }
    }
}

#[test]
fn an_arrow_is_a_step_however_late_its_end_comes() {
    assert_eq!(heard(&[b"\x1b", b"[B"], Silence::Long), "ej");
    assert_eq!(heard(&[b"\x1b", b"OB"], Silence::Long), "ej");
    assert_eq!(heard(&[b"\x1b[", b"B"], Silence::Long), "j");
    assert_eq!(heard(&[b"\x1b[1;", b"2B"], Silence::Long), "J");
}

#[test]
fn esc_and_alt_leave_the_next_key_alone() {
    assert_eq!(heard(&[b"\x1b"], Silence::Short), "e");
    assert_eq!(heard(&[b"\x1b\x1b[B"], Silence::None), "ej");
    assert_eq!(heard(&[b"\x1b\x03"], Silence::None), "eQ");
    assert_eq!(heard(&[b"\x1b", b"\x1b", b"l"], Silence::Short), "eel");
    assert_eq!(heard(&[b"\x1b", b"O", b"l"], Silence::Short), "eol");
    assert_eq!(heard(&[b"\x1b", b"O"], Silence::Long), "eo");
    for key in b' '..=b'~' {
        assert_eq!(heard(&[&[0x1b, key], b"l"], Silence::Short).replace('x', ""), "l", "{key}");
    }
}

#[test]
fn broken_bytes_are_dropped_and_what_follows_is_kept() {
    for broken in [&b"\xe9"[..], b"\xff", b"\xe2\x82", b"\x1b[1;", b"\x1b]11;rgb", b"\x1b(B"] {
        assert_eq!(heard(&[broken, b"\x1b[A\x03"], Silence::None), "kQ", "{broken:?}");
    }
    assert_eq!(heard(&[b"\xe9l"], Silence::None), "l");
}

#[test]
fn a_bracketed_paste_is_never_keys_and_keys_that_come_at_once_always_are() {
    let long = ["\x1b[200~", &"Ql".repeat(100_000), "\x1b[201~l"].concat();
    assert_eq!(heard(&Vec::from_iter(long.as_bytes().chunks(4096)), Silence::Short), "Pl");
    assert_eq!(heard(&[b"llla"], Silence::None), ["lll", &heard(&[b"a"], Silence::None)].concat());
    assert_eq!(heard(&[b"llllJ5hQ"], Silence::None), "llllJ5hQ");
}

#[test]
fn a_script_has_its_white_space_skipped() {
    let mut events = Decoder::default().read(b"l x\tx\r\n\x1b[Bx\n");
    events.retain(|event| is_meant(event, false));
    let keys = events.iter().filter_map(Event::as_key_event).map(|key| key.code.to_string());
    assert_eq!(keys.collect::<String>(), "lxxDownx");
}

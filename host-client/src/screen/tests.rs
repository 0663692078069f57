use super::*;
use crate::testing::shown;
use nuggets_core::{Input, Letter, Name};
use nuggets_server::GameArgs;
use ratatui::style::{Color, Modifier};

fn frame(screen: &mut Screen, content: &Content<'_>, width: u16, height: u16) -> Buffer {
    let mut frame = Buffer::empty(Rect::new(0, 0, width, height));
    screen.draw(content, &mut frame);
    frame
}

fn screen() -> Screen {
    Screen::new(Theme::with_colours(256))
}

/// A's view of a game on the default map, with quests.
fn crowd(names: &[&str]) -> Box<View> {
    seated(names, false)
}

fn heist(names: &[&str]) -> Box<View> {
    seated(names, true)
}

fn seated(names: &[&str], is_heist: bool) -> Box<View> {
    let mut game = GameArgs::default().load(&["mine"], 1).unwrap().game(0);
    game.rules.heist = is_heist;
    let (mut round, mut view) = (game.start().unwrap(), Box::<View>::default());
    for (name, letter) in names.iter().zip('A'..) {
        round.apply(Input::Join(&Name::new(name.as_bytes()).unwrap()));
        if name.ends_with(" (bot)") {
            round.apply(Input::MarkBot(Letter::from_char(letter).unwrap()));
        }
    }
    view.show(&round, Letter::from_char('A'));
    view
}

#[test]
fn a_person_cannot_pass_for_a_bot() {
    let view = crowd(&["Ada", "Flint (bot)", "Flint (b\u{43e}t)(BOT)"]);
    let shown = frame(&mut screen(), &Content::new(&view, false), 120, 40);
    assert!(text(&shown).contains("B Flint (bot)") && text(&shown).contains("C Flint   "));
    let slanted = shown.content.iter().filter(|cell| cell.modifier.contains(Modifier::ITALIC));
    assert_eq!(slanted.map(|cell| cell.symbol()).collect::<String>(), "Flint (bot)");
}

#[test]
fn the_status_line_comes_first_with_its_notice_at_the_right() {
    let client = shown("|.@*|\n+---+");
    let content =
        Content { notice: Some("GOLD received: 17".into()), ..Content::new(client.view(), false) };
    assert_eq!(
        text(&frame(&mut screen(), &content, 70, 3)),
        "Player A has 42 nuggets (180 nuggets unclaimed).     GOLD received: 17\n|.@*|\n+---+"
    );
}

#[test]
fn a_narrow_window_shortens_the_status_to_make_room_for_a_notice() {
    let client = shown("|.@*|");
    let content =
        Content { notice: Some("GOLD received: 16".into()), ..Content::new(client.view(), false) };
    let shown = text(&frame(&mut screen(), &content, 44, 2));
    assert_eq!(shown, "A has 42, 180 left         GOLD received: 16\n|.@*|");
}

#[test]
fn a_letter_stands_apart_from_a_large_purse_in_any_width() {
    let (mut round, mut view) = (Box::<nuggets_core::Round>::default(), Box::<View>::default());
    let mut setup = nuggets_core::Setup::new(&[b'.'; 40], 1);
    setup.rules.gold = 60_000;
    round.start(&setup).unwrap();
    SEVEN
        .iter()
        .for_each(|name| _ = round.apply(Input::Join(&Name::new(name.as_bytes()).unwrap())));
    let ada = Letter::from_char('A').unwrap();
    "HL".chars().for_each(|key| _ = round.apply(Input::Move(ada, Move::from_key(key).unwrap())));
    view.show(&round, Some(ada));
    for width in 10..80 {
        let line = standings::table(&view, Theme::with_colours(0), width, 1)[0].to_string();
        assert!(line.contains(" 60000"), "{line}");
    }
}

#[test]
fn remembered_tiles_are_dimmer_with_or_without_colour() {
    let client = shown("..##@.*");
    let content = Content::new(client.view(), false);
    let coloured = frame(&mut screen(), &content, 80, 3);
    assert_eq!([0, 5].map(|x| coloured[(x, 1)].fg), [Color::Indexed(243), Color::Reset]);
    let plain = frame(&mut Screen::new(Theme::with_colours(0)), &content, 80, 3);
    assert_eq!([0, 5].map(|x| plain[(x, 1)].modifier), [Modifier::DIM, Modifier::BOLD]);
    assert!(plain.content.iter().all(|cell| cell.fg == Color::Reset));
}

#[test]
fn gold_that_was_last_seen_is_marked_unlike_anything_else_at_every_depth() {
    let client = shown("..##@.*");
    let last_seen = &[0, 6].map(|column| Pos { row: 0, column });
    let content = Content { last_seen, ..Content::new(client.view(), false) };
    for colours in [0, 8, 16, 256] {
        let frame = frame(&mut Screen::new(Theme::with_colours(colours)), &content, 80, 2);
        assert!(text(&frame).ends_with("x.##@.*"));
        assert!([1, 6].iter().all(|x| frame[(*x, 1)].style() != frame[(0, 1)].style()));
    }
}

#[test]
fn the_end_screen_has_as_many_gains_as_fit() {
    let view = crowd(&["Ada", "Bo"]);
    let gains = &GAINS.map(String::from);
    let keys = "Enter: another round   m: classic   Q: quit";
    let ending = Some(Summary { last_line: "That was --seed 1. ".into(), keys, gains });
    let content = Content { ending, ..Content::new(&view, false) };
    let under_map =
        |height| Vec::from_iter(drawn(&content, 80, height).lines().skip(22).map(String::from));
    let keys = "Enter: another round  m: classic  Q: quit  Tab: more  ";
    assert_eq!(under_map(23), [format!("{keys}+120 xp, now level 2")]);
    assert_eq!(under_map(24), [GAINS[..5].join(", "), format!("{keys}A Ada 0  B Bo 0")]);
    assert_eq!(under_map(25)[1..], [GAINS[..5].join(", "), format!("{keys}That was --seed 1.")]);
    assert!(GAINS.iter().all(|gain| drawn(&content, 120, 40).contains(gain)));
}

const GAINS: [&str; 6] = [
    "+120 xp",
    "now level 2",
    "new badges: Mole",
    "Tango",
    "best on map mine: 99",
    "won 1 of 1 against easy bots",
];

#[test]
fn gains_break_between_two_of_them_or_else_between_words() {
    let rows = |width| {
        let lines = ending::career(&GAINS.map(String::from), width);
        Vec::from_iter(lines.iter().map(|line| line.to_string().trim_end().to_owned()))
    };
    assert_eq!(
        rows(79),
        [format!("Career: {},", GAINS[..5].join(", ")), format!("        {}", GAINS[5])]
    );
    let whole = format!("Career: {}", GAINS.join(", "));
    for width in 20..100 {
        assert!(rows(width).iter().all(|row| row.len() <= width), "{:?}", rows(width));
        assert!(rows(width).join(" ").split_whitespace().eq(whole.split(' ')));
    }
}

#[test]
fn a_small_replay_has_the_standings_and_its_end_leaves_the_map_whole() {
    let view = crowd(&["Ada", "Bo"]);
    let watching = || Content { reserved_rows: 1, ..Content::new(&view, true) };
    let ending = Some(Summary { keys: "Enter closes", ..Summary::default() });
    let (before, after) =
        (drawn(&watching(), 80, 24), drawn(&Content { ending, ..watching() }, 80, 24));
    assert!(before.lines().skip(1).take(21).eq(after.lines().skip(1).take(21)), "{after}");
    assert_eq!(before.lines().nth(22), Some("A Ada 0  B Bo 0"));
    assert_eq!(after.lines().nth(22), Some("Enter closes  Tab: more  A Ada 0  B Bo 0"));
}

#[test]
fn a_small_window_follows_the_player_and_says_what_size_would_do() {
    let client = shown(&format!("{}@.#{}", "#".repeat(50), "-".repeat(40)));
    let drawn = text(&frame(&mut screen(), &Content::new(client.view(), false), 24, 3));
    assert_eq!(drawn, "A has 42, 180 left\n###############@.#------\nThe map needs 93x2.");
}

#[test]
fn a_spectator_pans_up_to_the_edge() {
    let (client, mut screen) = (shown("A.........B.........C"), screen());
    let mut pan = |key| {
        screen.camera.pan(Move::from_key(key).unwrap());
        text(&frame(&mut screen, &Content::new(client.view(), true), 8, 2)).split_off(9)
    };
    assert_eq!(
        ['l', 'L', 'h', 'H'].map(&mut pan),
        ["....B...", ".......C", "...B....", "A......."]
    );
}

const SEVEN: [&str; 7] = [
    "Ada",
    "Flint (bot)",
    "Pyrite (bot)",
    "Quartz (bot)",
    "Mica (bot)",
    "Slate (bot)",
    "Jasper (bot)",
];

fn drawn(content: &Content<'_>, width: u16, height: u16) -> String {
    text(&frame(&mut screen(), content, width, height))
}

fn ended(last_line: &str, keys: &'static str) -> Summary<'static> {
    Summary { last_line: last_line.into(), keys, gains: &[] }
}

fn paged(key: Action, content: &Content<'_>, width: u16, height: u16) -> String {
    let mut screen = screen();
    screen.turn_page(key);
    text(&frame(&mut screen, content, width, height))
}

#[test]
fn the_keys_card_has_the_walks_of_a_heist_only_for_its_players() {
    let walks = [("r", "rumour"), ("t", "rob"), ("c", "camp")];
    for (view, is_spectator, wanted) in
        [(heist(&["Ada"]), false, 3), (heist(&["Ada"]), true, 0), (crowd(&["Ada"]), false, 0)]
    {
        for (width, height) in [(160, 45), (160, 36), (120, 40)] {
            let text = drawn(&Content::new(&view, is_spectator), width, height);
            let shown =
                walks.iter().filter(|(key, does)| text.contains(&format!("{key:<17}{does}")));
            assert_eq!(shown.count(), wanted, "{text}");
        }
    }
}

#[test]
fn whoever_watches_a_heist_is_told_its_goal_and_its_marks() {
    let help = paged(Action::Help, &Content::new(&heist(&["Ada"]), true), 80, 24);
    assert!(help.contains("before the bell") && help.contains("^ a camp"), "{help}");
}

#[test]
fn at_80_by_24_the_standings_have_seven_names_or_26_letters() {
    let under_map = |names: &[&str], message: Option<&'static str>| {
        let view = crowd(names);
        let content = Content { message: message.map(Span::raw), ..Content::new(&view, false) };
        drawn(&content, 80, 24).lines().skip(22).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(
        under_map(&SEVEN, Some("Hello.")),
        "A Ada 0  B Flint 0  C Pyrite 0  D Quartz 0  E Mica 0  F Slate 0  G Jasper 0\nHello."
    );
    assert!(under_map(&["Grace"; 12], None).ends_with("J Grace 0  L Grace 0"));
    let (in_two_rows, in_one) =
        (under_map(&["Grace"; 26], None), under_map(&["Grace"; 26], Some("")));
    for letter in 'A'..='Z' {
        assert!(in_two_rows.contains(&format!("{letter} 0")), "{in_two_rows}");
        assert!(in_one.contains(&format!("{letter}0")), "{in_one}");
    }
}

#[test]
fn standings_that_cannot_fit_keep_oneself_and_count_the_rest() {
    let lines = standings::table(&crowd(&SEVEN), screen().theme, 12, 1);
    assert_eq!(lines[0].to_string(), "A0 B0 C0 +4");
}

#[test]
fn the_end_hides_none_of_the_map_in_any_window() {
    let view = crowd(&SEVEN);
    let ending = Some(ended("That was --seed 1.", "Q: quit"));
    let ended = Content { ending, ..Content::new(&view, true) };
    for (width, height) in [(79, 22), (80, 23), (80, 24), (80, 36), (110, 24), (120, 24), (160, 45)]
    {
        let mut screen = screen();
        let frame = frame(&mut screen, &ended, width, height);
        let tiles =
            frame.area.positions().filter_map(|at| Some((screen.camera.pos_at(at.x, at.y)?, at)));
        let mut seen = std::collections::HashSet::new();
        for (pos, at) in
            tiles.filter(|(pos, _)| pos.column < 79 && seen.insert((pos.row, pos.column)))
        {
            assert_eq!(frame[at].symbol(), view.symbol(pos).to_string(), "{width}x{height}");
        }
        assert_eq!(seen.len(), 21 * 79);
        let text = text(&frame);
        assert!(text.contains("Q: quit"), "{text}");
        assert!(
            height == 22 || text.contains("No winner.") && text.contains("--seed 1."),
            "{text}"
        );
    }
    let mut screen = screen();
    screen.turn_page(Action::QuestLog);
    assert!(text(&frame(&mut screen, &ended, 80, 24)).contains(" 1. G Jasper (bot)"));
}

#[test]
fn a_large_window_has_every_card_and_a_larger_one_wide_tiles() {
    let view = crowd(&SEVEN);
    for (width, height, floor) in [(160, 45, ". . ."), (120, 40, "....."), (150, 30, ".....")] {
        let text = drawn(&Content::new(&view, false), width, height);
        for part in ["Standings", "G Jasper (bot)", "Strike gold", "Legend", "Keys", floor] {
            assert!(text.contains(part), "{part}\n{text}");
        }
    }
}

#[test]
fn the_quests_card_has_only_whole_tasks_and_counts_the_rest() {
    let text = drawn(&Content::new(&crowd(&["Ada"]), false), 80, 31);
    assert!(text.contains("Tab: 2 more") && !text.contains("Dash, by"), "{text}");
}

#[test]
fn a_page_leaves_no_slivers_and_in_a_large_window_leaves_the_cards_whole() {
    let view = heist(&SEVEN);
    let content = Content::new(&view, false);
    for key in [Action::Help, Action::QuestLog] {
        let text = paged(key, &content, 80, 24);
        assert!(text.lines().skip(3).take(18).all(|row| row.starts_with(['│', '┌'])), "{text}");
    }
    let (bare, paged) = (drawn(&content, 160, 45), paged(Action::Help, &content, 160, 45));
    assert!(
        paged.contains("Bank it.") && bare.lines().skip(29).eq(paged.lines().skip(29)),
        "{paged}"
    );
}

#[test]
fn a_click_on_either_half_of_a_wide_tile_finds_it() {
    let (view, mut screen) = (crowd(&SEVEN), screen());
    let frame = frame(&mut screen, &Content::new(&view, false), 160, 45);
    let me = frame.area.positions().find(|at| frame[*at].symbol() == "@").unwrap();
    assert_eq!([0, 1].map(|half| screen.camera.pos_at(me.x + half, me.y)), [view.me(); 2]);
}

#[test]
fn a_classic_map_always_follows_the_status_line_alone() {
    let client = shown("|.@*|\n+---+");
    for (width, height) in [(60, 3), (80, 24), (160, 45)] {
        let text = drawn(&Content::new(client.view(), false), width, height);
        assert_eq!(Vec::from_iter(text.lines().skip(1).take(2)), ["|.@*|", "+---+"]);
    }
}

#[test]
fn wherever_the_command_for_friends_is_it_says_how_to_copy_it() {
    let (view, line) = (crowd(&["Ada"]), "Friends join with: nuggets 10.0.0.1 7777 NAME");
    let content = || Content::new(&view, false);
    assert!(
        drawn(&Content { message: Some(line.into()), ..content() }, 80, 24).contains("to copy")
    );
    assert!(
        drawn(&Content { ending: Some(ended(line, "")), ..content() }, 80, 40).contains("to copy")
    );
    for view in [crowd(&["Ada"]), heist(&["Ada"])] {
        let content = Content { invitation: Some("nuggets"), ..Content::new(&view, false) };
        assert!(paged(Action::Help, &content, 80, 40).contains("to copy"));
    }
}

#[test]
fn a_name_is_written_so_that_any_terminal_gives_it_the_same_width() {
    let view = crowd(&["I ❤\u{fe0f} it", "👩🏽\u{200d}🔬", "Jose\u{301}"]);
    let rows = standings::table(&view, screen().theme, 20, 3);
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.to_string())),
        ["A I ❤ it   0 L1  ", "B 👩🔬     0 L1  ", "C Jose\u{301}     0 L1  "]
    );
}

#[test]
fn text_without_spaces_is_wrapped_whole() {
    let panel = Panel { title: "", lines: vec!["金".repeat(60).into()], footer: String::new() };
    let mut frame = Buffer::empty(Rect::new(0, 0, 41, 10));
    panel.draw(&mut 0, screen().theme, frame.area, &mut frame);
    assert_eq!(text(&frame).matches('金').count(), 60);
}

#[test]
fn the_quest_log_shows_trees_progress_locks_and_rewards() {
    let (view, mut screen) = (crowd(&["Ada"]), screen());
    assert!(screen.turn_page(Action::QuestLog));
    let drawn = text(&frame(&mut screen, &Content::new(&view, false), 100, 70));
    for line in [
        "Prospector (under way)  +20 xp",
        "     [ ] Strike gold: 0/1 pile  +10 xp",
        "    then [.] Fill your purse: 135 nuggets  +80 xp, Hoarder badge",
        "      or [.] Roam the tunnels: 300 passage spots",
        "Hot Streak (locked, within 25 steps)",
        "  needs level 3, a purse of 1",
    ] {
        assert!(drawn.contains(line), "{line}\n{drawn}");
    }
}

#[test]
fn every_page_can_be_drawn_in_any_window() {
    let (view, gains) = (crowd(&["名前\tx"; 26]), &GAINS.map(String::from));
    let ending = Some(Summary { gains, ..ended("Seed 1", "Q quits") });
    let content = Content { notice: Some("a notice".into()), ending, ..Content::new(&view, false) };
    for action in [Action::Dismiss, Action::Help, Action::QuestLog] {
        let mut screen = screen();
        screen.turn_page(action);
        for (width, height) in [0, 1, 2, 3, 5, 20, 79, 107, 160, 1000]
            .into_iter()
            .flat_map(|w| [0, 1, 2, 3, 4, 22, 23, 29, 36, 70].map(|h| (w, h)))
        {
            let frame = frame(&mut screen, &content, width, height);
            assert!(!text(&frame).contains('\t'));
            assert!(width < 79 || height == 0 || text(&frame).starts_with("Player A"));
        }
    }
}

#[test]
fn a_narrow_window_has_each_symbol_of_the_help_on_a_line_of_its_own() {
    for (view, symbol) in [(crowd(&["Ada"]), "* gold"), (heist(&["Ada"]), "^ a camp")] {
        let mut screen = screen();
        screen.turn_page(Action::Help);
        let shown = text(&frame(&mut screen, &Content::new(&view, false), 44, 50));
        let mut lines = shown.lines().map(|line| line.trim_matches(['│', ' ']));
        assert!(lines.any(|line| line == symbol), "{shown}");
    }
}

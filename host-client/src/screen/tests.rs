use super::*;
use crate::terminal::text;
use crate::testing::shown;
use nuggets_core::{Input, Letter, Name};
use nuggets_server::internal::GameArgs;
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
    let (mut round, mut view) =
        (GameArgs::default().load(None, 1).unwrap().0.start().unwrap(), Box::<View>::default());
    names
        .iter()
        .for_each(|name| _ = round.apply(Input::Join(&Name::new(name.as_bytes()).unwrap())));
    view.show(&round, Letter::from_char('A'));
    view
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
fn a_small_window_follows_the_player_and_says_what_size_would_do() {
    let client = shown(&format!("{}@.#{}", "#".repeat(50), "-".repeat(40)));
    let drawn = text(&frame(&mut screen(), &Content::new(client.view(), false), 24, 3));
    assert_eq!(drawn, "Player A has 42 nuggets\n###############@.#------\nThe map needs 93x2.");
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

#[test]
fn the_standings_go_where_there_is_room() {
    let view = crowd(&["Ada", "Grace", "名前がとても長いプレイヤーです"]);
    let drawn =
        |width, height| text(&frame(&mut screen(), &Content::new(&view, false), width, height));
    assert!(drawn(80, 24).lines().nth(22).unwrap().starts_with("A Ada 0  B Grace 0  C 名"));
    assert!(drawn(80, 30).lines().nth(23).unwrap().starts_with("B Grace"));
    assert!(drawn(120, 24).lines().nth(2).unwrap()[81..].starts_with("B Grace"));
}

#[test]
fn the_quest_log_shows_trees_progress_locks_and_rewards() {
    let (view, mut screen) = (crowd(&["Ada"]), screen());
    assert!(screen.turn_page(Action::QuestLog));
    let drawn = text(&frame(&mut screen, &Content::new(&view, false), 100, 60));
    for line in [
        "Prospector (under way)  +40 xp",
        "     [ ] Strike gold: 0/1 pile  +20 xp",
        "    then [.] Gather far and wide: 3 piles  +40 xp, Magpie badge",
        "      or [.] Fill your purse: 50 nuggets",
        "Hot Streak (locked, within 120 steps)",
        "  needs level 2",
        "  needs Prospector, Lay of the Land",
    ] {
        assert!(drawn.contains(line), "{line}\n{drawn}");
    }
}

#[test]
fn every_page_can_be_drawn_in_any_window() {
    let view = crowd(&["名前\tx"; 26]);
    let ending = Some(("Seed 1".into(), "Q quits"));
    let content = Content { notice: Some("a notice".into()), ending, ..Content::new(&view, false) };
    for action in [Action::Dismiss, Action::Help, Action::QuestLog] {
        let mut screen = screen();
        screen.turn_page(action);
        for (width, height) in [0, 1, 2, 3, 5, 20, 79, 107]
            .into_iter()
            .flat_map(|w| [0, 1, 2, 3, 4, 22, 23].map(|h| (w, h)))
        {
            let frame = frame(&mut screen, &content, width, height);
            assert!(!text(&frame).contains('\t'));
            assert!(width < 79 || height == 0 || text(&frame).starts_with("Player A"));
        }
    }
}

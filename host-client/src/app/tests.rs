//! Whole stories with no terminal, clock or socket.

use super::*;
use crate::screen::text;
use crate::testing::shown;
use crossterm::event::KeyCode;
use ratatui::layout::Rect;

fn app() -> App {
    let audience =
        Audience { is_typing: true, is_looking: true, is_spectator: false, is_touch: false };
    App::new(audience, Theme::with_colours(0), None, false)
}

fn frame(app: &mut App, now: Millis, client: &mut Client, width: u16) -> String {
    let mut frame = Buffer::empty(Rect::new(0, 0, width, 3));
    app.update(now, client);
    app.advance(now, client);
    app.draw(now, client, &LinkStatus::default(), &mut frame);
    text(&frame)
}

fn press(app: &mut App, client: &mut Client, key: char) {
    app.handle(0, client, Gesture::Key(KeyCode::Char(key).into()));
}

#[test]
fn a_key_becomes_a_datagram_and_the_answer_a_frame() {
    let (mut app, mut client) = (app(), shown("|@*|"));
    press(&mut app, &mut client, 'l');
    let mut buffer = [0; Client::MAX_DATAGRAM];
    let len = client.poll_transmit(0, &mut buffer).unwrap();
    assert_eq!(&buffer[..len], b"KEY l");

    client.handle(5, b"GOLD 8 50 172");
    client.handle(5, b"DISPLAY\n|.@|\n");
    assert!(frame(&mut app, 5, &mut client, 80).contains("GOLD received: 8\n|.@|"));
    assert_eq!(app.advance(5, &mut client), Some(4005));
    assert!(!frame(&mut app, 4005, &mut client, 80).contains("GOLD"));

    client.handle(5000, b"QUIT GAME OVER:\nA 50 Ada");
    app.update(5000, &mut client);
    assert!(app.is_done());
    assert_eq!(app.close().0.unwrap().explanation, "GAME OVER:\nA 50 Ada");
}

#[test]
fn a_narrow_window_gets_a_whole_prompt() {
    let (mut app, mut client) = (app(), shown("|@*|"));
    assert!(frame(&mut app, 0, &mut client, 80).ends_with("Arrows move; press ? for help."));
    assert!(frame(&mut app, 0, &mut client, 44).ends_with("You are @. Arrows move; ? for help."));
}

//! Plays in the terminal: carries gestures and frames between it and an [`App`].

use crate::app::{App, Audience, Farewell, OwnGame};
use crate::connection::Connection;
use crate::console::{print_lines, warn};
use crate::credential::state_folder;
use crate::keys::Gesture;
use crate::screen::{ending, standings};
use crate::terminal::{self, Terminal, printed_width};
use anyhow::{Result, bail};
use nuggets_core::Millis;
use ratatui::text::Line;
use std::fs;
use std::process::ExitCode;

const FRAME_MS: Millis = 10;

/// Plays round after round, gives the terminal back, and prints how the last one ended.
pub(crate) fn play(mut connection: Connection, own_game: Option<OwnGame>) -> Result<ExitCode> {
    let mut terminal = Terminal::open(connection.waker())?;
    let audience = Audience {
        is_typing: terminal.is_interactive,
        is_looking: terminal.is_screen,
        is_spectator: connection.is_spectator(),
        is_touch: false,
    };
    if audience.is_typing && own_game.as_ref().is_none_or(|own_game| own_game.has_lobby) {
        connection.enter_lobby();
    }
    let marker = state_folder().map(|folder| folder.join("knows-the-heist"));
    let knew_heist = marker.as_ref().is_some_and(|marker| marker.exists());
    let mut app = App::new(audience, terminal::theme(), own_game, knew_heist);
    let played = run(&mut app, &mut terminal, &mut connection);
    let exit_code = terminal.exit_code();
    // The screen is back before any wait for the server.
    drop(terminal);

    if let Some(marker) = marker
        && app.knows_heist()
        && !knew_heist
    {
        let _or_else_it_is_taught_again = marker.parent().map(fs::create_dir_all);
        let _or_else_it_is_taught_again = fs::write(&marker, "");
    }
    let (farewell, warnings, own_game) = app.close();
    warnings.iter().for_each(|warning| warn(warning));
    let said = played.and_then(|()| farewell.map_or(Ok(()), say));
    if let Some(mut own_game) = own_game {
        print_lines(&own_game.keepsakes.join("\n"));
        own_game.career.print_warnings();
    }
    said.map(|()| exit_code)
}

fn run(app: &mut App, terminal: &mut Terminal, connection: &mut Connection) -> Result<()> {
    let mut next_frame_at = 0;
    loop {
        connection.exchange()?;
        let (now, link) = (connection.now(), connection.status());
        let client = connection.client_mut();
        // A script's keys can all be played between two frames.
        if !terminal.is_screen && app.is_at_last_frame(client) && client.view().size().rows > 0 {
            terminal.draw(client.view().size(), |frame| app.draw(now, client, &link, frame));
        }
        app.update(now, client);
        if terminal.must_end() {
            app.leave(now, client);
        }
        while app.wants_gesture(now, client)
            && let Some(gesture) = terminal.gesture()
        {
            let is_last = matches!(gesture, Gesture::End);
            app.handle(now, client, gesture);
            if is_last {
                break;
            }
        }
        if app.is_done() {
            return Ok(());
        }
        let mut wake_at = app.advance(now, client);
        if now >= next_frame_at {
            next_frame_at = now + FRAME_MS;
            terminal.draw(client.view().size(), |frame| app.draw(now, client, &link, frame));
        } else {
            wake_at = Some(wake_at.map_or(next_frame_at, |at| at.min(next_frame_at)));
        }
        connection.wait(wake_at)?;
    }
}

fn say(Farewell { is_error, mut explanation, postscript, game_over }: Farewell) -> Result<()> {
    if is_error {
        bail!(explanation);
    }
    if let Some((view, gains)) = game_over {
        // The classic summary has no room for these.
        if view.book().is_some() {
            explanation += "\nLevels and badges:";
            append(&mut explanation, standings::ranking(&view, terminal::theme(), printed_width()));
        }
        if !gains.is_empty() {
            explanation += "\n";
            append(&mut explanation, ending::career(&gains, printed_width()));
        }
    }
    print_lines(&explanation);
    postscript.into_iter().for_each(warn);
    Ok(())
}

fn append(text: &mut String, lines: Vec<Line<'_>>) {
    for line in lines {
        *text += &format!("\n{}", line.to_string().trim_end());
    }
}

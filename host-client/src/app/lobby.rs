//! The keys that a server with a lobby adds, and the lobby's own screen.

use super::prompts;
use super::shared::{LinkStatus, Shared};
use crate::keys::Action;
use crate::screen::lobby::Lobby;
use crate::screen::{Content, Page};
use nuggets_core::lobby::{Board, Stage};
use nuggets_core::{Client, Millis};
use nuggets_server::Command;
use ratatui::buffer::Buffer;
use ratatui::text::Span;

/// The board, if players are being asked whether they are ready, or have just been.
pub(super) fn open_board(client: &Client) -> Option<&Board> {
    client.board().filter(|board| board.stage != Stage::Closed)
}

/// Takes the keys that mean the same in the lobby, in play and at the end. Returns whether this is one.
pub(super) fn act(client: &mut Client, shared: &mut Shared, action: Action) -> bool {
    let Some(board) = client.board() else { return false };
    let is_open = board.stage == Stage::Open;
    match (action, &shared.own_game) {
        (Action::Confirm, _) => shared.chat.open(),
        (Action::ChatHistory, _) => shared.screen.open(Page::ChatHistory),
        (Action::Ladder, _) => {
            client.fetch_ladder();
            shared.screen.open(Page::Ladder);
        }
        (Action::Ready, _) if is_open && !shared.audience.is_spectator => {
            client.set_ready(!client.is_ready())
        }
        // It may have been meant for a lobby that has just closed.
        (Action::Ready, _) => {}
        (Action::Pause, Some(own_game)) => own_game.remote.send(Command::Hold(!board.is_paused)),
        (Action::Start, Some(own_game)) => own_game.remote.send(Command::Begin),
        (Action::OtherGame, Some(own_game)) if is_open && !own_game.career.is_daily() => {
            own_game.choose_heist(!is_heist_next(board));
        }
        _ => return false,
    }
    true
}

pub(super) fn is_heist_next(board: &Board) -> bool {
    board.next.as_ref().is_some_and(|next| next.rules.heist)
}

/// `question` takes the place of the usual prompt.
pub(super) fn draw(
    now: Millis,
    (client, link): (&Client, &LinkStatus),
    shared: &mut Shared,
    (question, has_results): (Option<String>, bool),
    frame: &mut Buffer,
) {
    let Some(board) = client.board() else { return };
    let (theme, is_spectator) = (shared.screen.theme, shared.audience.is_spectator);
    let alarm = prompts::alarm(now, client, link);
    let prompt = match question {
        Some(question) => Span::styled(question, theme.bad()),
        None if alarm.is_some() => Span::styled("Waiting for the server.", theme.faint()),
        None if is_spectator => Span::styled("You are only watching.", theme.faint()),
        None if shared.audience.is_touch && client.is_ready() => {
            Span::styled("You are ready.", theme.good())
        }
        None if shared.audience.is_touch => Span::styled("Tap Ready when you are.", theme.gold()),
        None if client.is_ready() => {
            Span::styled("You are ready. Space takes that back.", theme.good())
        }
        None => Span::styled("Press Space when you are ready.", theme.gold()),
    };
    let own_game = shared.own_game.as_ref();
    let mut keys = vec![("Enter", "chat"), ("v", "history")];
    if has_results {
        keys.push(("Tab", "results"));
    }
    if own_game.is_some() {
        let other_mode = if is_heist_next(board) { "race" } else { "heist" };
        keys.extend([("S", "start now"), ("m", other_mode)]);
    } else {
        keys.push(("w", "ladder"));
    }
    keys.extend([("?", "help"), ("Q", "quit")]);
    let content = Content {
        notice: alarm.map(|text| Span::styled(text, theme.bad())),
        invitation: own_game.and_then(|own_game| own_game.invitation.as_deref()),
        web: own_game.and_then(|own_game| own_game.web.as_ref()),
        warnings: own_game.map_or(&[], |own_game| own_game.rota.warnings()),
        rules: board.next.as_ref(),
        chat: shared.chat.pane(now, client),
        ladder: client.ladder().ok(),
        ..Content::new(client.view(), is_spectator)
    };
    let lobby = Lobby { board, starts_in: client.starts_in(now), prompt, keys };
    shared.screen.draw_lobby(&content, &lobby, frame);
}

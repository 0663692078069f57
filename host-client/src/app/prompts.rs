//! The words that tell a player what to do next, or what is wrong.

use super::heist::HeistLesson;
use super::shared::{LinkStatus, Shared};
use nuggets_core::client::Phase;
use nuggets_core::view::Wait;
use nuggets_core::{Client, Millis};
use ratatui::text::Span;

/// Trouble with the link, which outranks any other notice.
pub(super) fn alarm(now: Millis, client: &Client, link: &LinkStatus) -> Option<String> {
    if client.phase() == Phase::Leaving {
        Some("leaving...".into())
    } else if let Some(silence) = client.out_of_contact(now) {
        Some(format!("lost contact for {} s", silence / 1000))
    } else {
        link.trouble.as_ref().map(|_| "lost contact".into())
    }
}

pub(super) fn connecting(link: &LinkStatus, is_touch: bool) -> String {
    let way_out = if is_touch { "" } else { " Q gives up." };
    let mut line = format!("Connecting to {}...{way_out}", link.server_name);
    if let Some(trouble) = &link.trouble {
        line += &format!(" So far, {trouble}.");
    }
    line
}

/// What to do next, while that isn't plain: in full, and for a narrow window.
pub(super) fn prompt(client: &Client, shared: &Shared, has_moved: bool) -> Option<[String; 2]> {
    let (view, is_host) = (client.view(), shared.own_game.is_some());
    let is_newcomer = shared.is_newcomer && !shared.audience.is_spectator;
    let is_touch = shared.audience.is_touch;
    let is_paused = client.board().is_some_and(|board| board.is_paused);
    let has_lobby = shared.own_game.as_ref().is_some_and(|own_game| own_game.has_lobby);
    let (full, short): (&str, &str) = match (view.wait(), shared.invitation()) {
        _ if client.is_idle() && is_touch => {
            ("You were idle. Tap Gold to play.", "Tap Gold to play.")
        }
        _ if client.is_idle() => (
            "You were idle for two rounds, and only watch. Press a key to play.",
            "Press a key to play again.",
        ),
        _ if is_paused && is_host => ("Paused. Press p to go on.", "Paused; p goes on."),
        _ if is_paused => ("The host has paused the game.", "Paused by the host."),
        (Some(Wait::ForPlayers(count)), Some(command)) => {
            (&format!("Waiting for {count} more. Friends join with: {command}"), command)
        }
        (Some(Wait::ForPlayers(count)), None) => (
            &format!("Waiting for {count} more to join. Press ? for help."),
            &format!("Waiting for {count} more. ? for help."),
        ),
        (Some(_), _) if has_lobby => return None,
        (Some(_), _) if has_moved && is_host && shared.screen.has_page() => ("Paused.", "Paused."),
        // The view can still show a hold that the host has just lifted.
        (Some(_), _) if has_moved && is_host => return None,
        (Some(_), Some(command)) => {
            (&format!("Move to start. Friends join with: {command}"), "Move to start. ? for help.")
        }
        (Some(_), None) if is_host && view.heist().is_some() => (
            "You are @. Carry gold (*) to a camp (^). Move, or press o, to start the clock.",
            "Carry * to ^. Move to start; ? for help.",
        ),
        (Some(_), None) if is_host => (
            "You are @. Race for the gold (*). Arrows move and start the race; ? for help.",
            "You are @. Arrows move; ? for help.",
        ),
        (Some(_), None) => {
            ("Waiting for the host to start. Press ? for help.", "Waiting for the host.")
        }
        (None, _) if is_newcomer && is_touch => {
            let goal = if view.heist().is_some() { "Carry * to ^." } else { "Collect *." };
            (
                &format!("You are @. {goal} Tap a spot to walk there."),
                &format!("You are @. {goal} Tap to walk."),
            )
        }
        (None, _) if is_newcomer && view.heist().is_none() => (
            "You are @. Collect the gold (*). Arrows move; press ? for help.",
            "You are @. Arrows move; ? for help.",
        ),
        (None, _)
            if is_newcomer
                && shared.audience.is_typing
                && shared.heist_lesson != HeistLesson::Read =>
        {
            (
                "A heist! You are @. Carry gold (*) to a camp (^). Press ? for the rules.",
                "Carry * to ^. ? has the rules.",
            )
        }
        (None, _) => return None,
    };
    Some([full.into(), short.into()])
}

/// What is worth knowing before the first move of one's own game.
pub(super) fn hint(
    client: &Client,
    shared: &Shared,
    has_moved: bool,
    may_switch: bool,
) -> Option<Span<'static>> {
    let (own_game, theme) = (shared.own_game.as_ref()?, shared.screen.theme);
    let is_daily = own_game.career.is_daily() && own_game.invitation.is_none() && !has_moved;
    Some(match own_game.rota.warnings().len() {
        1 if shared.is_newcomer => Span::styled("a warning: ? shows it", theme.bad()),
        count @ 2.. if shared.is_newcomer => {
            Span::styled(format!("{count} warnings: ? shows them"), theme.bad())
        }
        _ if is_daily => Span::styled("today's game, the same for all", theme.gold()),
        _ if own_game.has_lobby => Span::styled("p pauses; /kick NAME in the chat", theme.faint()),
        _ if !may_switch => return None,
        _ if client.view().heist().is_some() => {
            Span::styled("m: the classic race instead", theme.faint())
        }
        _ => Span::styled("m: play a heist instead", theme.gold()),
    })
}

//! Writes what a sync client is owed, straight from the game.

use super::replicator::{Replicator, known_tiles};
use super::sync_settings::{Schedule, SyncSettings};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::features::{heist, quests};
use crate::game::{Letter, Progress};
use crate::round::{Round, Standing};
use crate::time::Millis;
use crate::wire::sync::topics::{self, Cell, Company, End, Row, Scene, Sighting, Standings};
use crate::wire::sync::{Intro, MAX_DATAGRAM, Page, SEAL_BYTES, Serial, ToClient, Topic};

/// Room for an answer and the seal.
const AFTER_TOPICS: usize = 8 + SEAL_BYTES;

/// What an update tells beside the round.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) sync_settings: &'a SyncSettings,
    pub(super) schedule: Schedule,
    pub(super) seat: u8,
    pub(super) shows_piles: bool,
}

impl Replicator {
    /// Writes nothing if nothing is due.
    pub(super) fn emit_due<C: Capacity>(
        &mut self,
        now: Millis,
        round: &Round<C>,
        setting: Setting<'_>,
        out: &mut Writer<'_>,
    ) {
        if self.wait(now) != Some(0) {
            return;
        }
        let Setting { sync_settings, seat, .. } = setting;
        let (viewer, switches) = (self.viewer(seat), self.switches);
        if let Some(number) = self.begin_datagram(now) {
            let keys_applied = Letter::from_index(seat.into()).map_or(0, |me| round.presses(me));
            let serial = Serial { restarts: sync_settings.restarts, number };
            ToClient::Update { switches, serial, keys_applied }.emit(out);
            // The topics and an answer take at most 1,100 bytes, so they always fit, but for the
            // briefing, which may have to wait for the next update.
            for &topic in Topic::ALL {
                let start = out.len();
                if self.is_owed(topic) {
                    emit_topic(topic, round, setting, viewer, out);
                }
                if heist::IS_ON && topic == Topic::Heist && out.len() > MAX_DATAGRAM - AFTER_TOPICS
                {
                    out.seek(start);
                    self.owe(topic);
                }
            }
            if let Some(answer) = self.answer.take() {
                answer.emit(out);
            }
        } else {
            ToClient::Pages { switches }.emit(out);
        }
        self.send_pages(|page| {
            let start = out.len();
            emit_page(page, round, viewer, out);
            let fits = out.len() + SEAL_BYTES <= MAX_DATAGRAM;
            if !fits {
                out.seek(start);
            }
            fits
        });
        sync_settings.token(&self.ticket).seal(out);
    }
}

fn emit_page<C: Capacity>(
    page: Page,
    round: &Round<C>,
    viewer: Option<Letter>,
    out: &mut Writer<'_>,
) {
    let bytes = match page {
        Page::Tiles(block) => return page.emit_tiles(known_tiles(round, viewer, block), out),
        Page::Name(letter) => {
            round.game.player(letter).map(|player| player.name.as_str().as_bytes())
        }
        Page::Book(index) => round.book_bytes().chunks(Page::BOOK_BYTES).nth(index.into()),
        Page::Unknown(_) => None,
    };
    page.emit(bytes.unwrap_or_default(), out);
}

fn emit_topic<C: Capacity>(
    topic: Topic,
    round: &Round<C>,
    Setting { sync_settings, schedule, seat, shows_piles }: Setting<'_>,
    viewer: Option<Letter>,
    out: &mut Writer<'_>,
) {
    let (game, size) = (&round.game, round.map().size());
    let cell = |pos| Cell(size.cell(pos) as u16);
    let progress_of = |letter| quests::get(&game.player(letter)?.progress);
    match topic {
        Topic::Intro => {
            let (sight_radius, timeout_seconds) =
                (game.rules.sight_radius, sync_settings.timeout_seconds);
            let book_bytes = round.book_bytes().len() as u16;
            Intro { seat, size, sight_radius, timeout_seconds, book_bytes }.emit(out);
        }
        Topic::Scene => {
            let players = game.players_seen(viewer).map(|(who, pos)| Sighting(who, cell(pos)));
            if shows_piles {
                Scene { players, piles: game.piles_seen(viewer).map(cell) }.emit(out);
            } else {
                Scene { players, piles: core::iter::empty() }.emit(out);
            }
        }
        Topic::Standings => {
            let row = |Standing { is_playing, level, purse, .. }| Row { is_playing, level, purse };
            let (unclaimed, players_awaited) = (game.unclaimed(), game.players_awaited());
            let rows = round.players().map(row);
            Standings { unclaimed, is_held: game.is_held, players_awaited, rows }.emit(out);
            let company = Company { bots: game.bots, spectators: sync_settings.spectators };
            if company != Company::NONE {
                company.emit(out);
            }
        }
        Topic::Progress => {
            let progress = viewer.and_then(progress_of);
            let experience = progress.map_or(0, Progress::experience);
            let quests = progress.map_or(&[][..], |progress| &progress.quests).iter().copied();
            let tasks = progress.map_or(&[][..], |progress| &progress.tasks).iter().copied();
            topics::Progress { experience, quests, tasks }.emit(out);
        }
        Topic::Clock => {
            if let Some(clock) = round.clock() {
                clock.emit(out);
            }
        }
        Topic::Heist => {
            if let Some(heist) = round.heist() {
                heist.brief(game, viewer).emit(out);
            }
        }
        Topic::End => {
            let players: &[_] = if round.quests.has_book() { &game.players } else { &[] };
            let achievements =
                players.iter().filter_map(|p| progress_of(p.letter)).map(Progress::completed);
            End { has_next_round: schedule.next_round.is_some(), achievements }.emit(out);
        }
    }
}

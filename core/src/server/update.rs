//! Writes what a sync client is owed, straight from the game.

use super::ledger::{Ledger, book_bytes, known_tiles};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::Letter;
use crate::map::Tile;
use crate::round::Round;
use crate::server::Options;
use crate::time::Millis;
use crate::wire::sync::{
    Intro, MAX_DATAGRAM, Page, SEAL_BYTES, Serial, ToClient, Topic, emit_counted, tiles,
};

impl Ledger {
    /// Writes nothing if nothing is due.
    pub(super) fn emit_due<C: Capacity>(
        &mut self,
        now: Millis,
        round: &Round<C>,
        options: &Options,
        seat: u8,
        out: &mut Writer<'_>,
    ) {
        if self.wait(now) != Some(0) {
            return;
        }
        let (viewer, switches) = (self.viewer(seat), self.switches);
        if let Some(number) = self.begin_datagram(now) {
            let player =
                Letter::from_index(seat.into()).and_then(|letter| round.game.player(letter));
            let keys_applied = player.map_or(0, |player| player.presses);
            let serial = Serial { restarts: options.restarts, number };
            ToClient::Update { switches, serial, keys_applied }.emit(out);
            // All the topics together take at most 1,080 bytes, so they always fit.
            for topic in Topic::ALL.into_iter().filter(|topic| self.is_owed(*topic)) {
                topic.emit_tag(out);
                emit_topic(topic, round, options, seat, viewer, out);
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
        options.token(&self.ticket).seal(out);
    }
}

fn emit_page<C: Capacity>(
    page: Page,
    round: &Round<C>,
    viewer: Option<Letter>,
    out: &mut Writer<'_>,
) {
    out.u8(page.number() as u8);
    let bytes = match page {
        Page::Tiles(block) => return tiles::emit(known_tiles(round, viewer, block), out),
        Page::Name(letter) => {
            round.game.player(letter).map(|player| player.name.as_str().as_bytes())
        }
        Page::Book(index) => book_bytes(round).chunks(Page::BOOK_BYTES).nth(index.into()),
    };
    out.counted(bytes.unwrap_or_default());
}

fn record(first: u8, second: u8, number: u16) -> [u8; 4] {
    let [low, high] = number.to_le_bytes();
    [first, second, low, high]
}

fn emit_topic<C: Capacity>(
    topic: Topic,
    round: &Round<C>,
    options: &Options,
    seat: u8,
    viewer: Option<Letter>,
    out: &mut Writer<'_>,
) {
    let (game, size) = (&round.game, round.map().size());
    let cell = |pos| (size.cell(pos) as u16).to_le_bytes();
    match topic {
        Topic::Intro => {
            let (sight_radius, timeout_seconds) =
                (game.rules.sight_radius, options.timeout_seconds);
            let book_bytes = book_bytes(round).len() as u16;
            Intro { seat, size, sight_radius, timeout_seconds, book_bytes }.emit(out);
        }
        Topic::Scene => {
            let players = game.players_seen(viewer).map(|(letter, pos)| {
                let [low, high] = cell(pos);
                [letter.index() as u8, low, high]
            });
            emit_counted(players, out);
            emit_counted(game.piles_seen(viewer).map(cell), out);
        }
        Topic::Standings => {
            out.u16(game.unclaimed());
            out.bytes(&[game.is_held.into(), game.players_awaited()]);
            let rows =
                round.players().map(|row| record(row.is_playing.into(), row.level, row.purse));
            emit_counted(rows, out);
        }
        Topic::Progress => {
            #[cfg(feature = "quests")]
            if let Some(progress) = viewer.and_then(|viewer| round.progress(viewer)) {
                out.varint(progress.experience);
                let quests =
                    progress.quests.iter().map(|q| record(q.quest, q.status as u8, q.steps));
                let tasks =
                    progress.tasks.iter().map(|t| record(t.task, t.is_completed.into(), t.count));
                emit_counted(quests, out);
                return emit_counted(tasks, out);
            }
            out.bytes(&[0; 3]);
        }
        Topic::End => {
            out.u8(options.has_next_round.into());
            #[cfg(feature = "quests")]
            if round.book().is_some() {
                out.u8(game.players.len() as u8);
                for completed in game.players.iter().map(|player| player.progress.completed()) {
                    out.u16(completed.quests);
                    out.u64(completed.tasks);
                }
                return;
            }
            out.u8(0);
        }
    }
}

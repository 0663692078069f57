//! Takes the parts of an update into the view.

use super::session::{ACKNOWLEDGE_MS, NextRoundTime};
use super::{Client, Ending, Notice, Phase};
use crate::bits;
use crate::features::{heist, sync};
use crate::game::{Achievements, Letter, Name, QuestRecord, TaskRecord};
use crate::heist::Briefing;
use crate::map::Tile;
use crate::maybe::Maybe;
use crate::time::Millis;
use crate::view::{Square, Storage, Wait};
use crate::wire::screens::write_summary;
use crate::wire::sync::topics::{self, Company, End, Row, Standings};
use crate::wire::sync::{Intro, Items, Page, Part, tiles};

/// Nothing acknowledges the last acknowledgement, so it is sent several times over.
const FINAL_ACKNOWLEDGEMENTS: u8 = 4;
/// A huge hall of pillars can leave thousands of tiles in doubt, which mustn't become a flood.
const ASK_AGAIN_MS: Millis = 25;

type Records<'a> = topics::Progress<Items<'a, QuestRecord>, Items<'a, TaskRecord>>;

impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    /// Pages count from any datagram, and topics only from the newest update.
    pub(super) fn take_parts<'a>(
        &mut self,
        now: Millis,
        switches: u8,
        is_newest: bool,
        parts: impl Iterator<Item = Part<'a>>,
    ) {
        for part in parts.filter(|part| is_newest || matches!(part, Part::Page(..))) {
            self.take_part(now, switches, is_newest, part);
        }
        // The server hasn't heard whom the spectator follows now.
        if let Some(session) = self.session_mut().filter(|session| session.switches != switches) {
            session.send_by(now.saturating_add(ACKNOWLEDGE_MS));
        }
        self.repaint();
        let is_in_doubt = is_newest && self.keys.is_empty() && self.view.doubts().next().is_some();
        if let Some(session) = self.session_mut()
            && is_in_doubt
        {
            session.send_by(session.sent_at.unwrap_or(0).saturating_add(ASK_AGAIN_MS));
        }
    }

    pub(super) fn repaint(&mut self) {
        // In an interval the view is still the last round's, and the session the next one's.
        let session = sync::get(&self.link).and_then(|link| link.session.as_ref());
        if let Some((session, intro)) = session.and_then(|session| Some((session, session.intro?)))
        {
            session.scene.paint(&self.keys, intro.sight_radius, &mut self.view);
        }
    }

    fn take_part(&mut self, now: Millis, switches: u8, is_newest: bool, part: Part<'_>) {
        let Some(session) = self.session_mut() else { return };
        let is_our_view = switches == session.switches;
        session.send_by(now.saturating_add(ACKNOWLEDGE_MS));
        match (part, session.intro) {
            (Part::Intro(intro), None) => {
                session.intro = Some(intro);
                session.send_by(0);
                self.take_intro(intro);
            }
            (Part::Intro(_) | Part::Unknown, Some(_)) | (_, None) => {}
            (
                Part::Scene(_) | Part::Progress(_) | Part::Heist(_) | Part::Page(Page::Tiles(_), _),
                _,
            ) if !is_our_view => {}
            (Part::Scene(scene), Some(intro)) => session.scene.read(scene, intro.size),
            (Part::Page(page, bytes), Some(intro)) => {
                bits::insert(&mut session.receipts, page.number());
                self.take_page(page, bytes, intro, is_newest);
            }
            (Part::SightAnswer(answer), _) => {
                if let Some(session) = sync::get(&self.link).and_then(|link| link.session.as_ref())
                {
                    session.doubts.take(answer, &mut self.view);
                }
            }
            (Part::Standings(standings), _) => self.take_standings(standings),
            (Part::Company(company), _) => self.take_company(company),
            (Part::Clock(clock), _) => self.view.clock = heist::field(Some(clock)),
            (Part::Heist(fields), _) => {
                if heist::IS_ON
                    && let Some(briefing) = Briefing::parse(fields)
                {
                    self.take_briefing(briefing);
                }
            }
            (Part::Progress(records), _) => {
                let is_return = session.counter == 0 && records.experience > 0;
                let is_news = !core::mem::take(&mut session.is_catching_up) && !is_return;
                self.take_progress(records, is_news);
            }
            (Part::End(end), _) => {
                session.final_acknowledgements = FINAL_ACKNOWLEDGEMENTS;
                self.take_end(end);
            }
        }
    }

    fn take_intro(&mut self, intro: Intro) {
        if self.stop_staying().is_some() {
            self.forget_round();
        }
        self.view.reset(intro.size);
        self.view.letter = Letter::from_index(intro.seat.into());
        if self.phase == Phase::Joining {
            self.phase = Phase::Playing;
        }
        self.view.quests.expect_book(intro.book_bytes);
    }

    fn take_page(&mut self, page: Page, bytes: &[u8], intro: Intro, is_newest: bool) {
        match page {
            Page::Tiles(block) => {
                let squares =
                    self.view.squares.get_mut(intro.size.block(block)).unwrap_or_default();
                for (square, tile) in squares.iter_mut().zip(tiles::parse(bytes)) {
                    if tile != Tile::Rock {
                        Square::edit(square, |square| {
                            square.tile = tile;
                            square.is_certain = true;
                        });
                    }
                }
            }
            // A late datagram would give a person their bot's name again.
            Page::Name(letter) if !is_newest && self.view.roster.has_name(letter) => {}
            Page::Name(letter) => {
                let name = Name::recorded(bytes);
                if let Some(row) = self.view.roster.rows.get_mut(letter.index()) {
                    row.set_name(name.as_ref().map_or("", Name::as_str));
                }
            }
            Page::Book(index) => self.view.quests.take_page(index, bytes),
            Page::Unknown(_) => {}
        }
    }

    pub(super) fn purse_in_standings(&self) -> u32 {
        let row = self.view.letter.and_then(|letter| self.view.roster.rows.get(letter.index()));
        row.map_or(0, |row| row.purse.into())
    }

    fn take_company(&mut self, company: Company) {
        self.view.roster.bots = company.bots;
        self.view.roster.spectators = company.spectators;
    }

    fn take_standings(&mut self, standings: Standings<Items<'_, Row>>) {
        self.take_company(Company::NONE);
        // The purse that a returning player finds is no news.
        let is_news = self.view.unclaimed.replace(standings.unclaimed.into()).is_some();
        self.view.wait = Wait::new(standings.is_held, standings.players_awaited).into();
        let roster = &mut self.view.roster;
        roster.joined = 0;
        for (row, told) in roster.rows.iter_mut().zip(standings.rows) {
            row.is_playing = told.is_playing;
            row.level = told.level;
            row.purse = told.purse;
            roster.joined += 1;
        }
        let (before, purse) = (self.view.purse, self.purse_in_standings());
        self.view.purse = purse;
        if self.view.heist().is_some() {
            // The briefing tells what became of the gold.
        } else if purse > before && is_news {
            self.notify(Notice::Gold(purse - before));
        } else if purse < before {
            self.notify(Notice::GoldLost(before - purse));
        }
    }

    fn take_briefing(&mut self, mut briefing: Briefing) {
        briefing.viewer = self.view.letter;
        let (deed, newest) = (briefing.deed, briefing.rumours.last().copied());
        let Some(kept) = heist::get_mut(&mut self.view.briefing) else { return };
        // The first briefing is no news.
        let Some(before) = kept.replace(Maybe::Just(briefing)) else { return };
        if let Some((centre, nuggets)) = newest.filter(|rumour| !before.rumours.contains(rumour)) {
            self.notify(Notice::Vein(centre, nuggets));
        }
        if deed != before.deed
            && before.viewer == self.view.letter
            && let Some((_, deed)) = deed
        {
            self.notify(Notice::Deed(deed));
        }
    }

    #[cfg(not(feature = "quests"))]
    fn take_progress(&mut self, _: Records<'_>, _is_news: bool) {}

    #[cfg(feature = "quests")]
    fn take_progress(&mut self, records: Records<'_>, is_news: bool) {
        use crate::quest::{Book, Progress};

        let mut now: Progress = Progress { experience: records.experience, ..Progress::new() };
        records.quests.for_each(|record| _ = now.quests.push(record));
        records.tasks.for_each(|record| _ = now.tasks.push(record));
        let before = core::mem::replace(&mut self.view.quests.progress, now.clone());
        if !is_news {
            return;
        }
        let (done, done_before) = (now.completed(), before.completed());
        for task in
            (0..Book::MAX_TASKS as u8).filter(|t| done.has_task(*t) && !done_before.has_task(*t))
        {
            self.notify(Notice::Task(task));
        }
        for record in
            now.quests.iter().filter(|record| record.status != before.status(record.quest))
        {
            self.notify(Notice::Quest(record.quest, record.status));
        }
        if now.level() > before.level() {
            self.notify(Notice::Level(now.level()));
        }
    }

    fn take_end(&mut self, End { has_next_round, achievements }: End<Items<'_, Achievements>>) {
        for (player, completed) in achievements.enumerate() {
            self.view.quests.take_achievements(player, completed);
        }
        self.keys.clear();
        let will_stay = has_next_round && self.phase != Phase::Leaving;
        self.end(Ending::GameOver { has_next_round }, "");
        if self.own_ending.get().is_none() {
            let mut fits = true;
            write_summary(self.view.standings(), &mut |piece| {
                fits = fits && self.explanation.push_str(piece).is_ok()
            });
        }
        if let Some(link) = self.link_mut() {
            link.next_round = will_stay.then_some(NextRoundTime::Sometime).into();
        }
    }
}

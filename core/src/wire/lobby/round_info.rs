//! A round's map and rules, as players are told them.

use crate::buffer::cut;
use crate::bytes::{Reader, Writer};
use crate::game::{Name, Rules};

/// So that two of these and 26 players fit one datagram.
const MAP_NAME_BYTES: usize = 36;

/// What a round is played on, and by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundInfo {
    /// What the host calls the map, cut to 36 bytes.
    pub map: Option<Name>,
    /// Its house rules.
    pub rules: Rules,
    /// Whether it has a quest book.
    pub has_quests: bool,
}

impl RoundInfo {
    /// The most that [`Self::emit_rules`] writes.
    pub(crate) const RULES_BYTES: usize = 10;

    /// For a host to [announce](crate::Table::announce).
    pub fn new(map: Option<Name>, rules: Rules, has_quests: bool) -> Self {
        Self { map, rules, has_quests }
    }

    /// How many seconds the round lasts, if it is timed.
    pub fn seconds(&self) -> Option<u16> {
        self.rules.time_limit()
    }

    pub(super) fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Self::parse_rules(Name::recorded(fields.counted()?), fields)
    }

    pub(super) fn emit(&self, out: &mut Writer<'_>) {
        out.counted(cut(self.map.as_ref().map_or("", Name::as_str), MAP_NAME_BYTES).as_bytes());
        self.emit_rules(out);
    }

    /// A number that isn't set is 0.
    pub(crate) fn parse_rules(map: Option<Name>, fields: &mut Reader<'_>) -> Option<Self> {
        let (gold, sight_radius, seconds) = (fields.u16()?, fields.u16()?, fields.u16()?);
        let [min_piles, max_piles, wait_for, flags] = fields.array()?;
        let rules = Rules {
            gold,
            min_piles: (min_piles > 0).then_some(min_piles),
            max_piles: (max_piles > 0).then_some(max_piles),
            sight_radius: (sight_radius > 0).then_some(sight_radius),
            seconds: (seconds > 0).then_some(seconds),
            wait_for,
            steal: flags & 1 != 0,
            drop_on_quit: flags & 2 != 0,
            keep_open: flags & 4 != 0,
            heist: flags & 8 != 0,
            is_before_version_3: false,
        };
        Some(Self { map, rules, has_quests: flags & 16 != 0 })
    }

    pub(crate) fn emit_rules(&self, out: &mut Writer<'_>) {
        let rules = &self.rules;
        for number in [Some(rules.gold), rules.sight_radius, rules.seconds] {
            out.u16(number.unwrap_or(0));
        }
        let flags = u8::from(rules.steal)
            | u8::from(rules.drop_on_quit) << 1
            | u8::from(rules.keep_open) << 2
            | u8::from(rules.heist) << 3
            | u8::from(self.has_quests) << 4;
        out.bytes(&[
            rules.min_piles.unwrap_or(0),
            rules.max_piles.unwrap_or(0),
            rules.wait_for,
            flags,
        ]);
    }
}

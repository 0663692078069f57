//! Holds a table's chat to its promise: each line once, and in one order for all.

use super::network::Address;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct ChatJudge {
    lines_made: u32,
    /// In the table's order.
    published: Vec<String>,
    /// How many of those came before the last restart, which forgets what has been taken.
    before_restart: usize,
    /// For each client, the places in `published` of the lines that it has heard.
    heard: BTreeMap<Address, Vec<usize>>,
}

impl ChatJudge {
    /// Unlike any before it.
    pub(super) fn new_line(&mut self) -> String {
        self.lines_made += 1;
        format!("line {}", self.lines_made)
    }

    pub(super) fn restart(&mut self) {
        self.before_restart = self.published.len();
    }

    pub(super) fn publish(&mut self, line: &str) {
        assert!(
            self.published[self.before_restart..].iter().all(|it| it != line),
            "{line} is said twice"
        );
        self.published.push(line.into());
    }

    pub(super) fn hear(&mut self, client: Address, line: &str) {
        let heard = self.heard.entry(client).or_default();
        let next = heard.last().map_or(0, |last| last + 1);
        let place = (next..self.published.len()).find(|place| self.published[*place] == line);
        heard.push(place.unwrap_or_else(|| panic!("{line} is repeated, late or made up")));
    }

    pub(super) fn has_heard(&self, client: Address, line: &str) -> bool {
        self.heard
            .get(&client)
            .is_some_and(|heard| heard.iter().any(|it| self.published[*it] == line))
    }
}

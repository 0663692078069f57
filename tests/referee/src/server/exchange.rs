//! What has passed between the referee and a server, as a finding shows it.

use crate::plain;

/// An endless loop's answers are not kept beyond this.
const MOST_ANSWERS: usize = 3000;
const MOST_ANSWERS_SHOWN: usize = 24;
const KEYS_IN_A_LINE: usize = 60;

/// One datagram.
struct Entry {
    peer: usize,
    is_ours: bool,
    text: String,
}

impl Entry {
    fn key(&self) -> Option<&str> {
        self.text.strip_prefix("KEY ").filter(|key| key.len() == 1)
    }
}

/// All that was sent, probes too, but only the answers to the latest action.
#[derive(Default)]
pub(super) struct Exchange {
    entries: Vec<Entry>,
    /// Where the latest action begins among them.
    latest: usize,
}

impl Exchange {
    /// Forgets the answers to the action before.
    pub(super) fn begin_action(&mut self) {
        self.entries.retain(|entry| entry.is_ours);
        self.latest = self.entries.len();
    }

    pub(super) fn sent(&mut self, peer: usize, message: &[u8]) {
        let text = match message {
            [] => "(an empty datagram)".into(),
            [.., b' '] => plain::quoted(message),
            _ => plain::line(message),
        };
        self.entries.push(Entry { peer, is_ours: true, text });
    }

    /// An answer that is at fault is always kept.
    pub(super) fn received(&mut self, peer: usize, text: String, is_at_fault: bool) {
        if self.entries.len() < self.latest + MOST_ANSWERS || is_at_fault {
            self.entries.push(Entry { peer, is_ours: false, text });
        }
    }

    pub(super) fn count_sent(&self, is_counted: impl Fn(usize) -> bool) -> usize {
        self.entries.iter().filter(|entry| entry.is_ours && is_counted(entry.peer)).count()
    }

    /// With runs of keys on one line, and the answers to the witness and to those who acted.
    pub(super) fn lines<'a>(
        &self,
        witness: usize,
        label: impl Fn(usize) -> &'a str,
    ) -> Vec<String> {
        let (earlier, latest) = self.entries.split_at(self.latest);
        let line = |entry: &Entry| {
            let arrow = if entry.is_ours { "->" } else { "<-" };
            format!("{} {arrow} {}", label(entry.peer), entry.text)
        };
        let is_run = |a: &Entry, b: &Entry| a.peer == b.peer && a.key().and(b.key()).is_some();
        let mut lines = Vec::new();
        for run in earlier.chunk_by(is_run).flat_map(|run| run.chunks(KEYS_IN_A_LINE)) {
            let keys: String = run.iter().filter_map(Entry::key).collect();
            lines.push(match run {
                [only] => line(only),
                _ => format!("{} -> KEY, with each of {keys}", label(run[0].peer)),
            });
        }

        let has_acted = |peer| latest.iter().any(|entry| entry.is_ours && entry.peer == peer);
        let (mut shown, mut left_out) = (0, 0);
        for entry in latest {
            let bears = entry.peer == witness || has_acted(entry.peer);
            if entry.is_ours || bears && shown < MOST_ANSWERS_SHOWN {
                shown += 1;
                lines.push(line(entry));
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 {
            lines
                .push(format!("(and {}, which --keep has)", plain::count(left_out, "more answer")));
        }
        lines
    }
}

//! The figures, and the ways to print, keep and compare them.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const BAR_COLUMNS: u64 = 24;

/// The names of the figures and their labels, in the order of printing.
const WHOLES: [(&str, &str); 6] = [
    ("state_text", "State, with the map from text"),
    ("state_baked", "State, with the map baked"),
    ("state", "State"),
    ("buffer", "Datagram buffer"),
    ("flash", "Flash"),
    ("ram", "RAM"),
];
const PARTS: [(&str, &str); 14] = [
    ("code", "code and constants"),
    ("map", "the map"),
    ("book", "the quest book"),
    ("vectors", "the vector table"),
    ("memories", "what players remember of it"),
    ("quests", "quest records"),
    ("gold", "gold, and who sees it"),
    ("players", "players, with their names"),
    ("rules", "rules, dice and the rest"),
    ("seats", "seats and rate limits"),
    ("table", "the table"),
    ("bots", "bots"),
    ("view", "the view"),
    ("link", "keys, notices and the link"),
];
const INSTRUCTIONS: [(&str, &str); 6] = [
    ("instructions.start", "starting a round"),
    ("instructions.mean_step", "a mean step"),
    ("instructions.dearest_step", "the dearest step"),
    ("instructions.dearest_sprint", "the dearest sprint"),
    ("instructions.whole_key", "all work, for each move"),
    ("instructions.dearest_bot_move", "a hard bot's dearest move"),
];

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Report {
    pub(crate) subject: String,
    pub(crate) machine: String,
    /// A name with a dot is a part of the figure whose name comes before the dot.
    pub(crate) figures: BTreeMap<String, u64>,
    /// Lines to paste, by what they are for.
    pub(crate) capacity: BTreeMap<String, String>,
    /// Of the game that QEMU played, which was the desktop's too.
    pub(crate) digest: Option<String>,
    /// What wasn't measured, and what that takes.
    pub(crate) missing: Vec<String>,
}

/// One cell of `--row`. With no name it is empty.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    name: String,
    budget: Option<u64>,
}

impl std::str::FromStr for Column {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some((name, budget)) = text.split_once("<=") else {
            return Ok(Self { name: text.into(), budget: None });
        };
        let budget = budget.parse().map_err(|_| "a budget is a whole number")?;
        Ok(Self { name: name.into(), budget: Some(budget) })
    }
}

fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

fn saved_at(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("saved-{name}.json"))
}

impl Report {
    /// Adds to the figure, which starts at 0.
    pub(crate) fn add(&mut self, name: &str, amount: u64) {
        *self.figures.entry(name.into()).or_default() += amount;
    }

    pub(crate) fn add_stack(&mut self, bytes: u64) {
        self.add("stack", bytes);
        self.add("ram", self.get("statics").unwrap_or(0).saturating_add(bytes));
    }

    fn get(&self, name: &str) -> Option<u64> {
        self.figures.get(name).copied()
    }

    /// A complaint, if the figure is known and over `room`.
    pub(crate) fn excess(&self, name: &str, room: u64) -> Option<String> {
        let over = self.get(name)?.checked_sub(room).filter(|over| *over > 0)?;
        Some(format!("{name} is {} over {}", with_commas(over), with_commas(room)))
    }

    pub(crate) fn save(&self, folder: &Path, name: &str) -> Result<()> {
        let path = saved_at(folder, name);
        fs::write(&path, self.to_json(None))
            .with_context(|| format!("can't write {}", path.display()))
    }

    pub(crate) fn load(folder: &Path, name: &str) -> Result<Self> {
        let path = saved_at(folder, name);
        ensure!(path.exists(), "nothing is saved as \"{name}\"; run with --save {name} first");
        let read = || Ok::<_, anyhow::Error>(serde_json::from_slice(&fs::read(&path)?)?);
        read().with_context(|| path.display().to_string())
    }

    fn change(&self, name: &str, before: &Self) -> Option<i64> {
        Some(self.get(name)? as i64 - before.get(name)? as i64)
    }

    pub(crate) fn to_json(&self, before: Option<&Self>) -> String {
        let mut json = json!(self);
        json["version"] = VERSION.into();
        if let Some(before) = before {
            let change = |name| Some((name, self.change(name, before)?));
            let changes: BTreeMap<_, _> =
                self.figures.keys().map(String::as_str).filter_map(change).collect();
            json["changes"] = json!(changes);
        }
        format!("{json:#}\n")
    }

    /// Notes in `over` each figure that is over its budget.
    pub(crate) fn row(&self, columns: &[Column], over: &mut Vec<String>) -> Result<String> {
        let mut row = String::new();
        for Column { name, budget } in columns {
            if !name.is_empty() {
                let figure = self.get(name).with_context(|| {
                    let names = Vec::from_iter(self.figures.keys().cloned()).join(", ");
                    let missing = self.missing.iter().map(|it| format!("\nIt lacks {it}"));
                    format!("there is no figure \"{name}\", only {names}")
                        + &String::from_iter(missing)
                })?;
                row += &format!(" {}", with_commas(figure));
            }
            if let Some(budget) = *budget {
                row += &format!(" ({})", with_commas(budget));
                over.extend(self.excess(name, budget));
            }
            row += " |";
        }
        Ok(row + "\n")
    }

    /// One figure, with a bar for its share of `whole`. Nothing if it is and was 0.
    fn line(&self, name: &str, label: &str, whole: Option<u64>, before: Option<&Self>) -> String {
        let change = before.and_then(|before| self.change(name, before));
        let Some(figure) = self.get(name) else { return String::new() };
        if figure == 0 && change.unwrap_or(0) == 0 {
            return String::new();
        }
        let mut line = format!("{label:<31}{:>11}", with_commas(figure));
        if let Some(change) = change {
            let sign = ["-", "", "+"][(change.signum() + 1) as usize];
            line += &format!("{:>11}", format!("{sign}{}", with_commas(change.unsigned_abs())));
        } else if before.is_some() {
            line += &format!("{:>11}", "new");
        }
        if let Some(whole) = whole {
            let columns = (figure * BAR_COLUMNS).div_ceil(whole.max(1));
            line += &format!("  {}", "█".repeat(columns as usize));
        }
        line + "\n"
    }

    pub(crate) fn to_text(&self, before: Option<&Self>) -> String {
        let mut text = format!("{}\n", self.subject);
        if !self.machine.is_empty() {
            text += &format!("Bytes on {}\n", self.machine);
        }
        if let Some(before) =
            before.filter(|it| (&it.subject, &it.machine) != (&self.subject, &self.machine))
        {
            text += &format!("Against: {}, on {}\n", before.subject, before.machine);
        }
        for (name, label) in WHOLES {
            let is_shown_already = name == "state" && self.get("state_text").is_some();
            let Some(whole) = self.get(name).filter(|_| !is_shown_already) else { continue };
            text += &format!("\n{}", self.line(name, label, None, before));
            let mut parts = PARTS.map(|(part, label)| (format!("{name}.{part}"), label)).to_vec();
            if name == "ram" {
                parts = vec![("statics".into(), "statics"), ("stack".into(), "stack")];
            }
            for (part, label) in parts {
                text += &self.line(&part, &format!("  {label}"), Some(whole), before);
            }
        }
        if self.get("ram").is_none() && self.get("statics").is_some() {
            text += &format!("\n{}", self.line("statics", "Statics", None, before));
        }
        if self.get("instructions.start").is_some() {
            text += "\nInstructions\n";
            for (name, label) in INSTRUCTIONS {
                text += &self.line(name, &format!("  {label}"), None, before);
            }
        }
        if let Some(digest) = &self.digest {
            text += &format!("\nIt played as the desktop does: {digest}\n");
        }
        for (purpose, line) in &self.capacity {
            text += &format!("\nTo paste ({purpose}):\n  {line}\n");
        }
        self.missing.iter().fold(text, |text, what| format!("{text}\nNot measured: {what}\n"))
    }
}

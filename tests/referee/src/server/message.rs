//! What a server sends, read generously so that the game can go on, and judged strictly.

use crate::finding::Fault;
use crate::plain::quoted;
use crate::rules::Rule;
use crate::trust::Belief;

/// `GOLD n p r`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gold {
    pub(super) taken: i64,
    pub(super) purse: i64,
    pub(super) left: i64,
}

impl std::fmt::Display for Gold {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`GOLD {} {} {}`", self.taken, self.purse, self.left)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reply {
    Ok(u8),
    Grid(i64, i64),
    Gold(Gold),
    Display(Vec<u8>),
    Quit(String),
    /// From 2019. It refuses a join as `QUIT` does, and a key as `ERROR` does.
    No(String),
    /// An `ERROR`, which is always allowed, or nothing that can be used.
    Other,
}

/// The reply, and what is wrong with its form.
pub(super) fn parse(datagram: &[u8]) -> (Reply, Option<Fault>) {
    let message = datagram.split(|byte| *byte == 0).next().unwrap_or_default();
    let text = String::from_utf8_lossy(message);
    let (word, rest) = text.split_at(text.find([' ', '\n', '\r']).unwrap_or(text.len()));
    let after_space = rest.get(1..).unwrap_or_default();
    let numbers: Result<Vec<i32>, _> = rest.split_whitespace().map(str::parse).collect();
    let numbers: Vec<i64> = numbers.into_iter().flatten().map(i64::from).collect();
    let sent = |rule| Some(Fault::new(rule, format!("It sent {}.", quoted(datagram))));

    let (reply, exact) = match (word, &numbers[..]) {
        ("OK", _) if let [letter] = rest.trim().as_bytes() => {
            (Reply::Ok(*letter), format!("OK {}", char::from(*letter)))
        }
        ("GRID", &[rows, columns]) => {
            (Reply::Grid(rows, columns), format!("GRID {rows} {columns}"))
        }
        ("GOLD", &[taken, purse, left]) => {
            (Reply::Gold(Gold { taken, purse, left }), format!("GOLD {taken} {purse} {left}"))
        }
        ("DISPLAY", _) => {
            // As bytes, since junk in a picture must keep its width.
            let rest = &message[word.len()..];
            let picture = rest.strip_prefix(b" \n").or(rest.get(1..)).unwrap_or_default();
            let exact = format!("DISPLAY\n{}", String::from_utf8_lossy(picture));
            (Reply::Display(picture.into()), exact)
        }
        ("QUIT", _) => (Reply::Quit(after_space.into()), format!("QUIT {after_space}")),
        ("NO", _) => {
            let fault = sent(Rule::Extra).map(|fault| fault.resting_on(&[Belief::Protocol]));
            return (Reply::No(after_space.into()), fault);
        }
        ("GAMEOVER", _) => {
            return (Reply::Quit(format!("GAME OVER:{rest}")), sent(Rule::OldProtocol));
        }
        ("ERROR", _) => return (Reply::Other, None),
        // Some servers greet a spectator with an OK and no letter.
        ("OK", _) => return (Reply::Other, sent(Rule::Extra)),
        ("GRID" | "GOLD", _) => return (Reply::Other, sent(Rule::Format)),
        _ => return (Reply::Other, sent(Rule::Extra)),
    };
    let fault = if text != exact {
        let detail = format!("It sent {}, where {} is right.", quoted(message), quoted(exact));
        let rests_on: &[Belief] = if text == "QUIT" { &[Belief::Protocol] } else { &[] };
        Some(Fault::new(Rule::Format, detail).resting_on(rests_on))
    } else if message.len() < datagram.len() {
        sent(Rule::AfterNul)
    } else {
        None
    };
    (reply, fault)
}

/// What one client has been sent since the last action was judged.
#[derive(Default)]
pub(super) struct Inbox(pub(super) Vec<Reply>);

impl Inbox {
    const MOST_REPLIES: usize = 200;

    /// Whether it is news, rather than a repeat or chatter.
    pub(super) fn push(&mut self, reply: Reply) -> bool {
        let is_like =
            |other: &Reply| std::mem::discriminant(other) == std::mem::discriminant(&reply);
        let is_news = reply != Reply::Other && self.0.iter().rfind(|r| is_like(r)) != Some(&reply);
        if self.0.len() == Self::MOST_REPLIES {
            let Some(oldest) = self.0.iter().position(is_like) else { return false };
            self.0.remove(oldest);
        }
        self.0.push(reply);
        is_news
    }

    pub(super) fn letter(&self) -> Option<u8> {
        self.0.iter().find_map(|reply| if let Reply::Ok(l) = reply { Some(*l) } else { None })
    }

    pub(super) fn display(&self) -> Option<&[u8]> {
        self.0
            .iter()
            .rev()
            .find_map(|r| if let Reply::Display(d) = r { Some(&d[..]) } else { None })
    }

    pub(super) fn quit(&self) -> Option<&str> {
        self.0.iter().find_map(|r| if let Reply::Quit(why) = r { Some(&why[..]) } else { None })
    }

    /// Why a join was refused, in the words of either year.
    pub(super) fn refusal(&self) -> Option<&str> {
        let no =
            self.0.iter().find_map(|r| if let Reply::No(why) = r { Some(&why[..]) } else { None });
        self.quit().or(no)
    }

    pub(super) fn golds(&self) -> impl Iterator<Item = Gold> {
        self.0.iter().filter_map(|reply| if let Reply::Gold(g) = reply { Some(*g) } else { None })
    }

    /// Whether the server has taken this client in. Some begin a welcome, and then refuse.
    pub(super) fn has_welcome(&self) -> bool {
        self.display().is_some() || self.letter().is_some() && self.refusal().is_none()
    }
}

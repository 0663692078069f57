//! What each key means in a game.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseEvent};
use nuggets_core::Move;
use nuggets_core::bot::Errand;
use nuggets_core::map::Direction;

const LAST_LATIN: char = '\u{24f}';

/// What a person did at a front end.
#[derive(Clone, Debug)]
pub(crate) enum Gesture {
    Key(KeyEvent),
    Mouse(MouseEvent),
    /// Its text is never keys.
    Paste(String),
    /// No more input will come.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Move(Move),
    /// The next step is a sprint. A number pad has no reliable Shift.
    SprintNext,
    Walk(Errand),
    /// The next round is a heist, or if this one was, a classic one.
    OtherGame,
    /// The next player's view, or with -1 the one before.
    Follow(isize),
    Help,
    QuestLog,
    ChatHistory,
    Ladder,
    Ready,
    /// For the host of an open game, as is the next.
    Start,
    Pause,
    Save,
    Confirm,
    Dismiss,
    Quit,
    /// It leaves a screen where nothing is at stake. In a game it might be a slip, so there it doesn't.
    SmallQ,
    /// A letter from a keyboard layout that has none of our keys.
    OtherAlphabet,
    Unknown,
}

pub(crate) fn action(key: KeyEvent) -> Action {
    let is_chord = !(key.modifiers - KeyModifiers::SHIFT).is_empty();
    let direction = match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => return Action::Quit,
        KeyCode::Char(_) if is_chord => return Action::Unknown,
        KeyCode::Left | KeyCode::Char('4') => Direction::Left,
        KeyCode::Right | KeyCode::Char('6') => Direction::Right,
        KeyCode::Up | KeyCode::Char('8') => Direction::Up,
        KeyCode::Down | KeyCode::Char('2') => Direction::Down,
        KeyCode::Home | KeyCode::Char('7') => Direction::UpLeft,
        KeyCode::PageUp | KeyCode::Char('9') => Direction::UpRight,
        KeyCode::End | KeyCode::Char('1') => Direction::DownLeft,
        KeyCode::PageDown | KeyCode::Char('3') => Direction::DownRight,
        KeyCode::KeypadBegin | KeyCode::Char('5') => return Action::SprintNext,
        KeyCode::Char('Q') => return Action::Quit,
        KeyCode::Char('q') => return Action::SmallQ,
        KeyCode::Char('g' | 'G') => return Action::Walk(Errand::Gold),
        KeyCode::Char('o' | 'O') => return Action::Walk(Errand::Explore),
        KeyCode::Char('c' | 'C') => return Action::Walk(Errand::Camp),
        KeyCode::Char('r' | 'R') => return Action::Walk(Errand::Rumour),
        KeyCode::Char('t' | 'T') => return Action::Walk(Errand::Chase),
        KeyCode::Char('m') => return Action::OtherGame,
        KeyCode::Char('v') => return Action::ChatHistory,
        KeyCode::Char('w') => return Action::Ladder,
        KeyCode::Char(' ') => return Action::Ready,
        KeyCode::Char('S') => return Action::Start,
        KeyCode::Char('p') => return Action::Pause,
        KeyCode::Char('s') => return Action::Save,
        KeyCode::Char('f') => return Action::Follow(1),
        KeyCode::Char('F') => return Action::Follow(-1),
        KeyCode::Char('?') | KeyCode::F(1) => return Action::Help,
        KeyCode::Char(letter) if letter > LAST_LATIN && letter.is_alphabetic() => {
            return Action::OtherAlphabet;
        }
        KeyCode::Char(letter) => {
            return Move::from_key(letter).map_or(Action::Unknown, Action::Move);
        }
        KeyCode::Tab => return Action::QuestLog,
        KeyCode::Enter => return Action::Confirm,
        KeyCode::Esc => return Action::Dismiss,
        _ => return Action::Unknown,
    };
    let is_sprint = key.modifiers.contains(KeyModifiers::SHIFT);
    Action::Move(if is_sprint { Move::Sprint(direction) } else { Move::Step(direction) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_and_the_number_pad_are_the_classic_keys_and_shift_sprints() {
        let key = |code, modifiers| match action(KeyEvent::new(code, modifiers)) {
            Action::Move(key) => key.key(),
            _ => '-',
        };
        let digits = "123456789".chars().map(|digit| key(KeyCode::Char(digit), KeyModifiers::NONE));
        assert_eq!(digits.collect::<String>(), "bjnh-lyku");
        assert_eq!(key(KeyCode::Up, KeyModifiers::SHIFT), 'K');
        assert_eq!(key(KeyCode::PageDown, KeyModifiers::SHIFT), 'N');
        assert_eq!(key(KeyCode::Char('h'), KeyModifiers::CONTROL), '-');
    }
}

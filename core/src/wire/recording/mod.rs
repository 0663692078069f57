//! Recordings: a game's set-up and its timed inputs, as bytes. `docs/recording.md` specifies the
//! format, which every later release reads.
//!
//! A [`Journal`] writes one as the game goes, to a file or to flash. A [`Playback`] reads it.
//!
//! ```
//! use nuggets_core::recording::{Journal, Playback};
//! use nuggets_core::{Input, Name, Round, Setup};
//!
//! let (mut round, mut file) = (Box::<Round>::default(), Vec::new());
//! round.start(&Setup::new(b"|....|", 7))?;
//! let mut journal = Journal::begin(0, 7, &round, |bytes| file.extend(bytes));
//! let ada = Name::new(b"Ada").unwrap();
//! round.apply(Input::Join(&ada));
//! journal.played(1500, Input::Join(&ada), &round, |bytes| file.extend(bytes));
//!
//! let mut space = [0; 100];
//! let (mut playback, opening) = Playback::open(&file, &mut space)?;
//! round.start(&opening.setup)?;
//! while let Some(entry) = playback.next(&file)? {
//!     entry.check(round.apply(entry.input()), &round)?;
//! }
//! assert_eq!((playback.time(), round.standings().count()), (1500, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod frames;
mod journal;
mod playback;
mod records;
#[cfg(test)]
mod tests;

pub use error::RecordingError;
pub use journal::Journal;
pub use playback::{Entry, Playback};
pub use records::RecordedSetup;

//! Routes over a view, and the bots that follow them.
//!
//! All of it knows only what a [`Viewpoint`](crate::view::Viewpoint) shows. A [`Router`] is the
//! scratch space for finding a way, and one serves any number of players. A [`Memory`] is what one
//! player recalls beyond the tiles. On those two stand the [`Rival`], which plays by itself, the
//! [`Crew`] of rivals that sits in a round, and the [`Walk`] that a person sends their player on.
//!
//! ```
//! use nuggets_core::bot::{Crew, Router, Skill};
//! use nuggets_core::{Input, Round, Setup};
//!
//! nuggets_core::capacity!(Small { rows: 1, columns: 20, players: 2, piles: 10 });
//! let (mut round, mut router) = (Round::<Small>::new(), Router::new());
//! let mut crew = Crew::<Small, 2>::new();
//! round.start(&Setup::new(b"|.......####.......|", 7))?;
//! while crew.hire(Skill::Hard, 7, |name| round.apply(Input::Join(name))) {}
//!
//! let mut now = 0;
//! while let Some(next) = crew.poll_at(now, &round) {
//!     now = next;
//!     if let Some((letter, key)) = crew.poll_move(now, &round, &mut router) {
//!         round.apply(Input::Move(letter, key));
//!     }
//! }
//! assert_eq!(round.unclaimed(), 0);
//! # Ok::<(), nuggets_core::SetupError>(())
//! ```

mod crew;
mod heist_tactics;
mod memory;
mod pacer;
mod rival;
mod router;
#[cfg(test)]
mod tests;
mod trail;
mod walk;

pub use crew::Crew;
pub(crate) use crew::bot_name;
pub use memory::Memory;
pub use pacer::Pacer;
pub(crate) use pacer::bot_pause;
pub use rival::{Rival, Skill};
pub use router::{Gait, Route, Router};
pub use walk::{Errand, Halt, Walk};

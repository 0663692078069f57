//! The desktop host of Nuggets: a socket, files and a log around [`nuggets_core::Table`].
//!
//! This crate is mainly the `nuggets-server` program. As a library it lets another program host
//! games as that one does, and read their [`Recording`]s.
//!
//! ```
//! use nuggets_server::{Command, GameArgs, Host, Settings};
//!
//! let mut settings = Settings::default();
//! settings.bind = Some([127, 0, 0, 1].into());
//! settings.plan.bots = 3;
//! let (mut host, _warnings) = Host::new(GameArgs::default().load(&["temple"], 7)?, settings)?;
//! println!("port {}", host.port());
//!
//! host.remote().send(Command::Close); // From any thread, at any time.
//! host.run()?;
//! # Ok::<(), anyhow::Error>(())
//! ```

mod advert;
mod control;
mod event_sinks;
mod game;
mod host;
mod house_rules;
mod log;
mod net;
mod owner;
mod printer;
mod program;
mod recording;
mod remote;
mod rota;
mod rounds;
mod serve;
mod settings;
mod state;
mod tools;

pub use advert::{Advert, SERVICE_TYPE, parse_title};
pub use game::Game;
pub use host::Host;
pub use house_rules::{house_rule_flags, rules_as_json};
pub use net::{AddressRange, Neighbours};
#[doc(hidden)]
pub use program::main;
pub use recording::{Recording, Timeline};
pub use remote::{Command, Remote};
pub use rota::{GameArgs, Rota};
pub use settings::{FAIR_PACE, Lobby, Settings};

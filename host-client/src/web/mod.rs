//! The gateway for browsers. Each is one ordinary client that runs here: its changed cells go down a
//! WebSocket, and its keys and taps come up.

mod about;
mod gateway;
mod http;
mod limits;
mod messages;
mod origin;
mod runs;
mod session;
mod sessions;
mod socket;

pub(crate) use gateway::Gateway;
pub(crate) use http::{SCREEN_SCRIPT, STYLE};
pub(crate) use runs::{changed_runs, theme};

use crate::connection::{Server, address_for_friends};
use crate::console::print_lines;
use crate::remote::{parse_host, parse_port};
use crate::terminal::Interrupts;
use anyhow::{Context, Result};
use clap::Args;
use mio::{Events, Poll, Token, Waker};
use nuggets_desktop::cli::whole_number;
use origin::PublicUrl;
use std::io::IsTerminal;
use std::net::{SocketAddr, TcpListener};
use std::process::ExitCode;
use std::sync::Arc;

#[derive(Args)]
pub(crate) struct WebArgs {
    /// The server's name or address
    #[arg(value_parser = parse_host)]
    host: String,
    /// The port that the server printed
    #[arg(value_parser = parse_port, allow_negative_numbers = true)]
    port: u16,
    /// Where browsers connect; 0.0.0.0:8080 lets the local network in
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:8080", value_parser = parse_listen)]
    listen: SocketAddr,
    /// The https address of a proxy in front, through which anyone may play
    #[arg(long, value_name = "URL")]
    behind: Option<PublicUrl>,
    /// The most browsers from one address
    #[arg(long, value_name = "N", default_value_t = limits::PLAYERS_AT_AN_ADDRESS, allow_negative_numbers = true)]
    #[arg(value_parser = whole_number(1, limits::PLAYERS))]
    per_address: u8,
}

fn parse_listen(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.replacen("localhost:", "127.0.0.1:", 1);
    text.parse().map_err(|_| "give an IP address and a port, such as 0.0.0.0:8080 or [::1]:8080")
}

/// Runs `nuggets web`, until a signal ends it.
pub(crate) fn run(args: WebArgs) -> Result<ExitCode> {
    let server = Server::find(&args.host, args.port)?;
    let listener = TcpListener::bind(args.listen)
        .with_context(|| format!("can't listen on {}", args.listen))?;
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address.set_ip(address_for_friends());
    }
    let mut poll = Poll::new()?;
    let interrupts = Interrupts::watch(Arc::new(Waker::new(poll.registry(), Token(0))?))?;
    let is_for_others = args.behind.is_some() || !address.ip().is_loopback();
    let gateway = Gateway::start(listener, address, server, args.behind, args.per_address)?;
    let invitation = gateway.invitation();
    print_lines(&format!("Nuggets is at {}, on port {}", invitation.address, address.port()));
    if is_for_others && std::io::stdout().is_terminal() {
        // Black on white, whatever the terminal's own colours.
        invitation.code.iter().for_each(|line| print_lines(&format!("\x1b[30;47m{line}\x1b[m")));
    }
    loop {
        if let Some(code) = interrupts.exit_code() {
            return Ok(code);
        }
        let _interrupted = poll.poll(&mut Events::with_capacity(1), None);
    }
}

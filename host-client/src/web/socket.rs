//! One browser's WebSocket, which never makes its caller wait.

use super::limits::{self, MESSAGE_BYTES, SILENCE_MS};
use super::messages::{FromBrowser, ToBrowser};
use mio::net::TcpStream;
use mio::{Interest, Registry, Token};
use nuggets_core::Millis;
use std::io::{self, ErrorKind};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

/// A page that hears nothing for a few of these connects again.
const PING_MS: Millis = 2000;

pub(super) fn config() -> Option<WebSocketConfig> {
    let config = WebSocketConfig::default().read_buffer_size(MESSAGE_BYTES).write_buffer_size(0);
    Some(config.max_message_size(Some(MESSAGE_BYTES)).max_frame_size(Some(MESSAGE_BYTES)))
}

/// Why a socket is of no more use.
pub(super) enum Closed {
    /// The browser may come back.
    Lost,
    /// It has passed a limit, or isn't our page. This is for the person.
    Refused(String),
}

impl From<Error> for Closed {
    fn from(error: Error) -> Self {
        match error {
            Error::Capacity(_) => {
                Self::Refused(format!("A message has at most {MESSAGE_BYTES} bytes."))
            }
            _ => Self::Lost,
        }
    }
}

impl From<serde_json::Error> for Closed {
    fn from(_: serde_json::Error) -> Self {
        Self::Refused("The gateway didn't understand the page. Reload it.".into())
    }
}

pub(super) struct Socket {
    socket: WebSocket<TcpStream>,
    messages: limits::Messages,
    heard_at: Millis,
    ping_at: Millis,
}

fn would_block(error: &Error) -> bool {
    matches!(error, Error::Io(error) if error.kind() == ErrorKind::WouldBlock)
}

impl Socket {
    /// For a stream whose handshake is done.
    pub(super) fn new(
        stream: std::net::TcpStream,
        now: Millis,
        registry: &Registry,
    ) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        // Old frames are of no use, so a slow link gets few of them.
        socket2::SockRef::from(&stream).set_send_buffer_size(32 << 10)?;
        let mut stream = TcpStream::from_std(stream);
        registry.register(&mut stream, Token(2), Interest::READABLE | Interest::WRITABLE)?;
        let socket = WebSocket::from_raw_socket(stream, Role::Server, config());
        Ok(Self {
            socket,
            messages: limits::Messages::default(),
            heard_at: now,
            ping_at: now + PING_MS,
        })
    }

    pub(super) fn receive(&mut self, now: Millis) -> Result<Option<FromBrowser>, Closed> {
        loop {
            let message = match self.socket.read() {
                Err(error) if would_block(&error) && now < self.heard_at + SILENCE_MS => {
                    return Ok(None);
                }
                read => read?,
            };
            self.heard_at = now;
            if !self.messages.take(now) {
                return Err(Closed::Refused("That was over 100 messages a second.".into()));
            }
            if let Message::Text(json) = message {
                return Ok(Some(serde_json::from_str(&json)?));
            }
        }
    }

    /// Whether all that was sent has been taken. Until then, send nothing more.
    pub(super) fn is_clear(&mut self) -> Result<bool, Closed> {
        match self.socket.flush() {
            Err(error) if would_block(&error) => Ok(false),
            flushed => Ok(flushed.map(|()| true)?),
        }
    }

    /// What the system won't take now is kept, for [`Self::is_clear`] to send.
    pub(super) fn send(&mut self, message: &ToBrowser) -> Result<(), Closed> {
        self.write(Message::text(serde_json::to_string(message)?))
    }

    fn write(&mut self, message: Message) -> Result<(), Closed> {
        match self.socket.write(message) {
            Err(error) if !would_block(&error) => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Returns when to call it again. A browser answers a ping by itself, but doesn't tell its page.
    pub(super) fn keep_alive(&mut self, now: Millis) -> Result<Millis, Closed> {
        if now >= self.ping_at {
            self.ping_at = now + PING_MS;
            if self.is_clear()? {
                self.write(Message::Ping(Default::default()))?;
                self.send(&ToBrowser::default())?;
            }
        }
        Ok(self.ping_at)
    }

    pub(super) fn say_farewell(mut self, farewell: String) {
        let _may_be_gone =
            self.send(&ToBrowser { farewell: Some(farewell), ..ToBrowser::default() });
        let _may_be_gone = self.socket.close(None);
        // Closing with unread bytes would reset the connection, and lose those words.
        let _until_it_would_block =
            io::copy(&mut io::Read::take(self.socket.get_mut(), 1 << 20), &mut io::sink());
    }
}

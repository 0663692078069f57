//! Takes connections, each on a thread of its own, and answers or hands on each request.

use super::about::About;
use super::http::{self, Hurried, refusal};
use super::limits;
use super::messages::{Hello, ToBrowser};
use super::origin::{self, PublicUrl, Visitor};
use super::runs::theme;
use super::session::Session;
use super::sessions::{Arrival, Key, Newcomer, Sessions, Ticket};
use super::socket::{self, Closed};
use crate::app::{App, Audience};
use crate::connection::{Connection, Server};
use crate::console::parse_name;
use crate::credential::Credential;
use crate::screen::lobby::WebInvitation;
use anyhow::{Context, Result};
use nuggets_core::Millis;
use nuggets_server::Neighbours;
use nuggets_session::Password;
use qrcode::render::Renderer;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use std::collections::VecDeque;
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tungstenite::handshake::server::{Request, create_response, write_response};
use tungstenite::http::StatusCode;
use tungstenite::protocol::Role;
use tungstenite::{Message, WebSocket};

/// A client waits three seconds to hear that it has left.
const GOODBYE_TIME: Duration = Duration::from_secs(4);
const FAR: &str = "This game takes browsers only from its own network, as plain HTTP would show your \
    secret and the password to everyone on the way. Its host can put it behind TLS, with --behind.";

struct Shared {
    server: Server,
    public: Option<PublicUrl>,
    about: About,
    sessions: Mutex<Sessions>,
    session_ended: Condvar,
    started: Instant,
}

/// Dropping it has every browser's client leave the game.
pub(crate) struct Gateway {
    shared: Arc<Shared>,
    address: String,
}

impl Gateway {
    /// For an open game on this machine. It takes the same number as that game's UDP port if it can.
    pub(crate) fn beside(port: u16, for_friends: IpAddr) -> Result<Self> {
        let any: IpAddr = if for_friends.is_ipv4() {
            Ipv4Addr::UNSPECIFIED.into()
        } else {
            Ipv6Addr::UNSPECIFIED.into()
        };
        let listener = TcpListener::bind((any, port)).or_else(|_| TcpListener::bind((any, 0)));
        let listener = listener.context("can't listen for browsers")?;
        let address = SocketAddr::new(for_friends, listener.local_addr()?.port());
        Self::start(listener, address, Server::loopback(port), None, limits::PLAYERS_AT_AN_ADDRESS)
    }

    /// Browsers reach `listener` at `address`, or through `public`.
    pub(super) fn start(
        listener: TcpListener,
        address: SocketAddr,
        mut server: Server,
        public: Option<PublicUrl>,
        per_address: u8,
    ) -> Result<Self> {
        // Where the server is, is no business of a visitor's.
        server.name = "the server".into();
        let address = public.as_ref().map_or(format!("http://{address}/"), |url| url.whole.clone());
        let shared = Arc::new(Shared {
            server,
            public,
            about: About::default(),
            sessions: Mutex::new(Sessions::new(per_address)),
            session_ended: Condvar::new(),
            started: Instant::now(),
        });
        let accepting = Arc::clone(&shared);
        std::thread::Builder::new().spawn(move || accepting.accept(&listener))?;
        Ok(Self { shared, address })
    }

    pub(crate) fn invitation(&self) -> WebInvitation {
        let mut code = Vec::new();
        if supports_unicode::supports_unicode()
            && let Ok(qr) = QrCode::with_error_correction_level(&self.address, EcLevel::L)
        {
            let picture = Renderer::<Dense1x2>::new(&qr.to_colors(), qr.width(), 2).build();
            code.extend(picture.lines().map(String::from));
        }
        WebInvitation { address: self.address.clone(), code }
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        let mut sessions = self.shared.sessions();
        sessions.close();
        drop(
            self.shared
                .session_ended
                .wait_timeout_while(sessions, GOODBYE_TIME, |it| !it.is_empty()),
        );
    }
}

impl Shared {
    fn sessions(&self) -> MutexGuard<'_, Sessions> {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn now(&self) -> Millis {
        self.started.elapsed().as_millis() as Millis
    }

    fn accept(self: Arc<Self>, listener: &TcpListener) {
        // To close one whose request is unread would reset it, and lose the reason.
        let mut refused = VecDeque::new();
        let mut neighbours = Neighbours::default();
        loop {
            let Ok((mut stream, peer)) = listener.accept() else {
                // Out of file descriptors, say.
                std::thread::sleep(Duration::from_millis(50));
                continue;
            };
            let admitted = if neighbours.is_nearby(self.now(), peer) {
                let ticket = self.sessions().connect(peer.ip(), self.public.is_some());
                ticket.map_err(|why| refusal(StatusCode::SERVICE_UNAVAILABLE, why))
            } else {
                Err(refusal(StatusCode::FORBIDDEN, FAR))
            };
            match admitted {
                Ok(ticket) => {
                    let shared = Arc::clone(&self);
                    let _or_it_is_dropped = std::thread::Builder::new()
                        .spawn(move || shared.serve(stream, peer, ticket));
                }
                Err(answer) => {
                    let _may_be_gone =
                        stream.set_nonblocking(true).and_then(|()| stream.write_all(&answer));
                    let _may_be_gone = stream.shutdown(Shutdown::Write);
                    refused.push_front(stream);
                    refused.truncate(64);
                }
            }
        }
    }

    fn serve(&self, stream: TcpStream, peer: SocketAddr, ticket: Ticket) {
        let request = Hurried::new(&stream).read_request();
        let answer = match request {
            Err(error) => {
                refusal(StatusCode::BAD_REQUEST, &format!("That is no request for a page: {error}"))
            }
            Ok(request) => {
                match (origin::check(&request, peer, self.public.as_ref()), request.uri().path()) {
                    (Err(why), _) => refusal(StatusCode::FORBIDDEN, why),
                    (Ok(visitor), "/play") => return self.play(stream, &request, visitor, ticket),
                    (_, "/about.json") => http::response(
                        StatusCode::OK,
                        "application/json",
                        &self.about.json(&self.server),
                    ),
                    (_, path) if let Some((kind, text)) = http::file(path) => {
                        http::response(StatusCode::OK, kind, text)
                    }
                    _ => refusal(StatusCode::NOT_FOUND, "There is no such page."),
                }
            }
        };
        let mut hurried = Hurried::new(&stream);
        let _may_be_gone =
            hurried.write_all(&answer).and_then(|()| stream.shutdown(Shutdown::Write));
        // As with those that are refused unread.
        let _until_it_closes = std::io::copy(&mut hurried, &mut std::io::sink());
    }

    fn play(&self, stream: TcpStream, request: &Request, visitor: Visitor, ticket: Ticket) {
        let (mut hurried, mut answer) = (Hurried::new(&stream), Vec::new());
        if let Err(error) = create_response(request).and_then(|it| write_response(&mut answer, &it))
        {
            let _may_be_gone =
                hurried.write_all(&refusal(StatusCode::BAD_REQUEST, &error.to_string()));
            return;
        }
        let _shows_at_the_first_read = hurried.write_all(&answer);
        let mut socket = WebSocket::from_raw_socket(hurried, Role::Server, socket::config());
        let hello = read_hello(&mut socket);
        match hello
            .and_then(|hello| self.join(&hello, &stream, visitor, ticket).map_err(Closed::Refused))
        {
            Ok(Some((key, session))) => {
                drop(socket);
                // The session has its own handle, and must be able to close the connection.
                drop(stream);
                session.run(|| self.sessions().is_closed());
                self.sessions().remove(&key);
                self.session_ended.notify_all();
            }
            Err(Closed::Refused(why)) => {
                let farewell = ToBrowser { farewell: Some(why), ..ToBrowser::default() };
                let _may_be_gone = socket
                    .send(Message::text(serde_json::to_string(&farewell).unwrap_or_default()));
                let _may_be_gone = socket.close(None).and_then(|()| socket.read());
            }
            Ok(None) | Err(Closed::Lost) => {}
        }
    }

    /// `None` if the tab has a session already, which now has the stream. The error is for the person.
    fn join(
        &self,
        hello: &Hello,
        stream: &TcpStream,
        visitor: Visitor,
        ticket: Ticket,
    ) -> Result<Option<(Key, Session)>, String> {
        let name = hello.name.as_ref().map(|name| parse_name(name.into())).transpose();
        let name = name.map_err(|_| "A name can't be blank.")?;
        let stream = stream.try_clone().map_err(|error| error.to_string())?;
        let arrival =
            Arrival { stream, ticket, area: hello.window.area()?, is_private: visitor.is_private };
        let joined =
            self.sessions().join(self.now(), visitor.address, (hello, name.as_ref()), arrival)?;
        let Some(Newcomer { credential, arrivals }) = joined else { return Ok(None) };

        let key = (hello.secret, hello.tab);
        let audience = Audience {
            is_typing: true,
            is_looking: true,
            is_spectator: name.is_none(),
            is_touch: hello.touch,
        };
        // The gateway's own NUGGETS_PASSWORD would let every visitor in.
        let password =
            (!hello.password.is_empty()).then(|| Password::new(hello.password.as_bytes()));
        let made = Connection::with_password(
            self.server.clone(),
            name,
            true,
            Some(Credential::lent(credential)),
            password,
        );
        let mut connection = made
            .map_err(|error| error.to_string())
            .inspect_err(|_| self.sessions().remove(&key))?;
        connection.enter_lobby();
        self.sessions().set_waker(&key, connection.waker());
        let app = App::new(audience, theme(), None, hello.knows_heist);
        Ok(Some((key, Session::new(app, connection, arrivals))))
    }
}

fn read_hello(socket: &mut WebSocket<Hurried<'_>>) -> Result<Hello, Closed> {
    Ok(serde_json::from_str(&socket.read()?.into_text()?)?)
}

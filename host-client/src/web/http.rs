//! One request for each connection, and the page's files, which are all compiled in.

use super::limits::{REQUEST_BYTES, REQUEST_TIME};
use anyhow::{Result, ensure};
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};
use tungstenite::handshake::machine::TryParse;
use tungstenite::handshake::server::{Request, write_response};
use tungstenite::http::{Response, StatusCode};

pub(crate) const STYLE: &str = include_str!("page/page.css");
pub(crate) const SCREEN_SCRIPT: &str = include_str!("page/screen.js");

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// A file's media type and text.
pub(super) fn file(path: &str) -> Option<(&'static str, &'static str)> {
    Some(match path {
        "/" => ("text/html", include_str!("page/index.html")),
        "/page.css" => ("text/css", STYLE),
        "/icon.svg" => ("image/svg+xml", include_str!("page/icon.svg")),
        "/page.js" => ("text/javascript", include_str!("page/page.js")),
        "/controls.js" => ("text/javascript", include_str!("page/controls.js")),
        "/link.js" => ("text/javascript", include_str!("page/link.js")),
        "/screen.js" => ("text/javascript", SCREEN_SCRIPT),
        _ => return None,
    })
}

pub(super) fn response(status: StatusCode, media_type: &str, body: &str) -> Vec<u8> {
    let head = Response::builder()
        .status(status)
        .header("content-type", format!("{media_type}; charset=utf-8"))
        .header("content-length", body.len())
        .header("content-security-policy", POLICY)
        .header("x-content-type-options", "nosniff")
        .header("referrer-policy", "same-origin")
        .header("cache-control", "no-cache")
        .header("connection", "close");
    let mut bytes = Vec::new();
    write_response(&mut bytes, &head.body(()).expect("the headers are ours"))
        .expect("they are text");
    bytes.extend(body.as_bytes());
    bytes
}

pub(super) fn refusal(status: StatusCode, why: &str) -> Vec<u8> {
    response(status, "text/plain", &format!("{why}\n"))
}

/// A stream that has one deadline for all its reads and writes, so that a trickle can't keep it.
pub(super) struct Hurried<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl<'a> Hurried<'a> {
    pub(super) fn new(stream: &'a TcpStream) -> Self {
        Self { stream, deadline: Instant::now() + REQUEST_TIME }
    }

    fn time_left(&self) -> io::Result<Option<Duration>> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() { Err(ErrorKind::TimedOut.into()) } else { Ok(Some(left)) }
    }

    pub(super) fn read_request(&mut self) -> Result<Request> {
        let (mut bytes, mut len) = ([0; REQUEST_BYTES], 0);
        loop {
            ensure!(len < REQUEST_BYTES, "it is over {REQUEST_BYTES} bytes");
            let more = self.read(&mut bytes[len..])?;
            ensure!(more > 0, "it is cut short");
            len += more;
            if let Some((_, request)) = Request::try_parse(&bytes[..len])? {
                return Ok(request);
            }
        }
    }
}

impl Read for Hurried<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(self.time_left()?)?;
        self.stream.read(buffer)
    }
}

impl Write for Hurried<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.set_write_timeout(self.time_left()?)?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Speaks to the gateway as its page does, without a browser.

use crate::PATIENCE;
use crate::programs::Program;
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Instant;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

/// All that a browser fetches to play.
pub const PAGE_FILES: [&str; 7] =
    ["/", "/page.css", "/icon.svg", "/page.js", "/controls.js", "/link.js", "/screen.js"];

/// `nuggets web` in front of a server on this machine, and where it listens.
pub fn gateway(server_port: u16, flags: &[&str]) -> (Program, SocketAddr) {
    let start = ["web", "127.0.0.1", &server_port.to_string(), "--listen", "127.0.0.1:0"];
    let gateway = Program::client([&start[..], flags].concat());
    let port = gateway.port();
    (gateway, ([127, 0, 0, 1], port).into())
}

/// Sends the lines of a request, and gives the whole answer.
pub fn request(gateway: SocketAddr, lines: &[&str]) -> String {
    let mut stream = TcpStream::connect(gateway).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(format!("{}\r\n\r\n", lines.join("\r\n")).as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

pub fn get(gateway: SocketAddr, path: &str) -> String {
    request(gateway, &[&format!("GET {path} HTTP/1.1"), &format!("Host: {gateway}")])
}

/// A first message, from the first tab of the browser with this number.
pub fn hello(browser: u8, name: &str) -> Value {
    let (secret, tab) = ([browser; 16], [0; 16]);
    json!({
        "secret": secret, "tab": tab, "name": name, "password": "",
        "window": { "columns": 80, "rows": 24 }, "touch": false, "knows_heist": true,
    })
}

pub struct Tab {
    pub socket: WebSocket<TcpStream>,
    rows: Vec<Vec<char>>,
    farewell: Option<String>,
}

impl Tab {
    pub fn open(gateway: SocketAddr, hello: &Value) -> Self {
        let mut request = format!("ws://{gateway}/play").into_client_request().unwrap();
        request.headers_mut().insert("origin", format!("http://{gateway}").parse().unwrap());
        let stream = TcpStream::connect(gateway).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let socket = tungstenite::client(request, stream).unwrap().0;
        let mut tab = Self { socket, rows: Vec::new(), farewell: None };
        tab.send(hello);
        tab
    }

    pub fn send(&mut self, message: &Value) {
        // If the gateway has closed it, the next read says why.
        let _ = self.socket.send(Message::text(message.to_string()));
    }

    pub fn press(&mut self, keys: &str) {
        for key in keys.chars() {
            self.send(&json!({ "key": { "name": key, "shift": false } }));
        }
    }

    /// Takes in one message, and gives its length.
    pub fn receive(&mut self) -> tungstenite::Result<usize> {
        let Message::Text(text) = self.socket.read()? else { return Ok(0) };
        let message: Value = serde_json::from_str(&text).unwrap();
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        if let Some(size) = message.get("clear") {
            self.rows = vec![vec![' '; number(&size[0])]; number(&size[1])];
        }
        for run in message["runs"].as_array().into_iter().flatten() {
            let cells = &mut self.rows[number(&run[0])][number(&run[1])..];
            for (cell, symbol) in cells.iter_mut().zip(run[3].as_str().unwrap().chars()) {
                *cell = symbol;
            }
        }
        self.farewell = message["farewell"].as_str().map(String::from);
        Ok(text.len())
    }

    pub fn text(&self) -> String {
        self.rows.iter().map(|row| format!("{}\n", String::from_iter(row).trim_end())).collect()
    }

    #[track_caller]
    fn receive_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            let is_open = self.farewell.is_none() && self.receive().is_ok();
            assert!(is_open && start.elapsed() < PATIENCE, "{:?}\n{}", self.farewell, self.text());
        }
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&str) -> bool) -> String {
        self.receive_until(|tab| holds(&tab.text()));
        self.text()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> String {
        self.until(|screen| screen.contains(text))
    }

    /// The gateway's last words.
    #[track_caller]
    pub fn farewell(mut self) -> String {
        self.receive_until(|tab| tab.farewell.is_some());
        self.farewell.unwrap()
    }
}

//! The stand-in client.

use super::{block_for_ever, has, usage};
use rustix::termios::{self, LocalModes, OptionalActions, Termios};
use std::io::{Read, Write, stdin, stdout};
use std::net::UdpSocket;
use std::process::{self, exit};
use std::thread::sleep;
use std::time::Duration;

#[derive(Default)]
struct Client {
    letter: Option<String>,
    purse: u32,
    left: u32,
    note: String,
    picture: String,
    /// The terminal's, from before the game.
    modes: Option<Termios>,
}

fn show(text: &str) {
    print!("{text}");
    stdout().flush().unwrap();
}

pub(super) fn run(arguments: &[String]) {
    let (port, join) = match arguments {
        [_, port] => (port, "SPECTATE".into()),
        [_, port, name] if has("first-name-only") => (port, format!("PLAY {}", &name[..3])),
        [_, port, name] => (port, format!("PLAY {name}")),
        _ => usage("client HOST PORT [NAME]"),
    };
    let Ok(port) = port.parse::<u16>() else { usage("client HOST PORT [NAME]") };
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(("127.0.0.1", port)).unwrap();
    socket.send(join.as_bytes()).unwrap();
    let keyboard = socket.try_clone().unwrap();
    std::thread::spawn(move || send_keys(&keyboard));

    let (mut client, mut buffer) = (Client::default(), [0; 1 << 16]);
    while let Ok(len) = socket.recv(&mut buffer) {
        if has("slow") {
            sleep(Duration::from_millis(300));
        }
        client.handle(&String::from_utf8_lossy(&buffer[..len]));
    }
}

/// Loses a block, and reads one that has been freed.
#[expect(unsafe_code, reason = "valgrind must have a real error to find")]
#[inline(never)]
fn misuse_memory() {
    (0..9).for_each(|_| std::mem::forget(std::hint::black_box(vec![1u8; 77])));
    let freed = std::hint::black_box(std::hint::black_box(vec![1u8; 99]).as_ptr());
    // SAFETY: none. The allocator keeps the page, and this runs only under valgrind.
    std::hint::black_box(unsafe { freed.add(50).read_volatile() });
}

fn send_keys(socket: &UdpSocket) {
    for key in stdin().lock().bytes().map_while(Result::ok) {
        let key =
            if has("lower-case-keys") && key != b'Q' { key.to_ascii_lowercase() } else { key };
        if !has("filters-keys") || b"hjklyubnq".contains(&key.to_ascii_lowercase()) {
            socket.send(&[b"KEY ", &[key][..]].concat()).unwrap();
        }
    }
    if has("floods-at-eof") {
        (0..1000).for_each(|_| drop(socket.send(b"KEY \xff")));
    } else {
        socket.send(b"KEY Q").unwrap();
    }
}

impl Client {
    fn handle(&mut self, message: &str) {
        let (word, rest) = message.split_once([' ', '\n']).unwrap_or((message, ""));
        let numbers: Vec<u32> = rest.split(' ').map_while(|number| number.parse().ok()).collect();
        match (word, &numbers[..]) {
            ("OK", _) if has("hang-on-welcome") => {
                show("Loading...");
                block_for_ever()
            }
            ("OK", _) => self.letter = Some(rest.into()),
            ("GRID", &[rows, columns]) if has("swaps-grid") => self.open(columns + 1, rows + 1),
            ("GRID", &[rows, columns]) => self.open(rows + 1, columns + 1),
            ("GOLD", &[taken, purse, left]) => {
                self.purse = if has("purse-stays-0") { 0 } else { purse };
                self.left = left;
                self.note =
                    if taken > 0 { format!("GOLD received: {taken}") } else { String::new() };
                if has("status-waits") {
                    return;
                }
            }
            ("GOLD", _) if has("crash-on-bad-gold") => process::abort(),
            ("GOLD", _) if has("obeys-bad-gold") => (self.left, self.note) = (0, "?".into()),
            ("DISPLAY", _) if has("first-display-only") && !self.picture.is_empty() => {}
            ("DISPLAY", _) if has("needs-ok") && self.letter.is_none() => {}
            ("DISPLAY", _) => self.picture = rest.into(),
            ("ERROR", _) if has("hides-errors") => {}
            ("ERROR", _) if has("hang-on-error") => block_for_ever(),
            ("ERROR", _) => self.note = rest.into(),
            ("QUIT", _) if !has("ignores-quit") => self.quit(rest),
            _ if has("no-notes") => {}
            _ => self.note = "bad message".into(),
        }
        self.draw();
        if has("brief-notes") && !self.note.is_empty() {
            sleep(Duration::from_millis(30));
            self.note.clear();
            self.draw();
        }
    }

    fn open(&mut self, rows: u32, columns: u32) {
        let mut modes = termios::tcgetattr(stdout()).unwrap();
        self.modes = Some(modes.clone());
        modes.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        termios::tcsetattr(stdout(), OptionalActions::Now, &modes).unwrap();
        show("\x1b[?1049h");
        let is_small = || {
            let size = termios::tcgetwinsize(stdout()).unwrap();
            !has("any-window")
                && (u32::from(size.ws_row) < rows || u32::from(size.ws_col) < columns)
        };
        if is_small() {
            show(&format!("Please enlarge the window to {rows} by {columns}."));
        }
        while is_small() {
            if has("exits-in-small-window") {
                exit(1);
            }
            sleep(Duration::from_millis(50));
        }
    }

    fn draw(&self) {
        let Self { purse, left, note, picture, .. } = self;
        let status = match &self.letter {
            Some(letter) if has("own-words") => format!("{letter}: {purse} gold, {left} to go"),
            Some(letter) => {
                format!("Player {letter} has {purse} nuggets ({left} nuggets unclaimed).")
            }
            None => format!("Spectator: {left} nuggets unclaimed."),
        };
        show(&format!("\x1b[H\x1b[2J{status}  {note}\n{picture}"));
    }

    fn quit(&self, explanation: &str) -> ! {
        if has("misuses-memory") {
            misuse_memory();
        }
        if has("prints-too-soon") {
            println!("{explanation}");
        }
        if let Some(modes) = self.modes.as_ref() {
            show("\x1b[?1049l");
            if !has("leaves-echo-off") {
                termios::tcsetattr(stdout(), OptionalActions::Now, modes).unwrap();
            }
        }
        if !has("prints-too-soon") {
            println!("{explanation}");
        }
        exit(0)
    }
}

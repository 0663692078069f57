//! A program in a real pseudo-terminal, and the screen that a person would see.

use crate::eventually;
use crate::home::Home;
use crate::programs::client_path;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

struct Output {
    parser: vt100::Parser,
    bytes: Vec<u8>,
}

/// Dropping it kills the program.
pub struct Terminal {
    pty: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Arc<Mutex<Output>>,
    reader: JoinHandle<()>,
    modes_at_start: String,
    _home: Home,
}

pub fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows, cols: columns, ..PtySize::default() }
}

/// A pseudo-terminal can have no rows or columns, but the emulator can't.
fn emulated(length: u16) -> NonZero<u16> {
    NonZero::new(length).unwrap_or(NonZero::<u16>::MIN)
}

pub fn client_command(args: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(client_path());
    command.args(args);
    command.env_remove("NO_COLOR");
    command
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn modes(pty: &dyn MasterPty) -> String {
    #[cfg(unix)]
    return format!("{:?}", pty.get_termios());
    #[cfg(not(unix))]
    return String::new();
}

impl Terminal {
    /// The client, at 80x24.
    pub fn client(args: &[&str]) -> Self {
        Self::run(client_command(args), size(80, 24))
    }

    /// The client, with `args` after this machine's address and `port`.
    pub fn joining(port: u16, args: &[&str]) -> Self {
        Self::client(&[&["127.0.0.1", &port.to_string()], args].concat())
    }

    pub fn run(mut command: CommandBuilder, size: PtySize) -> Self {
        let home = Home::default();
        if command.iter_extra_env_as_str().all(|(name, _)| name != "HOME") {
            home.variables().into_iter().for_each(|(name, path)| command.env(name, path));
        }
        if command.iter_extra_env_as_str().all(|(name, _)| name != "TERM") {
            command.env("TERM", "xterm-256color");
        }
        if command.iter_extra_env_as_str().all(|(name, _)| name != "LC_ALL") {
            command.env("LC_ALL", "C.UTF-8");
        }
        let pair = native_pty_system().openpty(size).unwrap();
        let modes_at_start = modes(&*pair.master);
        let child = pair.slave.spawn_command(command).unwrap();
        let parser = vt100::Parser::new(emulated(size.rows), emulated(size.cols), 0);
        let output = Arc::new(Mutex::new(Output { parser, bytes: Vec::new() }));
        let (mut screen, shown) = (pair.master.try_clone_reader().unwrap(), Arc::clone(&output));
        let reader = std::thread::spawn(move || {
            let (mut buffer, mut taken) = (vec![0; 1 << 16], 0);
            while let Ok(len @ 1..) = screen.read(&mut buffer) {
                let mut shown = shown.lock().unwrap();
                let Output { parser, bytes } = &mut *shown;
                bytes.extend(&buffer[..len]);
                // As on a real terminal, a frame shows only when all of it has come.
                let last = |mark: &[u8]| bytes[taken..].windows(8).rposition(|at| at == mark);
                let begun = last(b"\x1b[?2026h").filter(|at| Some(*at) > last(b"\x1b[?2026l"));
                let end = begun.map_or(bytes.len(), |at| taken + at);
                parser.process(&bytes[std::mem::replace(&mut taken, end)..end]);
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        Self { pty: pair.master, child, keyboard, output, reader, modes_at_start, _home: home }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// A left click on a cell, counted from 0.
    pub fn click(&mut self, column: usize, row: usize) {
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1));
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.output.lock().unwrap().parser.screen_mut().set_size(emulated(rows), emulated(columns));
        self.pty.resize(size(columns, rows)).unwrap();
    }

    pub fn screen(&self) -> vt100::Screen {
        self.output.lock().unwrap().parser.screen().clone()
    }

    pub fn text(&self) -> String {
        let screen = self.screen();
        let rows: Vec<_> = screen.rows(0, screen.size().1.get()).collect();
        rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
    }

    /// Every byte that the program has written.
    pub fn raw_output(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().unwrap().bytes).into()
    }

    /// Returns the first screen for which `holds`.
    #[track_caller]
    pub fn until(&self, holds: impl Fn(&str) -> bool) -> String {
        match eventually(|| Some(self.text()).filter(|text| holds(text))) {
            Some(text) => text,
            None => panic!("the screen never got there:\n{}", self.text()),
        }
    }

    /// Returns the first screen that has `text`.
    #[track_caller]
    pub fn shows(&self, text: &str) -> String {
        self.until(|screen| screen.contains(text))
    }

    /// Returns the first screen on which the map's first row is `row`, whatever stands beside it.
    #[track_caller]
    pub fn shows_row(&self, row: &str) -> String {
        self.until(|screen| first_row(screen) == row)
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        let id = nix::unistd::Pid::from_raw(self.child.process_id().unwrap() as i32);
        nix::sys::signal::kill(id, signal).unwrap();
    }

    /// Whether the screen, the cursor and the mouse are as a shell expects them.
    pub fn is_normal_screen(&self) -> bool {
        let screen = self.screen();
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        !screen.alternate_screen() && !screen.hide_cursor() && !has_mouse
    }

    /// Waits for the program to end, checks that it left the terminal as it found it, and
    /// returns its exit code and the screen.
    #[track_caller]
    pub fn finish(mut self) -> (u32, String) {
        let status = eventually(|| self.child.try_wait().unwrap());
        let status = status.unwrap_or_else(|| panic!("it never ended:\n{}", self.text()));
        eventually(|| self.reader.is_finished().then_some(())).expect("its output ends");
        assert!(self.is_normal_screen(), "{:?}", self.raw_output());
        assert_eq!(modes(&*self.pty), self.modes_at_start);
        (status.exit_code(), self.text().trim_end().into())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}

pub fn first_row(screen: &str) -> &str {
    screen.lines().nth(1).and_then(|row| row.split("  ").next()).unwrap_or_default()
}

/// The column and row of the first `symbol` under the status line.
pub fn find(screen: &str, symbol: char) -> Option<(usize, usize)> {
    let mut rows = screen.lines().enumerate().skip(1);
    rows.find_map(|(row, text)| Some((text.chars().position(|c| c == symbol)?, row)))
}

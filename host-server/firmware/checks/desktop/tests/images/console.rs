//! The emulated micro:bit's serial terminal, through a pseudo-terminal.

use crate::process::{TO_BUILD, script, turn_to_build};
use anyhow::{Context, Result, ensure};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::Write;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_ROUND: Duration = Duration::from_secs(300);

pub fn terminal() -> vt100::Parser {
    vt100::Parser::new(24.try_into().expect("rows"), 80.try_into().expect("columns"), 0)
}

struct Screen {
    terminal: vt100::Parser,
    has_ended: bool,
}

pub struct Console {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<(Mutex<Screen>, Condvar)>,
    _master: Box<dyn MasterPty + Send>,
}

impl Console {
    /// Runs `play`, until it shows the map.
    pub fn play(arguments: &[&str], for_qemu: &str) -> Result<Self> {
        Self::play_until(arguments, for_qemu, "@")
    }

    pub fn play_until(arguments: &[&str], for_qemu: &str, text: &str) -> Result<Self> {
        let _turn = turn_to_build();
        let pty = native_pty_system().openpty(PtySize::default())?;
        let mut command = CommandBuilder::new(script("play").get_program());
        command.args(arguments);
        command.env("NUGGETS_QEMU", for_qemu);
        let child = pty.slave.spawn_command(command)?;
        // Or else the output wouldn't end when `play` does.
        drop(pty.slave);

        let screen = Screen { terminal: terminal(), has_ended: false };
        let screen = Arc::new((Mutex::new(screen), Condvar::new()));
        let (shared, mut output) = (Arc::clone(&screen), pty.master.try_clone_reader()?);
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(len @ 1..) = output.read(&mut bytes) {
                shared.0.lock().unwrap().terminal.process(&bytes[..len]);
                shared.1.notify_all();
            }
            shared.0.lock().unwrap().has_ended = true;
            shared.1.notify_all();
        });
        let console =
            Self { child, keyboard: pty.master.take_writer()?, screen, _master: pty.master };
        ensure!(console.shows(text, TO_BUILD), "{text:?} isn't on:\n{}", console.text());
        Ok(console)
    }

    pub fn text(&self) -> String {
        self.screen.0.lock().unwrap().terminal.screen().contents()
    }

    /// As if the terminal were closed and opened again.
    pub fn wipe(&self) {
        self.screen.0.lock().unwrap().terminal = terminal();
    }

    fn shows(&self, text: &str, within: Duration) -> bool {
        let has_it = |screen: &Screen| screen.terminal.screen().contents().contains(text);
        let may_come = |screen: &mut Screen| !has_it(screen) && !screen.has_ended;
        let screen = self.screen.0.lock().unwrap();
        has_it(&self.screen.1.wait_timeout_while(screen, within, may_come).unwrap().0)
    }

    /// Types, and waits for `text` to be on the screen.
    pub fn press(&mut self, keys: impl AsRef<[u8]>, text: &str) -> Result<()> {
        self.keyboard.write_all(keys.as_ref())?;
        ensure!(self.shows(text, PATIENCE), "{text:?} isn't on:\n{}", self.text());
        Ok(())
    }

    /// Presses Ctrl-C, and returns whether `play` then ends well.
    pub fn switch_off(&mut self) -> Result<bool> {
        self.keyboard.write_all(b"\x03")?;
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(status) = self.child.try_wait()? {
                return Ok(status.success());
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(false)
    }

    /// Explores and fetches gold. Returns the summary's purses and names.
    pub fn play_to_the_end(&mut self) -> Result<Vec<(u16, String)>> {
        let start = Instant::now();
        while !self.shows("Enter: another round", Duration::from_millis(300)) {
            ensure!(start.elapsed() < LONGEST_ROUND, "the round doesn't end:\n{}", self.text());
            self.keyboard.write_all(if self.text().contains('*') { b"g" } else { b"o" })?;
        }
        let text = self.text();
        let rows = text.strip_prefix("GAME OVER:\n").context("there is no summary")?.lines();
        let parse = |row: &str| Some((row.get(2..12)?.trim().parse().ok()?, row.get(13..)?.into()));
        Ok(rows.map_while(parse).collect())
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        let _ = self.keyboard.write_all(b"\x03");
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

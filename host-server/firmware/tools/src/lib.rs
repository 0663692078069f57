//! An emulated micro:bit, whose LEDs can be read and whose buttons can be pressed.

mod trace;

pub use trace::Picture;

use anyhow::{Context, Result, bail, ensure};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};
use trace::Display;

/// The longest wait for QEMU.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// A row is scanned every 6 ms, so this is a press of 120 ms by the board's own clock.
const SCANS_IN_A_PRESS: u64 = 20;
/// Older ones are forgotten.
const MOST_PICTURES: usize = 10_000;

/// Which buttons are down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Down {
    Neither,
    A,
    B,
    Both,
}

#[derive(Default)]
struct Seen {
    display: Display,
    /// Each differs from the one before.
    pictures: std::collections::VecDeque<Picture>,
}

/// It is switched off when it is dropped.
pub struct Microbit {
    qemu: Child,
    /// The UART, on whichever pins it is.
    pub serial: UnixStream,
    /// QEMU's `qtest` protocol, which can drive a pin.
    pins: BufReader<UnixStream>,
    seen: Arc<(Mutex<Seen>, Condvar)>,
    /// In scans.
    release_at: Option<u64>,
}

impl Microbit {
    /// Boots an ELF or `.hex` file, with these buttons held until the LEDs have lit.
    pub fn switch_on(image: &Path, held: Down, qemu_arguments: &[String]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        // QEMU would take a comma in the image's path for the end of it.
        std::fs::copy(image, folder.path().join("image"))
            .with_context(|| image.display().to_string())?;
        let mut command = Command::new("qemu-system-arm");
        command.args(["-machine", "microbit", "-accel", "tcg", "-display", "none", "-S"]);
        command.args(["-device", "loader,file=image", "-qtest-log", "none"]);
        command.args(["-trace", "nrf51_gpio_write", "-trace", "nrf51_timer_write"]);
        let mut listen = |option: &str| {
            command.args([format!("-{option}"), format!("unix:{option}")]);
            UnixListener::bind(folder.path().join(option))
        };
        let listeners = [listen("serial")?, listen("qtest")?, listen("monitor")?];
        command.args(qemu_arguments).current_dir(&folder).stdin(Stdio::null());
        let mut qemu =
            command.stderr(Stdio::piped()).spawn().context("can't run qemu-system-arm")?;

        let [serial, pins, monitor] = listeners.map(|listener| accept(&listener, &mut qemu));
        let log = BufReader::new(qemu.stderr.take().context("QEMU has no log")?);
        let (pins, seen) = (BufReader::new(pins?), Arc::default());
        let mut board =
            Self { qemu, serial: serial?, pins, seen: Arc::clone(&seen), release_at: None };
        std::thread::spawn(move || watch(log, &seen));

        board.pins.get_ref().set_read_timeout(Some(PATIENCE))?;
        board.hold(held)?;
        let mut monitor = monitor?;
        monitor.write_all(b"cont\n")?;
        board.wait_for_scans(SCANS_IN_A_PRESS)?;
        board.hold(Down::Neither)?;
        board.wait_for_scans(SCANS_IN_A_PRESS)?;
        Ok(board)
    }

    /// Presses, lets go, and returns when the board has had time to notice both.
    pub fn press(&mut self, down: Down) -> Result<()> {
        for down in [down, Down::Neither] {
            self.hold(down)?;
            self.wait_for_scans(SCANS_IN_A_PRESS)?;
        }
        Ok(())
    }

    /// Presses, without waiting. [`Self::tend_press`] lets go.
    pub fn start_press(&mut self, down: Down) -> Result<()> {
        self.release_at = Some(self.seen.0.lock().unwrap().display.scans + SCANS_IN_A_PRESS / 4);
        self.hold(down)
    }

    /// Lets go of a press that has lasted long enough.
    pub fn tend_press(&mut self) -> Result<()> {
        let scans = self.seen.0.lock().unwrap().display.scans;
        match self.release_at.take_if(|at| *at <= scans) {
            Some(_) => self.hold(Down::Neither),
            None => Ok(()),
        }
    }

    /// What the LEDs show now.
    pub fn picture(&self) -> Picture {
        self.seen.0.lock().unwrap().display.picture()
    }

    /// Every picture since the last call, in order. It waits for one, but not for longer than a
    /// tenth of a second.
    pub fn take_pictures(&self) -> Vec<Picture> {
        let (seen, wait) = (self.seen.0.lock().unwrap(), Duration::from_millis(100));
        let waited = self.seen.1.wait_timeout_while(seen, wait, |seen| seen.pictures.is_empty());
        waited.unwrap().0.pictures.drain(..).collect()
    }

    fn hold(&mut self, down: Down) -> Result<()> {
        const PIN_A: u8 = 17;
        const PIN_B: u8 = 26;
        let set = |pin, button| {
            let level = u8::from(down != button && down != Down::Both);
            format!("set_irq_in /machine/nrf51 unnamed-gpio-in {pin} {level}\n")
        };
        self.pins.get_ref().write_all((set(PIN_A, Down::A) + &set(PIN_B, Down::B)).as_bytes())?;
        for _ in 0..2 {
            let mut answer = String::new();
            self.pins.read_line(&mut answer).context("QEMU doesn't answer")?;
            ensure!(answer.starts_with("OK"), "QEMU can't press a button: {answer}");
        }
        Ok(())
    }

    fn wait_for_scans(&self, count: u64) -> Result<()> {
        let seen = self.seen.0.lock().unwrap();
        let goal = seen.display.scans + count;
        let waited =
            self.seen.1.wait_timeout_while(seen, PATIENCE, |seen| seen.display.scans < goal);
        ensure!(!waited.unwrap().1.timed_out(), "the board doesn't drive its LEDs");
        Ok(())
    }
}

impl Drop for Microbit {
    fn drop(&mut self) {
        let _ = self.qemu.kill().and_then(|()| self.qemu.wait());
    }
}

fn accept(listener: &UnixListener, qemu: &mut Child) -> Result<UnixStream> {
    let start = Instant::now();
    listener.set_nonblocking(true)?;
    while start.elapsed() < PATIENCE && qemu.try_wait()?.is_none() {
        if let Ok((stream, _)) = listener.accept() {
            stream.set_nonblocking(false)?;
            return Ok(stream);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    qemu.kill()?;
    let said = qemu.stderr.as_mut().map(std::io::read_to_string).transpose()?;
    bail!("QEMU didn't start: {}", said.unwrap_or_default())
}

fn watch(log: impl BufRead, seen: &(Mutex<Seen>, Condvar)) {
    for line in log.lines().map_while(Result::ok) {
        let Seen { display, pictures } = &mut *seen.0.lock().unwrap();
        let (scans, picture) = (display.scans, display.picture());
        display.read(&line);
        if display.picture() != picture {
            if pictures.len() == MOST_PICTURES {
                pictures.pop_front();
            }
            pictures.push_back(display.picture());
        }
        if display.scans != scans {
            seen.1.notify_all();
        }
    }
}

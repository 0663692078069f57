//! A server's process, and what it has cost.

use anyhow::{Context, Result};
use std::io::{BufRead, BufReader, Read};
use std::net::{Ipv4Addr, SocketAddr};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// IPv4's and UDP's. Fragments would only add to the classic protocol's.
const HEADER_BYTES: usize = 28;

/// Times are in microseconds, and all but memory is per key.
pub(crate) struct Figures {
    pub(crate) name: String,
    pub(crate) cpu: f64,
    pub(crate) median: f64,
    /// The 99th percentile.
    pub(crate) slow: f64,
    pub(crate) bytes: f64,
    pub(crate) bytes_on_wire: f64,
    pub(crate) peak_kib: String,
    spells: Vec<f64>,
}

impl Figures {
    /// Spell against spell, as the machine's speed drifts.
    pub(crate) fn cpu_ratio(&self, other: &Self) -> f64 {
        median(self.spells.iter().zip(&other.spells).map(|(own, other)| own / other).collect())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[derive(Default)]
pub(crate) struct Meter {
    pub(crate) keys: usize,
    pub(crate) latencies: Vec<Duration>,
    bytes: usize,
    datagrams: usize,
    /// CPU per key in each spell.
    spells: Vec<f64>,
    spell_began: (Duration, usize),
}

impl Meter {
    pub(crate) fn count(&mut self, len: usize) {
        self.bytes += len;
        self.datagrams += 1;
    }
}

/// Dropping it kills it.
pub(crate) struct Subject {
    name: String,
    child: Child,
    pub(crate) address: SocketAddr,
    pub(crate) meter: Meter,
}

impl Subject {
    pub(crate) fn start(name: &str, command: &[&str]) -> Result<Self> {
        // Servers differ in which stream has the port, and some log every message.
        let (output, writer) = std::io::pipe()?;
        let mut process = Command::new(command[0]);
        process
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let child = process.spawn().with_context(|| format!("can't run {}", command[0]))?;
        drop(process);
        let (address, meter) = ((Ipv4Addr::LOCALHOST, 0).into(), Meter::default());
        let mut subject = Self { name: name.into(), child, address, meter };

        let (found, port) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            let port = output.by_ref().lines().map_while(Result::ok).find_map(|line| {
                let after = line.to_lowercase().split_once("port")?.1.to_owned();
                after.split(|c: char| !c.is_ascii_digit()).find_map(|word| word.parse().ok())
            });
            let _ = found.send(port);
            std::io::copy(&mut output, &mut std::io::sink())
        });
        let port = port.recv_timeout(Duration::from_secs(10)).ok().flatten();
        let hint = "if it doesn't flush its output, put `stdbuf -oL` before it";
        subject.address.set_port(port.with_context(|| format!("{name} printed no port; {hint}"))?);
        Ok(subject)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Zero where the system doesn't tell one process of another's.
    fn cpu_time(&self) -> Duration {
        #[cfg(target_os = "linux")]
        {
            let id = nix::unistd::Pid::from_raw(self.child.id() as i32);
            let time = nix::time::clock_getcpuclockid(id).and_then(nix::time::clock_gettime);
            time.map_or(Duration::ZERO, Duration::from)
        }
        #[cfg(not(target_os = "linux"))]
        Duration::ZERO
    }

    pub(crate) fn begin_spell(&mut self) {
        self.meter.spell_began = (self.cpu_time(), self.meter.keys);
    }

    pub(crate) fn end_spell(&mut self) {
        let (cpu_before, keys_before) = self.meter.spell_began;
        let micros = (self.cpu_time() - cpu_before).as_secs_f64() * 1e6;
        self.meter.spells.push(micros / (self.meter.keys - keys_before) as f64);
    }

    pub(crate) fn figures(mut self) -> Figures {
        let Meter { keys, bytes, datagrams, latencies, spells, .. } = &mut self.meter;
        latencies.sort();
        let percentile = |percent: usize| {
            latencies.get(latencies.len() * percent / 100).map_or(0.0, |t| t.as_secs_f64() * 1e6)
        };
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()));
        let status = status.unwrap_or_default();
        let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
        Figures {
            name: self.name.clone(),
            cpu: median(spells.clone()),
            spells: spells.clone(),
            median: percentile(50),
            slow: percentile(99),
            bytes: *bytes as f64 / *keys as f64,
            bytes_on_wire: (*bytes + *datagrams * HEADER_BYTES) as f64 / *keys as f64,
            peak_kib: peak.unwrap_or("?").into(),
        }
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

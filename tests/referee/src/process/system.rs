//! What Linux's /proc tells of a program and all that it has started. Elsewhere it tells nothing.

use rustix::process::{Pid, Signal, WaitOptions};
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

pub(crate) fn is_readable() -> bool {
    Path::new("/proc/net/udp").exists()
}

struct Stat {
    state: char,
    parent: i32,
    session: i32,
    ticks: u64,
}

fn stat(folder: impl AsRef<Path>) -> Option<Stat> {
    let text = fs::read(folder.as_ref().join("stat")).ok()?;
    // The name comes before, in brackets, and may hold anything.
    let after_name = std::str::from_utf8(text.rsplit(|byte| *byte == b')').next()?).ok()?;
    let fields: Vec<_> = after_name.split_whitespace().collect();
    Some(Stat {
        state: fields.first()?.chars().next()?,
        parent: fields.get(1)?.parse().ok()?,
        session: fields.get(3)?.parse().ok()?,
        ticks: fields.get(11..15)?.iter().filter_map(|ticks| ticks.parse::<u64>().ok()).sum(),
    })
}

fn entries(folder: String) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

pub(super) fn all_ids() -> HashSet<i32> {
    entries("/proc".into()).filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn kill(id: i32) {
    if let Some(id) = Pid::from_raw(id) {
        let _ = rustix::process::kill_process(id, Signal::KILL);
    }
}

/// From now on, a process whose parent dies becomes ours, and so can't slip away.
pub(crate) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Kills every child that is left, and their children as they become ours.
pub(crate) fn kill_orphans() {
    let is_ours = |stat: Stat| stat.parent == std::process::id() as i32;
    loop {
        let mut orphans = all_ids();
        orphans.retain(|id| stat(format!("/proc/{id}")).is_some_and(is_ours));
        if orphans.is_empty() {
            return;
        }
        for id in orphans {
            kill(id);
            let _ = rustix::process::waitpid(Pid::from_raw(id), WaitOptions::empty());
        }
    }
}

/// A UDP socket.
pub(crate) struct Socket {
    pub(crate) port: u16,
    pub(crate) is_connected: bool,
    pub(crate) has_unread: bool,
}

/// Those of `inodes` that are in the kernel's table of UDP sockets.
///
/// The table is read a page at a time, and skips a line when another process closes a socket in
/// between. So a socket is taken to be of another kind only when several readings lack it.
fn udp_sockets(mut inodes: Vec<String>, mut read_table: impl FnMut() -> String) -> Vec<Socket> {
    const READINGS: usize = 5;
    let mut sockets = Vec::new();
    for _ in 0..READINGS {
        if inodes.is_empty() {
            break;
        }
        for (inode, socket) in read_table().lines().filter_map(parse_socket) {
            if inodes.iter().any(|wanted| wanted == inode) {
                inodes.retain(|wanted| wanted != inode);
                sockets.push(socket);
            }
        }
    }
    sockets
}

/// With its inode.
fn parse_socket(line: &str) -> Option<(&str, Socket)> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let inode = fields.get(9)?;
    let hex = |index: usize| u32::from_str_radix(fields[index].split_once(':')?.1, 16).ok();
    let port = hex(1)? as u16;
    Some((inode, Socket { port, is_connected: hex(2)? != 0, has_unread: hex(4)? != 0 }))
}

/// The leader of a session, and its descendants.
pub(super) struct Family {
    leader: i32,
    members: HashSet<i32>,
    /// Looked at once already, so that a busy machine's processes aren't read again and again.
    met: HashSet<i32>,
}

impl Family {
    /// `elders` were there before the leader.
    pub(super) fn new(leader: i32, elders: HashSet<i32>) -> Self {
        Self { leader, members: HashSet::from([leader]), met: elders }
    }

    fn refresh(&mut self) {
        let all = all_ids();
        let mut newcomers: Vec<_> = all.difference(&self.met).copied().collect();
        newcomers.sort_unstable();
        self.members.retain(|id| all.contains(id));
        for id in newcomers {
            let is_kin = |s: Stat| s.session == self.leader || self.members.contains(&s.parent);
            if stat(format!("/proc/{id}")).is_some_and(is_kin) {
                self.members.insert(id);
            }
        }
        self.met = all;
    }

    /// Whether any thread runs or could run, and the CPU time used so far.
    pub(super) fn activity(&mut self) -> (bool, Duration) {
        self.refresh();
        let mut threads = self.members.iter().flat_map(|id| entries(format!("/proc/{id}/task")));
        let is_busy = |stat: Stat| !matches!(stat.state, 'S' | 'Z' | 'X' | 'I');
        let is_busy = threads.any(|thread| stat(thread.path()).is_some_and(is_busy));
        let stats = self.members.iter().filter_map(|id| stat(format!("/proc/{id}")));
        let ticks: u64 = stats.map(|stat| stat.ticks).sum();
        (is_busy, Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()))
    }

    pub(super) fn sockets(&mut self) -> Vec<Socket> {
        self.refresh();
        let files = self.members.iter().flat_map(|id| entries(format!("/proc/{id}/fd")));
        let inode = |file: fs::DirEntry| {
            let target = fs::read_link(file.path()).ok()?;
            Some(target.to_str()?.strip_prefix("socket:[")?.strip_suffix(']')?.to_owned())
        };
        let inodes: Vec<_> = files.filter_map(inode).collect();
        udp_sockets(inodes, || {
            let read = |name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default();
            read("udp") + &read("udp6")
        })
    }

    pub(super) fn kill(&mut self) {
        self.refresh();
        self.members.iter().copied().for_each(kill);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_socket_that_one_reading_skips_is_found_by_the_next() {
        let line = |inode| format!("7: 0100007F:9C40 00000000:0000 07 0:300 00:0 0 0 0 {inode}\n");
        let mut readings = [line(11), line(11) + &line(22)].into_iter();
        let inodes = vec!["22".into(), "33".into()];
        let found = super::udp_sockets(inodes, || readings.next().unwrap_or_default());
        assert!(matches!(&found[..], [only] if only.port == 40_000 && only.has_unread));
    }
}

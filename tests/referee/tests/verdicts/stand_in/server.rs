//! The stand-in server's messages.

use super::world::{Player, World};
use super::{block_for_ever, has, usage};
use std::collections::HashMap;
use std::net::{SocketAddr, UdpSocket};
use std::process::{self, Command, exit};
use std::thread::sleep;
use std::time::Duration;

struct Server {
    socket: UdpSocket,
    world: World,
    spectator: Option<SocketAddr>,
    /// The picture that each client was last sent.
    pictures: HashMap<SocketAddr, String>,
    /// Whose message is being handled.
    sender: Option<SocketAddr>,
    is_sprinting: bool,
}

pub(super) fn run(arguments: &[String]) {
    let arguments = match arguments {
        [option, seed, path] if has("seed-option") && option == "--seed" => {
            &[path.clone(), seed.clone()]
        }
        [_, _, ..] if has("seed-option") => usage("server [--seed SEED] MAP"),
        _ => arguments,
    };
    let (path, seed) = match arguments {
        [path] => (path, Some(process::id().into())),
        [path, _] if has("ignores-seed") => {
            (path, arguments[1].parse::<u64>().ok().map(|_| process::id().into()))
        }
        [path, seed] => (path, seed.parse().ok()),
        _ => usage("server MAP [SEED]"),
    };
    let (Ok(map), Some(seed)) = (std::fs::read_to_string(path), seed) else {
        usage("server MAP [SEED]")
    };
    if has("crash-at-start") {
        process::abort();
    }
    if has("spawns-daemon") {
        // Out of the session where `setsid` exists, and deaf to the hang-up either way.
        let script = "trap '' HUP TERM; $(command -v setsid) sleep 600 & echo $! $PPID >> pids";
        Command::new("sh").args(["-c", script]).status().unwrap();
    }
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = socket.local_addr().unwrap().port();
    if has("no-announcement") {
    } else if has("odd-announcement") {
        eprint!("pid 4242, port 7777 was taken, using <{port}>")
    } else {
        println!("serverPort={port}")
    }
    let mut server = Server {
        socket,
        world: World::new(&map, seed),
        spectator: None,
        pictures: HashMap::new(),
        sender: None,
        is_sprinting: false,
    };
    let mut buffer = [0; 1 << 16];
    server.socket.set_nonblocking(has("never-sleeps")).unwrap();
    loop {
        let Ok((len, from)) = server.socket.recv_from(&mut buffer) else { continue };
        server.handle(from, &String::from_utf8_lossy(&buffer[..len]));
    }
}

impl Server {
    fn send(&self, to: SocketAddr, message: &str) {
        let is_short = ["OK", "GRID", "GOLD"].iter().any(|word| message.starts_with(word));
        let ending = if has("newlines") && is_short { "\n" } else { "" };
        for _ in 0..if has("says-twice") { 2 } else { 1 } {
            self.socket.send_to(format!("{message}{ending}").as_bytes(), to).unwrap();
        }
        if has("own-messages") {
            self.socket.send_to(b"MOTD have fun", to).unwrap();
        }
    }

    fn clients(&self) -> Vec<(SocketAddr, Option<usize>)> {
        let players = self.world.players.iter().enumerate();
        let players = players.filter_map(|(index, player)| Some((player.address?, Some(index))));
        players.chain(self.spectator.map(|address| (address, None))).collect()
    }

    fn send_gold(&self, to: SocketAddr, player: Option<usize>, taken: u32) {
        let purse = player
            .map_or(-i64::from(has("spectator-purse")), |p| self.world.players[p].purse.into());
        self.send(to, &format!("GOLD {taken} {purse} {}", self.world.piles.values().sum::<u32>()));
    }

    fn send_display(&mut self, to: SocketAddr, player: Option<usize>) {
        let is_bystander = player.is_some() && self.sender != Some(to);
        if !(has("stale-displays") && is_bystander) {
            self.pictures.insert(to, self.world.picture(player));
        }
        let mut picture = self.pictures[&to].clone();
        if has("junk-bytes") {
            let with_junk = |c| if c == '\n' { "\n".into() } else { format!("{c}U") };
            picture = picture.chars().map(with_junk).collect();
        }
        if has("no-final-newline") {
            picture.pop();
        }
        let blank_line = if has("blank-line") { "\n" } else { "" };
        self.send(to, &format!("DISPLAY\n{blank_line}{picture}"));
    }

    fn send_displays(&mut self) {
        self.clients().into_iter().for_each(|(to, player)| self.send_display(to, player));
    }

    fn welcome(&mut self, to: SocketAddr, player: Option<usize>) {
        let (rows, columns) = (self.world.rows.len(), self.world.rows[0].len());
        self.send(to, &format!("GRID {rows} {}", columns + usize::from(has("grid-too-large"))));
        if !has("late-gold") {
            self.send_gold(to, player, 0);
        }
        self.send_display(to, player);
    }

    fn handle(&mut self, from: SocketAddr, message: &str) {
        if has("slow") {
            sleep(Duration::from_millis(if message.starts_with("PLAY") { 700 } else { 5 }));
        }
        self.sender = Some(from);
        let sender = self.clients().into_iter().find(|(address, _)| *address == from);
        match (message.split_once(' '), sender) {
            _ if has("mute") => {}
            _ if has("hang-on-play") && message.starts_with("PLAY") => block_for_ever(),
            _ if has("hang-on-empty") && message.is_empty() => block_for_ever(),
            _ if has("spin-on-empty") && message.is_empty() => loop {
                std::hint::spin_loop();
            },
            _ if has("exit-on-empty") && message.is_empty() => exit(3),
            _ if message == "SPECTATE" || has("loose-words") && message.starts_with("SPECTATE") => {
                self.watch(from)
            }
            (Some(("PLAY", name)), _) => self.join(from, name),
            (Some(("KEY", _)), None) if has("crash-on-stranger") => process::abort(),
            (Some(("KEY", "Q")), Some((_, player))) if !has("no-quit") => self.leave(from, player),
            (Some(("KEY", key)), Some((_, Some(player)))) if key.len() == 1 => {
                self.press(player, key)
            }
            (_, None) if has("anything-joins") => self.join(from, "Anon"),
            _ if has("no-errors") => {}
            _ => self.send(from, "ERROR what?"),
        }
    }

    fn join(&mut self, from: SocketAddr, name: &str) {
        let is_late = has("takes-late-blank-name") && !self.world.players.is_empty();
        if name.trim().is_empty() && !has("takes-blank-name") && !is_late {
            let dash = if has("refusal-with-colon") { ":" } else { " -" };
            return self.send(from, &format!("QUIT Sorry{dash} you must provide player's name."));
        } else if self.world.players.len() == if has("seats-25") { 25 } else { 26 } {
            if has("grid-before-refusal") {
                self.send(from, "GRID 14 23");
            }
            return self.send(from, "QUIT Game is full: no more players can join.");
        }
        let clean =
            |c: char| if c.is_control() && c != '\t' && !has("raw-names") { '_' } else { c };
        let name = name.chars().take(if has("short-names") { 15 } else { 50 }).map(clean).collect();
        let (index, at) = (self.world.players.len(), self.world.free_spot());
        let others = self.clients();
        self.world.players.push(Player {
            address: Some(from),
            name,
            at,
            purse: 0,
            known: [].into(),
            is_on_pile: false,
        });
        let ok = format!("OK {}", char::from(b'A' + index as u8));
        if has("ok-last") {
            self.welcome(from, Some(index));
            self.send(from, &ok);
        } else {
            self.send(from, &ok);
            self.welcome(from, Some(index));
        }
        for (to, player) in others.into_iter().filter(|_| !has("no-join-update")) {
            self.send_display(to, player);
        }
    }

    fn watch(&mut self, from: SocketAddr) {
        if has("sanitized") {
            eprintln!("==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x60");
            eprintln!("    #0 0x55 in add_spectator game.c:12\nSUMMARY: AddressSanitizer");
            (0..9000).for_each(|line| eprintln!("  line {line} of the legend"));
            exit(1);
        }
        if has("crash-on-spectate") {
            (0..20_000).for_each(|line| println!("a flood of output, line {line}"));
            eprintln!("\x1b[2J\x1b]0;owned\x07last words");
            process::abort();
        }
        if let Some(old) = self.spectator.replace(from)
            && !has("drops-old-spectator")
        {
            self.send(old, "QUIT You have been replaced by a new spectator.");
        }
        self.welcome(from, None);
    }

    fn leave(&mut self, from: SocketAddr, player: Option<usize>) {
        let Some(player) = player else {
            self.spectator = None;
            return self.send(from, "QUIT Thanks for watching!");
        };
        self.send(from, if has("own-goodbye") { "QUIT Bye!" } else { "QUIT Thanks for playing!" });
        self.world.players[player].address = None;
        if !has("no-quit-update") {
            self.send_displays();
        }
        if has("ends-when-empty") && self.world.players.iter().all(|p| p.address.is_none()) {
            self.end();
        }
    }

    fn press(&mut self, player: usize, key: &str) {
        let keys = if has("crossed-diagonals") { "ykuh lnjb" } else { "ykuh lbjn" };
        let Some(index) = keys.find(&key.to_lowercase()).filter(|_| key != " ") else { return };
        let is_sprint = key != key.to_lowercase() && !has("no-sprint");
        if has("refuses-sprints") && key != key.to_lowercase() {
            return self.send(self.sender.unwrap(), "NO unrecognized keystroke");
        }
        self.is_sprinting = is_sprint;
        let mut has_moved = false;
        while (is_sprint || !has_moved)
            && self.step(player, (index as i32 / 3 - 1, index as i32 % 3 - 1))
        {
            has_moved = true;
            if has("eager-displays") {
                self.send_displays();
            }
        }
        if has("slow-sprints") && is_sprint {
            sleep(Duration::from_secs(2));
        }
        if has_moved || has("eager-displays") {
            self.send_displays();
        }
    }

    fn step(&mut self, player: usize, (down, right): (i32, i32)) -> bool {
        let world = &mut self.world;
        let from = world.players[player].at;
        let to = (from.0 + down, from.1 + right);
        let is_open =
            b".#".contains(&world.tile(to)) || has("through-walls") && world.tile(to) == b'|';
        if !is_open || has("no-swap") && world.player_at(to).is_some() {
            return false;
        }
        let other = world.player_at(to);
        world.players[player].at = to;
        if let Some(other) = other.filter(|_| !has("shares-spots")) {
            world.players[other].at = from;
            world.look(other);
        }
        if !has("blind-sprint") {
            world.look(player);
        }
        let taken = world.piles.remove(&to).unwrap_or(0);
        world.players[player].purse =
            taken + if has("purse-resets") && taken > 0 { 0 } else { world.players[player].purse };
        world.players[player].is_on_pile = taken > 0;
        if world.piles.is_empty() && has("no-last-gold") {
            self.end();
        }
        for (to, other) in self.clients().into_iter().filter(|_| taken > 0 || has("eager-gold")) {
            if other == Some(player) || !has("gold-to-mover-only") {
                self.send_gold(to, other, if other == Some(player) { taken } else { 0 });
                if has("gold-again") {
                    self.send_gold(to, other, 0);
                    self.send_gold(to, other, if other == Some(player) { taken } else { 0 });
                }
            }
        }
        if self.world.piles.is_empty() {
            self.end();
        }
        true
    }

    fn end(&self) -> ! {
        let (summary, word) =
            (self.world.summary(), if has("quit-quit") { "QUIT QUIT" } else { "QUIT" });
        let mut message = format!("{word} {summary}");
        if has("cut-summary") {
            message.truncate(1024);
        }
        self.clients().into_iter().for_each(|(to, _)| self.send(to, &message));
        if !has("no-printed-summary") {
            print!("{summary}");
        }
        if has("crash-after-last-sprint") && self.is_sprinting {
            process::abort();
        }
        if has("never-exits") { block_for_ever() } else { exit(0) }
    }
}

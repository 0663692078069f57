//! What was written and sent in each version of each format. The files may never change, and what
//! was stored must open for ever.

use crate::recordings::summary_of;
use crate::{CORRIDOR, Folder, serve};
use nuggets_core::map::{Map, Pos};
use nuggets_core::quest::{Book, Mission, Place};
use nuggets_core::server::Options;
use nuggets_core::{Client, Letter, Millis, Move, Name, Server, Setup};
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::root;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(root().join("tests/samples").join(name)).unwrap()
}

fn text_sample(name: &str) -> String {
    String::from_utf8(sample(name)).unwrap()
}

#[test]
fn a_compiled_book_opens_and_its_toml_means_the_same() {
    let stored = sample("v1-book.compiled");
    let book = Book::from_bytes(&stored).unwrap();
    assert_eq!((book.quest_count(), book.task_count()), (3, 10));
    let (quest, task) = (book.quest(1).unwrap(), book.task(5).unwrap());
    assert_eq!((quest.title, quest.reward.badge, quest.step_budget), ("Über", "Première", 30));
    assert_eq!(
        (task.title, task.place, task.mission),
        ("pile", Place::After(2), Mission::PickUp(1))
    );

    let mut map = Box::<Map>::default();
    map.load(CORRIDOR.as_bytes()).unwrap();
    let today = nuggets_map_tools::compile_quests("book", &sample("v1-book.toml"), &map).unwrap();
    assert_eq!(today, stored);
}

#[test]
fn a_compiled_book_of_version_2_opens_and_its_toml_means_the_same() {
    let stored = sample("v2-book.compiled");
    let book = Book::from_bytes(&stored).unwrap();
    let missions = [0, 1, 2, 3].map(|task| book.task(task).unwrap().mission);
    assert_eq!(missions, [Mission::Carry(20), Mission::Bank(30), Mission::Rob(2), Mission::Win]);

    let mut map = Box::<Map>::default();
    map.load(CORRIDOR.as_bytes()).unwrap();
    let today = nuggets_map_tools::compile_quests("book", &sample("v2-book.toml"), &map).unwrap();
    assert_eq!((stored[0], &today), (2, &stored));
}

/// A sync and a classic player had each moved when the server was killed. The datagram is the next
/// that the sync client sent, with the key `l`.
#[test]
fn an_unfinished_recording_resumes_with_its_secrets() {
    let (folder, mut sync, mut classic) = (Folder::new(), Peer::server(), Peer::server());
    let path = folder.file("game.nuggets", sample("v1-unfinished.nuggets"));
    // Only the ports are changed, to ones that the system has chosen.
    let secrets = text_sample("v1-unfinished.nuggets.secrets")
        .replace("port = 40782", "port = 0")
        .replace(":51369\"", &format!(":{}\"", sync.port()))
        .replace(":37384\"", &format!(":{}\"", classic.port()));
    folder.file("game.nuggets.secrets", secrets);

    let (server, _) = serve(&["--resume", &path]);
    assert_eq!([classic.receive(), classic.receive()], ["GOLD 0 0 250", "DISPLAY\n**.@*A..**\n"]);
    sync.receive();
    sync.send(sample("v1-unfinished.datagram"));
    assert_eq!(classic.next_of("DISPLAY"), "DISPLAY\n**.@*.A.**\n");
    drop(server);
    assert!(
        summary_of(&path).succeeded().stdout.ends_with("A          0 Ada\nB          0 Grace\n")
    );
}

enum Line {
    Key(Move),
    FromClient(Vec<u8>),
    FromServer(Vec<u8>),
}

fn transcript(name: &str) -> Vec<(Millis, Line)> {
    let bytes = |hex: &str| {
        (0..hex.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
            .collect()
    };
    let read = |line: &str| {
        let [time, who, what] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let line = match who {
            "key" => Line::Key(Move::from_key(what.parse().unwrap()).unwrap()),
            "client" => Line::FromClient(bytes(what)),
            _ => Line::FromServer(bytes(what)),
        };
        (time.parse().unwrap(), line)
    };
    text_sample(name).lines().filter(|line| !line.starts_with('#')).map(read).collect()
}

/// José's client, once it has been sent all that the server sent in a transcript.
fn client_after(name: &str) -> Box<Client> {
    let (mut client, mut buffer) = (Box::<Client>::default(), [0; 2048]);
    client.call_with_offer(0, Name::new("José".as_bytes()), *b"a nonce!");
    for (now, line) in transcript(name) {
        match line {
            Line::Key(key) => client.press(key).unwrap(),
            Line::FromClient(_) => while client.poll_transmit(now, &mut buffer).is_ok() {},
            Line::FromServer(datagram) => client.handle(now, &datagram),
        }
    }
    client
}

/// The summary and the answers of a server that is sent all that the client sent in a transcript.
/// Its first answer must be the transcript's.
fn served(name: &str, setup: &Setup<'_>) -> (String, Vec<Vec<u8>>) {
    let (mut server, mut buffer) = (Box::<Server<u8>>::default(), [0; 4096]);
    let mut options = Options::default();
    options.secret = Some(*b"sixteen bytes ok");
    server.start(setup, options).unwrap();

    let (mut answers, mut invite) = (Vec::new(), None);
    for (now, line) in transcript(name) {
        server.handle_timeouts(now, |_, _| {});
        match line {
            Line::FromClient(datagram) => server.handle(now, 1, &datagram, |_, _| {}),
            Line::FromServer(datagram) => invite = invite.or(Some(datagram)),
            Line::Key(_) => {}
        }
        while let Ok(transmit) = server.poll_transmit(now, &mut buffer) {
            answers.push(buffer[..transmit.len].to_vec());
        }
    }
    // The Invite's last eight bytes are now reserved.
    assert_eq!(answers[0], [&invite.unwrap()[..42], &[0; 8]].concat());
    (server.round().summary().to_string(), answers)
}

#[test]
fn both_ends_answer_sync_version_1_with_the_classic_game() {
    let mut lines = transcript("v1-sync.txt").into_iter().map(|(_, line)| line);
    let (Some(Line::FromClient(offer)), Some(Line::FromServer(invite))) =
        (lines.next(), lines.next())
    else {
        panic!("it begins with the handshake")
    };
    let (_server, port) = serve(&[]);
    assert_eq!(Peer::client(port).ask(offer), "OK A");

    let (mut client, mut buffer) = (Box::<Client>::default(), [0; Client::MAX_DATAGRAM]);
    client.call_with_offer(0, Name::new(b"Ada"), *b"a nonce!");
    client.poll_transmit(0, &mut buffer).unwrap();
    client.handle(0, &invite);
    let len = client.poll_transmit(0, &mut buffer).unwrap();
    assert_eq!(&buffer[..len], b"PLAY Ada");
}

#[test]
fn both_ends_understand_a_heist_in_version_2() {
    let client = client_after("v2-sync.txt");
    let (clock, heist) = (client.view().clock().unwrap(), client.view().heist().unwrap());
    let (jose, at) = (Letter::from_char('A').unwrap(), |column| Pos { row: 0, column });
    assert_eq!((clock.seconds_left, clock.seconds, heist.carried(jose)), (0, 11, 12));
    assert_eq!((heist.camps(), heist.rumours()), (&[at(16), at(6)][..], &[(at(11), 72)][..]));
    assert_eq!(client.explanation(), "GAME OVER:\nA         17 José\n");

    let mut setup = Setup::new(&[b'.'; 20], 2);
    setup.rules.heist = true;
    setup.rules.seconds = Some(11);
    setup.rules.gold = 30;
    assert_eq!(served("v2-sync.txt", &setup).0, client.explanation());
}

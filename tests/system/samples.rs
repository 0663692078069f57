//! What was written and sent in each version of each format. Neither the files nor what is asserted
//! of them may ever change.

use crate::recordings::summary_of;
use crate::{CORRIDOR, Folder, serve};
use nuggets_core::client::{Ending, Phase};
use nuggets_core::map::{Map, Pos};
use nuggets_core::quest::{Book, Mission, Place, Status};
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
    assert_eq!(answers.first(), invite.as_ref());
    (server.round().summary().to_string(), answers)
}

#[test]
fn the_client_understands_what_the_released_server_sent() {
    let client = client_after("v1-sync.txt");
    let view = client.view();
    assert_eq!(client.phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
    assert_eq!(client.explanation(), "GAME OVER:\nA        250 José\n");
    assert_eq!(
        view.size().positions().map(|pos| view.symbol(pos)).collect::<String>(),
        ".##########@"
    );
    assert_eq!(view.book().unwrap().as_bytes(), sample("v1-book.compiled"));
    assert_eq!((view.progress().experience(), view.progress().status(1)), (105, Status::Completed));
    assert!(view.achievements(Letter::from_char('A').unwrap()).has_task(1));
}

#[test]
fn the_server_understands_what_the_released_client_sent_and_answers_in_version_1() {
    let mut setup = Setup::new(CORRIDOR.as_bytes(), 2);
    setup.book = Some(Book::from_bytes(sample("v1-book.compiled").leak()).unwrap());
    let (summary, answers) = served("v1-sync.txt", &setup);
    assert_eq!(summary, "GAME OVER:\nA        250 José\n");
    assert!(answers.iter().all(|answer| (0x90..=0x94).contains(&answer[0])), "{answers:?}");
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
    (setup.rules.heist, setup.rules.seconds, setup.rules.gold) = (true, Some(11), 30);
    assert_eq!(served("v2-sync.txt", &setup).0, client.explanation());
}

//! What the release wrote and sent, in version 1 of each format. Neither the files nor what is
//! asserted of them may ever change.

use crate::recordings::summary_of;
use crate::{CORRIDOR, Folder, serve};
use nuggets_core::client::{Ending, Phase};
use nuggets_core::map::Map;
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
    let today = nuggets_server::compile_quests("book", &sample("v1-book.toml"), &map).unwrap();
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

fn transcript() -> Vec<(Millis, Line)> {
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
    text_sample("v1-sync.txt").lines().filter(|line| !line.starts_with('#')).map(read).collect()
}

#[test]
fn the_client_understands_what_the_released_server_sent() {
    let (mut client, mut buffer) = (Box::<Client>::default(), [0; 2048]);
    client.call_with_offer(0, Name::new("José".as_bytes()), *b"a nonce!");
    for (now, line) in transcript() {
        match line {
            Line::Key(key) => client.press(key).unwrap(),
            Line::FromClient(_) => while client.poll_transmit(now, &mut buffer).is_ok() {},
            Line::FromServer(datagram) => client.handle(now, &datagram),
        }
    }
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
    let (mut server, mut buffer) = (Box::<Server<u8>>::default(), [0; 4096]);
    let (mut setup, mut options) = (Setup::new(CORRIDOR.as_bytes(), 2), Options::default());
    setup.book = Some(Book::from_bytes(sample("v1-book.compiled").leak()).unwrap());
    options.secret = Some(*b"sixteen bytes ok");
    server.start(&setup, options).unwrap();

    let (mut answers, mut invite) = (Vec::new(), None);
    for (now, line) in transcript() {
        match line {
            Line::FromClient(datagram) => server.handle(now, 1, &datagram, |_, _| {}),
            Line::FromServer(datagram) => invite = invite.or(Some(datagram)),
            Line::Key(_) => {}
        }
        while let Ok(transmit) = server.poll_transmit(now, &mut buffer) {
            answers.push(buffer[..transmit.len].to_vec());
        }
    }
    assert_eq!(server.round().summary().to_string(), "GAME OVER:\nA        250 José\n");
    assert_eq!(answers.first(), invite.as_ref());
    assert!(answers.iter().all(|answer| (0x90..=0x94).contains(&answer[0])), "{answers:?}");
}

use super::{Interrupted, Recorder, Secrets};
use crate::net::Peer;
use crate::{GameArgs, Settings};
use nuggets_core::{Client, Name, Table};
use nuggets_session::{Channel, Credential, Gate, Incoming, Via};
use std::path::Path;

/// For each player of what a crash at this moment would resume, whether they have an identity.
fn identified_after_a_crash(path: &Path) -> Vec<bool> {
    let copy = path.with_file_name("copy");
    std::fs::copy(path, &copy).unwrap();
    std::fs::copy(Secrets::path(path), Secrets::path(&copy)).unwrap();
    let mut table = Box::<Table<Via<Peer>>>::default();
    Interrupted::open(&copy).unwrap().restore(&mut table, &mut Settings::default()).unwrap();
    table.results().map(|placing| placing.identity.is_some()).collect()
}

#[test]
fn a_crash_in_the_middle_of_a_join_makes_nobody_a_guest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game");
    let (mut table, mut settings) = (Box::<Table<Via<Peer>>>::default(), Settings::default());
    settings.options.secret = Some([1; 16]);
    let game = GameArgs::default().load(&["closet"], 1).unwrap().game(0);
    table.open(settings.plan);
    table.start(0, &game.setup(), settings.options).unwrap();
    let secrets = Secrets::new(&settings);
    let mut recorder = Recorder::create(&path, 0, &game, table.round(), secrets, u64::MAX).unwrap();
    recorder.commit(&table).unwrap();

    let (mut client, mut buffer): (Box<Client>, _) = (Box::default(), [0; 2048]);
    client.call_with_offer(0, Name::new(b"Ada"), [2; 8]);
    let mut channel = Channel::new(Credential::kept([3; 16]), None, [4; 8]);
    let mut gate = Gate::new(&[1; 16], None, [5; 16]);
    let from = Peer::new(([127, 0, 0, 1], 2).into(), None);
    while let Ok(len) = channel.poll_transmit(0, &mut client, &mut buffer) {
        let Incoming { reply, message } = gate.receive(0, from, &buffer[..len], [].into_iter());
        reply.iter().for_each(|reply| channel.handle(0, &mut client, reply));
        let Some((from, message)) = message else { continue };
        table.handle(0, from, &message, |server, event| {
            recorder.observe(0, server.round(), event);
            assert!(!identified_after_a_crash(&path).contains(&false), "after {event:?}");
        });
        recorder.commit(&table).unwrap();
        while let Ok(transmit) = table.poll_transmit(0, &mut buffer) {
            let len = gate.wrap(transmit.to, &mut buffer, transmit.len).unwrap();
            channel.handle(0, &mut client, &buffer[..len]);
        }
    }
    assert_eq!(identified_after_a_crash(&path), [true]);
}

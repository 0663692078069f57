use super::{Interrupted, Recorder, Secrets};
use crate::net::Peer;
use nuggets_core::server::Options;
use nuggets_core::table::Plan;
use nuggets_core::{Client, Name, Setup, Table};
use std::path::Path;

/// For each player of what a crash at this moment would resume, whether they have an identity.
fn identified_after_a_crash(path: &Path) -> Vec<bool> {
    let copy = path.with_file_name("copy");
    std::fs::copy(path, &copy).unwrap();
    std::fs::copy(Secrets::path(path), Secrets::path(&copy)).unwrap();
    let mut table = Box::<Table<Peer>>::default();
    Interrupted::restore(&copy, &mut table, |_| Ok(Plan::default())).unwrap();
    table.results().map(|placing| placing.identity.is_some()).collect()
}

#[test]
fn a_crash_in_the_middle_of_a_join_makes_nobody_a_guest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game");
    let (mut table, mut options) = (Box::<Table<Peer>>::default(), Options::default());
    options.secret = Some([1; 16]);
    table.open(Plan::default());
    table.start(0, &Setup::new(&[b'.'; 60], 1), options).unwrap();
    let secrets = Secrets::new((None, 1), options, Plan::default(), "row");
    let mut recorder = Recorder::create(&path, 0, 1, table.round(), secrets, u64::MAX).unwrap();

    let (mut client, mut buffer): (Box<Client>, _) = (Box::default(), [0; 2048]);
    client.call_with_offer(0, Name::new(b"Ada"), [2; 8]);
    client.show_credential([3; 16]);
    let from = Peer { remote: ([127, 0, 0, 1], 2).into(), local: None };
    while let Ok(len) = client.poll_transmit(0, &mut buffer) {
        table.handle(0, from, &buffer[..len], |server, event| {
            recorder.observe(0, server, event).unwrap();
            assert!(!identified_after_a_crash(&path).contains(&false), "after {event:?}");
        });
        recorder.settle(&table).unwrap();
        while let Ok(transmit) = table.poll_transmit(0, &mut buffer) {
            client.handle(0, &buffer[..transmit.len]);
        }
    }
    assert_eq!(identified_after_a_crash(&path), [true]);
}

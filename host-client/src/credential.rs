//! The secret that gets a player their seat back, kept in the user's state folder.

use etcetera::BaseStrategy;
use nuggets_core::Name;
use nuggets_desktop::private;
use nuggets_desktop::random::random_bytes;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// More clients of one name at one server than there are letters.
const SLOTS: u32 = 32;
/// A client that takes longer to say that it is running is frozen.
const ANSWER_TIME: Duration = Duration::from_secs(2);

/// Where this user's client keeps what isn't worth a backup.
pub(crate) fn state_folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or(base.data_dir()).join("nuggets"))
}

/// Two clients that run at once under one name, at one server, hold different ones.
pub(crate) struct Credential {
    pub(crate) secret: [u8; 16],
    _lock: Option<Lock>,
}

impl Credential {
    /// One that someone else keeps, and sees to it that only one client has.
    #[cfg(feature = "web")]
    pub(crate) fn lent(secret: [u8; 16]) -> Self {
        Self { secret, _lock: None }
    }

    /// `None` if the folder can't be used. The player then plays without one.
    pub(crate) fn take(name: &Name, server: &[SocketAddr]) -> Option<Self> {
        let folder = state_folder()?.join("seats");
        // The least, so that a host's name and its IPv4 address are one server.
        Self::take_in(&folder, name, *server.iter().min()?).ok()
    }

    fn take_in(folder: &Path, name: &Name, server: SocketAddr) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let place = format!("{}-{}", server.ip().to_canonical(), server.port()).replace(':', ".");
        let hex: String = name.as_str().bytes().map(|byte| format!("{byte:02x}")).collect();
        for slot in 1..=SLOTS {
            if let Some(lock) = Lock::take(folder.join(format!("{place}-{hex}-{slot}.lock")))? {
                let secret = read_or_make(&folder.join(format!("credential-{slot}")))?;
                return Ok(Self { secret, _lock: Some(lock) });
            }
        }
        Err(ErrorKind::ResourceBusy.into())
    }
}

/// A file lock, which dies with its process. A frozen process would keep it, so the file names a
/// loopback port at which its holder echoes for as long as it runs.
struct Lock {
    _file: File,
    path: PathBuf,
    port: u16,
}

impl Lock {
    /// `None` if a client that is running holds it.
    fn take(path: PathBuf) -> io::Result<Option<Self>> {
        let mut file = private::open(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if read_port(&path).is_some_and(is_frozen) => {
                fs::remove_file(&path)?;
                return Self::take(path);
            }
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked?,
        }
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = socket.local_addr()?.port();
        // On a full disk, the lock still works against clients that are running.
        let _ = file.set_len(0).and_then(|()| file.write_all(&port.to_le_bytes()));
        std::thread::spawn(move || {
            loop {
                // The answer is empty, so that two holders can't be set answering each other.
                if let Ok((1, from)) = socket.recv_from(&mut [0]) {
                    let _ = socket.send_to(&[], from);
                }
            }
        });
        Ok(Some(Self { _file: file, path, port }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let was_taken_over = read_port(&self.path).is_some_and(|port| port != self.port);
        if !was_taken_over {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn read_port(lock: &Path) -> Option<u16> {
    Some(u16::from_le_bytes(fs::read(lock).ok()?.try_into().ok()?))
}

fn is_frozen(port: u16) -> bool {
    let ask = || {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.connect((Ipv4Addr::LOCALHOST, port))?;
        socket.set_read_timeout(Some(ANSWER_TIME))?;
        socket.send(b"?")?;
        socket.recv(&mut [0])
    };
    ask().is_err_and(|error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut))
}

/// The file holds the 16 bytes and nothing else. One that was cut short is filled up.
fn read_or_make(path: &Path) -> io::Result<[u8; 16]> {
    let (mut file, mut secret) = (private::open(path)?, [0; 16]);
    file.lock()?;
    if file.read_exact(&mut secret).is_err() {
        secret = random_bytes().map_err(io::Error::other)?;
        file.rewind()?;
        file.write_all(&secret)?;
        file.sync_data()?;
    }
    Ok(secret)
}

//! The two messages of the Noise handshake, and what they carry.

use crate::keys::{Credential, PrivateKey, derive, public_key};
use crate::password::{Exchange, Password, Proof};
use crate::transport::Transport;
use crate::wire::{PublicKey, SessionId, take};
use nuggets_core::server::{Caller, PasswordCheck};
use snow::{Builder, HandshakeState};
use subtle::ConstantTimeEq;

/// The client has the server's key from the Retry, so one round trip is enough.
const PATTERN: &str = "Noise_IK_25519_ChaChaPoly_BLAKE2s";
const PROLOGUE: &[u8] = b"Nuggets session 1";
/// Neither message is longer.
const MOST_BYTES: usize = 480;

/// The flags of the first message.
const IS_GUEST: u8 = 1;
pub(crate) const HAS_PASSWORD: u8 = 2;

pub(crate) fn builder(own: &PrivateKey) -> Option<Builder<'_>> {
    Builder::new(PATTERN.parse().ok()?).prologue(PROLOGUE).ok()?.local_private_key(own).ok()
}

pub(crate) fn write(noise: &mut HandshakeState, payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; MOST_BYTES];
    let len = noise.write_message(payload, &mut message).ok()?;
    Some(message[..len].into())
}

/// A failure leaves `noise` as it was.
pub(crate) fn read(noise: &mut HandshakeState, message: &[u8]) -> Option<Vec<u8>> {
    let mut payload = [0; MOST_BYTES];
    let len = noise.read_message(message, &mut payload).ok()?;
    Some(payload[..len].into())
}

/// What each end has once the handshake is done.
pub(crate) struct Session {
    pub(crate) id: SessionId,
    pub(crate) transport: Transport,
    /// The client's proof of the password. A client has one only if the server's was right.
    pub(crate) proof: Option<Proof>,
}

impl Session {
    pub(crate) fn new(noise: HandshakeState, proof: Option<Proof>) -> Option<Self> {
        let id = derive(noise.get_handshake_hash(), "Nuggets session id", &[]);
        let transport = Transport::new(noise.into_stateless_transport_mode().ok()?);
        Some(Self { id, transport, proof })
    }
}

/// A client's handshake, which waits for the Response.
pub(crate) struct Initiator {
    noise: HandshakeState,
    exchange: Option<Exchange>,
    hash_after_init: Vec<u8>,
    /// The first message. It is repeated as it is, and never encrypted anew.
    pub(crate) message: Vec<u8>,
}

impl Initiator {
    /// `early_data` saves a round trip. It can be replayed, and has no forward secrecy.
    pub(crate) fn start(
        credential: &Credential,
        password: Option<&Password>,
        server: &PublicKey,
        early_data: &[u8],
    ) -> Option<Self> {
        let own = credential.key_for(server);
        let mut noise = builder(&own)?.remote_public_key(server).ok()?.build_initiator().ok()?;
        let mut payload = vec![if credential.is_guest { IS_GUEST } else { 0 }];
        let mut exchange = None;
        if let Some(password) = password {
            let (started, message) = password.start_as_client(server);
            payload[0] |= HAS_PASSWORD;
            payload.extend(message);
            exchange = Some(started);
        }
        payload.extend(early_data);
        let message = write(&mut noise, &payload)?;
        let hash_after_init = noise.get_handshake_hash().into();
        Some(Self { noise, exchange, hash_after_init, message })
    }

    /// Gives the Response's payload. `None` if it is forged, and the real one may yet come.
    pub(crate) fn read_response(&mut self, message: &[u8]) -> Option<Vec<u8>> {
        read(&mut self.noise, message)
    }

    /// Also tells whether the server has tried a password that isn't the client's.
    pub(crate) fn finish(self, payload: &[u8]) -> Option<(Session, bool)> {
        let check = |exchange: Exchange, mut payload: &[u8]| {
            let key = exchange.finish(&take(&mut payload)?)?;
            let is_right = key.servers_proof(&self.hash_after_init).ct_eq(payload);
            bool::from(is_right).then(|| key.clients_proof(self.noise.get_handshake_hash()))
        };
        let proof = self.exchange.and_then(|exchange| check(exchange, payload));
        let is_mismatch = proof.is_none() && !payload.is_empty();
        Some((Session::new(self.noise, proof)?, is_mismatch))
    }
}

/// A server's end of every handshake.
pub(crate) struct Responder {
    private: PrivateKey,
    pub(crate) public: PublicKey,
    password: Option<Password>,
}

/// A handshake that the server has answered.
pub(crate) struct Accepted {
    pub(crate) session: Session,
    pub(crate) caller: Caller,
    pub(crate) response: Vec<u8>,
    pub(crate) early_data: Vec<u8>,
}

impl Responder {
    pub(crate) fn new(secret: &[u8; 16], password: Option<Password>) -> Self {
        let private = derive(secret, "Nuggets server key", &[]);
        Self { private, public: public_key(&private), password }
    }

    /// All of a server's public-key work is here. `None` if the message is not for this server.
    pub(crate) fn accept(&self, message: &[u8]) -> Option<Accepted> {
        let mut noise = builder(&self.private)?.build_responder().ok()?;
        let payload = read(&mut noise, message)?;
        let mut rest = &payload[..];
        let [flags] = take(&mut rest)?;
        let theirs = if flags & HAS_PASSWORD != 0 { Some(take(&mut rest)?) } else { None };

        let (response, proof) = match (&self.password, theirs) {
            (Some(password), Some(theirs)) => {
                let (exchange, ours) = password.start_as_server(&self.public);
                let key = exchange.finish(&theirs)?;
                let payload = [&ours[..], &key.servers_proof(noise.get_handshake_hash())].concat();
                let response = write(&mut noise, &payload)?;
                (response, Some(key.clients_proof(noise.get_handshake_hash())))
            }
            _ => (write(&mut noise, &[])?, None),
        };
        let caller = Caller {
            key: derive(noise.get_remote_static()?, "Nuggets caller", &[]),
            is_guest: flags & IS_GUEST != 0,
            // It becomes `Right` when the proof comes.
            password: if theirs.is_some() { PasswordCheck::Wrong } else { PasswordCheck::Missing },
        };
        let session = Session::new(noise, proof)?;
        Some(Accepted { session, caller, response, early_data: rest.into() })
    }
}

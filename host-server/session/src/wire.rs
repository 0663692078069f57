//! The bytes of a session's datagrams.

/// Chosen by the client, and echoed in a Retry, so that nobody off the path can forge one.
pub(crate) type Challenge = [u8; 8];
/// Sent to an address, and so proves that the address receives.
pub(crate) type Cookie = [u8; 8];
/// Names a session at the server, whatever address it comes from. Zeros name none.
pub(crate) type SessionId = [u8; 4];
pub(crate) type PublicKey = [u8; 32];

pub(crate) const NO_SESSION: SessionId = [0; 4];

/// Begins a client's plaintext if a password proof comes before the message. No message does.
pub(crate) const PROOF_FOLLOWS: u8 = 0;

const RETRY: u8 = 0xa0;
/// It is long, as a classic client's junk must not pass for an Init.
const INIT: [u8; 4] = *b"\xa1NUG";
const RESPONSE: u8 = 0xa2;
const DATA_TO_SERVER: u8 = 0xa3;
const DATA_TO_CLIENT: u8 = 0xa4;

const HELLO: [u8; 5] = *b"NOISE";
const VERSION: u8 = 1;
/// A Hello is padded to this, so that a Retry is never the longer.
const HELLO_BYTES: usize = 64;
/// Two keys, two tags and the flags. With that, neither a Retry nor a Response is the longer.
const LEAST_INIT_NOISE_BYTES: usize = 97;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToServer<'a> {
    /// Asks for a Retry, unless the server knows this session. It may follow a plain offer.
    Hello {
        session: SessionId,
        challenge: Challenge,
    },
    Init {
        challenge: Challenge,
        cookie: Cookie,
        noise: &'a [u8],
    },
    Data {
        session: SessionId,
        nonce: u32,
        ciphertext: &'a [u8],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToClient<'a> {
    Retry { challenge: Challenge, cookie: Cookie, server: PublicKey },
    Response { noise: &'a [u8] },
    Data { nonce: u32, ciphertext: &'a [u8] },
}

/// Takes the next field from the front of `bytes`.
pub(crate) fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (field, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*field)
}

impl<'a> ToServer<'a> {
    /// `None` for anything that isn't part of a session.
    pub(crate) fn parse(datagram: &'a [u8]) -> Option<Self> {
        if let Some(mut rest) = datagram.strip_prefix(&[DATA_TO_SERVER]) {
            let session = take(&mut rest)?;
            let nonce = u32::from_le_bytes(take(&mut rest)?);
            return Some(Self::Data { session, nonce, ciphertext: rest });
        }
        if let Some(mut rest) = datagram.strip_prefix(&INIT) {
            let (challenge, cookie) = (take(&mut rest)?, take(&mut rest)?);
            let is_whole = rest.len() >= LEAST_INIT_NOISE_BYTES;
            return is_whole.then_some(Self::Init { challenge, cookie, noise: rest });
        }
        let hello = datagram.last_chunk::<HELLO_BYTES>()?;
        let mut rest = hello.strip_prefix(&[0])?.strip_prefix(&HELLO)?;
        // A later client gives the highest version that it speaks, and gets this one's Retry.
        let [VERSION..=u8::MAX] = take(&mut rest)? else { return None };
        Some(Self::Hello { session: take(&mut rest)?, challenge: take(&mut rest)? })
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::Hello { session, challenge } => {
                // A classic server reads no further than the NUL.
                let mut bytes = [&[0][..], &HELLO, &[VERSION], &session, &challenge].concat();
                bytes.resize(HELLO_BYTES, 0);
                bytes
            }
            Self::Init { challenge, cookie, noise } => {
                [&INIT[..], &challenge, &cookie, noise].concat()
            }
            Self::Data { session, nonce, ciphertext } => {
                [&[DATA_TO_SERVER][..], &session, &nonce.to_le_bytes(), ciphertext].concat()
            }
        }
    }
}

impl<'a> ToClient<'a> {
    /// `None` for anything that isn't part of a session.
    pub(crate) fn parse(datagram: &'a [u8]) -> Option<Self> {
        let (kind, mut rest) = datagram.split_first()?;
        match *kind {
            RETRY => {
                let (challenge, cookie) = (take(&mut rest)?, take(&mut rest)?);
                Some(Self::Retry { challenge, cookie, server: take(&mut rest)? })
            }
            RESPONSE => Some(Self::Response { noise: rest }),
            DATA_TO_CLIENT => {
                let nonce = u32::from_le_bytes(take(&mut rest)?);
                Some(Self::Data { nonce, ciphertext: rest })
            }
            _ => None,
        }
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::Retry { challenge, cookie, server } => {
                [&[RETRY][..], &challenge, &cookie, &server].concat()
            }
            Self::Response { noise } => [&[RESPONSE], noise].concat(),
            Self::Data { nonce, ciphertext } => {
                [&[DATA_TO_CLIENT][..], &nonce.to_le_bytes(), ciphertext].concat()
            }
        }
    }
}

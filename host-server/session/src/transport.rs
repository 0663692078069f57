//! Encrypts and decrypts the datagrams of a session whose handshake is done.

use snow::StatelessTransportState;

pub(crate) const TAG_BYTES: usize = 16;

pub(crate) struct Transport {
    cipher: StatelessTransportState,
    /// How many datagrams this end has encrypted, which is the next one's nonce.
    pub(crate) sent: u32,
    received: ReplayWindow,
}

impl Transport {
    pub(crate) fn new(cipher: StatelessTransportState) -> Self {
        Self { cipher, sent: 0, received: ReplayWindow::default() }
    }

    /// Gives the nonce and the ciphertext. `None` once the nonces have run out, and for more than
    /// a Noise message holds.
    pub(crate) fn encrypt(&mut self, plaintext: &[u8]) -> Option<(u32, Vec<u8>)> {
        let nonce = self.sent;
        self.sent = nonce.checked_add(1)?;
        let mut ciphertext = vec![0; plaintext.len() + TAG_BYTES];
        self.cipher.write_message(nonce.into(), plaintext, &mut ciphertext).ok()?;
        Some((nonce, ciphertext))
    }

    /// `None` for a forgery or a replay.
    pub(crate) fn decrypt(&mut self, nonce: u32, ciphertext: &[u8]) -> Option<Vec<u8>> {
        if !self.received.is_fresh(nonce) {
            return None;
        }
        let mut plaintext = vec![0; ciphertext.len().checked_sub(TAG_BYTES)?];
        self.cipher.read_message(nonce.into(), ciphertext, &mut plaintext).ok()?;
        self.received.note(nonce);
        Some(plaintext)
    }
}

/// Which of the newest 64 nonces have come. Any older one counts as a replay.
#[derive(Default)]
struct ReplayWindow {
    newest: u32,
    /// Bit n is for `newest - n`.
    seen: u64,
}

impl ReplayWindow {
    fn is_fresh(&self, nonce: u32) -> bool {
        match self.newest.checked_sub(nonce) {
            Some(age) => age < u64::BITS && self.seen & 1 << age == 0,
            None => true,
        }
    }

    fn note(&mut self, nonce: u32) {
        if nonce > self.newest {
            self.seen = self.seen.unbounded_shl(nonce - self.newest);
            self.newest = nonce;
        }
        self.seen |= 1 << (self.newest - nonce);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_nonce_is_taken_once_in_any_order_unless_it_is_64_behind() {
        let mut window = ReplayWindow::default();
        let mut take = |nonce| {
            let is_fresh = window.is_fresh(nonce);
            if is_fresh {
                window.note(nonce);
            }
            is_fresh
        };
        assert!(
            [0, 2, 1, 100, 37, u32::MAX, u32::MAX - 1]
                .into_iter()
                .all(|nonce| { take(nonce) && !take(nonce) && (nonce != 100 || !take(36)) })
        );
    }
}

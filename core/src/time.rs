//! Time as the host tells it.

/// Milliseconds since any moment that the host likes. It must never go backwards.
pub type Millis = u64;

/// The low 32 bits of a time, which is all that a recent one needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recent(u32);

impl Recent {
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) fn new(now: Millis) -> Self {
        Self(now as u32)
    }

    pub(crate) fn age(self, now: Millis) -> u32 {
        (now as u32).wrapping_sub(self.0)
    }

    /// How long until this is `age` old.
    pub(crate) fn wait(self, now: Millis, age: u32) -> u32 {
        age.saturating_sub(self.age(now))
    }
}

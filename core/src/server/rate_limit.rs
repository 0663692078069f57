//! Rate limits in constant memory.

use super::address::Address;
use crate::time::Millis;

/// Lets `BURST` things through at once, and after that one every `INTERVAL_MS`.
///
/// ```
/// let mut lines = nuggets_core::server::RateLimit::<2, 50>::default();
/// assert_eq!([0, 0, 0, 49, 50].map(|now| lines.take(now)), [true, true, false, false, true]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimit<const BURST: u32, const INTERVAL_MS: u32> {
    /// The low bits of the time at which it will be whole again.
    whole_at: u32,
}

impl<const BURST: u32, const INTERVAL_MS: u32> RateLimit<BURST, INTERVAL_MS> {
    pub(crate) const UNUSED: Self = Self { whole_at: 0 };

    /// Whether one more may pass now.
    pub fn take(&mut self, now: Millis) -> bool {
        let window = const { BURST * INTERVAL_MS };
        let debt = Some(self.whole_at.wrapping_sub(now as u32)).filter(|debt| *debt <= window);
        let debt = debt.unwrap_or(0).saturating_add(INTERVAL_MS);
        if debt <= window {
            self.whole_at = (now as u32).wrapping_add(debt);
        }
        debt <= window
    }
}

/// What is limited. Each has its own allowance, so a flood of one leaves the others alone.
#[derive(Clone, Copy)]
pub(super) enum Limited {
    Welcome,
    Refusal,
    Error,
    SyncJoin,
}

const KINDS: usize = 3 + crate::features::sync::IS_ON as usize;
const HOST_GROUP_BITS: u32 = 3;

/// Hosts are hashed into eight groups that share allowances. Forged addresses can't make it grow.
#[derive(Clone)]
pub(super) struct Limiter([[RateLimit<200, 50>; 1 << HOST_GROUP_BITS]; KINDS]);

impl Limiter {
    pub(super) const UNUSED: Self = Self([[RateLimit::UNUSED; _]; _]);

    pub(super) fn allows(&mut self, now: Millis, kind: Limited, address: impl Address) -> bool {
        let group = address.host().wrapping_mul(0x9e37_79b1) >> (32 - HOST_GROUP_BITS);
        let allowance = self.0.get_mut(kind as usize).and_then(|all| all.get_mut(group as usize));
        allowance.is_some_and(|allowance| allowance.take(now))
    }
}

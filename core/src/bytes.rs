//! Cursors over byte buffers that cannot panic.

use crate::divide::divide;

/// Fills a buffer from the front. Bytes that don't fit are counted, but not written.
pub(crate) struct Writer<'a> {
    buffer: &'a mut [u8],
    len: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, len: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// What was written, or `None` if it didn't fit.
    pub(crate) fn written(&self) -> Option<&[u8]> {
        self.buffer.get(..self.len)
    }

    /// Claims the next `count` bytes.
    pub(crate) fn claim(&mut self, count: usize) -> &mut [u8] {
        let start = self.len;
        self.len = start.saturating_add(count);
        self.buffer.get_mut(start..self.len).unwrap_or_default()
    }

    // Not inlined: that saves 1,744 bytes of flash on a Cortex-M0 with sync and quests.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        for (slot, byte) in self.claim(bytes.len()).iter_mut().zip(bytes) {
            *slot = *byte;
        }
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub(crate) fn u8(&mut self, byte: u8) {
        self.bytes(&[byte]);
    }

    /// A space, then the number right-aligned in at least `width` columns.
    pub(crate) fn spaced_decimal(&mut self, number: u32, width: usize) {
        let last_digit_off = |number| divide(number, 10).unwrap_or_default();
        let shorter = |number: &u32| (*number >= 10).then(|| last_digit_off(*number).0);
        let digits = core::iter::successors(Some(number), shorter).count();
        let field = self.claim(1 + digits.max(width));
        field.fill(b' ');
        let mut rest = number;
        for slot in field.iter_mut().rev().take(digits) {
            let (higher, digit) = last_digit_off(rest);
            rest = higher;
            *slot = b'0' + digit as u8;
        }
    }

    // Not inlined: that saves 264 bytes of flash in the Ethernet firmware.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn u16(&mut self, number: u16) {
        self.bytes(&number.to_le_bytes());
    }

    pub(crate) fn u64(&mut self, number: u64) {
        self.bytes(&number.to_le_bytes());
    }

    /// A length byte, then that many bytes.
    pub(crate) fn counted(&mut self, bytes: &[u8]) {
        self.u8(bytes.len() as u8);
        self.bytes(bytes);
    }

    /// Unsigned LEB128.
    pub(crate) fn varint(&mut self, number: u32) {
        let mut rest = number;
        while rest >= 0x80 {
            self.u8(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.u8(rest as u8);
    }

    /// A length byte, then what `write` writes.
    pub(crate) fn measured(&mut self, write: impl FnOnce(&mut Self)) {
        let at = self.len;
        self.u8(0);
        write(self);
        self.patch(at, self.len.wrapping_sub(at).wrapping_sub(1) as u8);
    }

    /// Overwrites the byte at `at`, for a value such as a length that is known only later.
    pub(crate) fn patch(&mut self, at: usize, byte: u8) {
        if let Some(slot) = self.buffer.get_mut(at) {
            *slot = byte;
        }
    }

    /// Goes on writing at another offset.
    pub(crate) fn seek(&mut self, len: usize) {
        self.len = len;
    }
}

/// Takes fields off the front of a byte string. Every method gives `None` past its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    pub(crate) fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub(crate) fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub(crate) fn counted(&mut self) -> Option<&'a [u8]> {
        let count = self.u8()?;
        self.bytes(count.into())
    }

    pub(crate) fn varint(&mut self) -> Option<u32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.u8()?;
            number |= u32::from(byte & 0x7f).checked_mul(1 << shift)?;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_right_aligned_and_never_cut() {
        let mut buffer = [0; 32];
        let mut out = Writer::new(&mut buffer);
        out.spaced_decimal(0, 0);
        out.spaced_decimal(49, 5);
        out.spaced_decimal(65535, 2);
        assert_eq!(out.written(), Some(&b" 0    49 65535"[..]));
    }

    #[test]
    fn an_overflow_is_reported() {
        let mut buffer = [0; 2];
        let mut out = Writer::new(&mut buffer);
        out.text("abc");
        assert_eq!((out.len(), out.written()), (3, None));
    }

    #[test]
    fn varints_round_trip_and_refuse_a_33rd_bit() {
        for number in [0, 127, 128, 16_384, u32::MAX] {
            let mut buffer = [0; 5];
            Writer::new(&mut buffer).varint(number);
            assert_eq!(Reader(&buffer).varint(), Some(number));
        }
        assert_eq!(Reader(&[0xff, 0xff, 0xff, 0xff, 0x1f]).varint(), None);
    }
}

//! Finds the bytes that give a map its shape. They are so close together that one search for each would be slow.

use crate::names::padded;

const BLOCK_BYTES: usize = u64::BITS as usize;

/// The places of every `=`, `#`, CR and LF in a text.
pub struct Marks<'a> {
    text: &'a [u8],
    /// The start of the block that `bits` describes.
    block: usize,
    /// A bit for each mark of the block that is yet to be given.
    bits: u64,
}

impl<'a> Marks<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, block: 0, bits: first_block(text) }
    }
}

impl Iterator for Marks<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            self.block += BLOCK_BYTES;
            self.bits = first_block(self.text.get(self.block..)?);
        }
        let at = self.block + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(at)
    }
}

/// Written so that the comparisons compile to vector instructions.
fn first_block(text: &[u8]) -> u64 {
    let block: [u8; BLOCK_BYTES] = text.first_chunk().copied().unwrap_or_else(|| padded(text));
    let mut flags = [0; BLOCK_BYTES];
    for (flag, byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(byte == b'=') | u8::from(byte == b'#') | u8::from(byte == b'\r') | u8::from(byte == b'\n');
    }
    // The product gathers the lowest bits of eight bytes in its highest byte.
    let gather = |flags: [u8; 8]| u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, &flags| bits << 8 | gather(flags))
}

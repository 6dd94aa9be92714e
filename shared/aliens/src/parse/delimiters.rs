//! Finds the delimiters of a map, 64 bytes at a time. They are so close together that one search for each would be
//! slow.

use wide::u8x16;

use crate::names::padded;

const BLOCK_BYTES: usize = u64::BITS as usize;

/// The places of every `=`, `#`, CR and LF in a text.
pub struct Delimiters<'a> {
    text: &'a [u8],
    /// The start of the block that `bits` describes.
    block: usize,
    /// A bit for each delimiter of the block that is yet to be given.
    bits: u64,
}

impl<'a> Delimiters<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, block: 0, bits: delimiter_bits(text) }
    }
}

impl Iterator for Delimiters<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            self.block += BLOCK_BYTES;
            self.bits = delimiter_bits(self.text.get(self.block..)?);
        }
        let at = self.block + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(at)
    }
}

/// A bit for each delimiter in the first block of `text`.
#[inline(always)]
fn delimiter_bits(text: &[u8]) -> u64 {
    let block: [u8; BLOCK_BYTES] = text.first_chunk().copied().unwrap_or_else(|| padded(text));
    let delimiters = |bytes: [u8; 16]| {
        let is = |mark| u8x16::from_array(bytes).simd_eq(u8x16::splat(mark));
        u64::from((is(b'=') | is(b'#') | is(b'\r') | is(b'\n')).to_bitmask())
    };
    (0..).zip(block.as_chunks().0).map(|(n, &bytes)| delimiters(bytes) << (16 * n)).fold(0, |all, bits| all | bits)
}

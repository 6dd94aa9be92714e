//! Reading the bits of a word.

/// The positions of a word's set bits, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(position)
    })
}

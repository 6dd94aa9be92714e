//! The period of a sequence.

/// The shortest period of `items`, if they go through it at least twice. From the Knuth-Morris-Pratt borders.
pub(crate) fn shortest_period<T: PartialEq>(items: &[T]) -> Option<u64> {
    let mut borders = vec![0; items.len()];
    for index in 1..items.len() {
        let mut border = borders[index - 1];
        while border > 0 && items[index] != items[border] {
            border = borders[border - 1];
        }
        borders[index] = border + usize::from(items[index] == items[border]);
    }
    let period = items.len() - borders.last()?;
    (2 * period <= items.len()).then_some(period as u64)
}

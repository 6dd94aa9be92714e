//! Holds the small tiles, on every instruction set that this processor has, to the plain reference.

use proptest::prelude::*;

use super::*;
use crate::engine::tests::{Live, reference_step, rules, seeded};
use crate::{Automaton, Grid};

fn points(live: &Live) -> Vec<Point> {
    let mut points: Vec<Point> = live.iter().map(|&(x, y)| Point { x: x as i32, y: y as i32 }).collect();
    points.sort();
    points
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn passes_trails_and_counts_agree_with_the_reference(
        rule in rules(Just(Grid::Unbounded)),
        patches in prop::collection::vec((-30..30, -30..30, any::<u64>()), 1..4),
    ) {
        let cells = patches.iter().flat_map(|&(x, y, bits)| Patch { corner: Point { x, y }, bits }.cells());
        let mut boards = vec![Live::from_iter(cells.map(|cell| (cell.x.into(), cell.y.into())))];
        for generation in 0..24 {
            boards.push(reference_step(&boards[generation], rule));
        }
        for isa in Isa::available() {
            let mut tiles = SmallTiles::with_isa(Automaton::from(rule).square().unwrap(), isa);
            prop_assert_eq!(tiles.next_generation(&points(&boards[0]), 0), points(&boards[1]));

            tiles.load(&points(&boards[0]));
            let growth: i64 = (0..4).map(|_| tiles.counted_pass()).sum();
            prop_assert_eq!(growth, boards[16].len() as i64 - boards[0].len() as i64);

            tiles.remove_empty_tiles();
            let mut trail = tiles.start_trail();
            tiles.traced_pass(&mut trail);
            tiles.traced_pass(&mut trail);
            prop_assert_eq!(tiles.cells(), points(&boards[24]));
            prop_assert_eq!(tiles.trail_cells(&trail), points(&boards[16..].iter().flatten().copied().collect()));
        }
    }
}

//! Cell sets, edits, snapshots, random boards and viewports, against plain sets of cells.

use std::collections::BTreeSet;

use proptest::prelude::*;
use warren_life::{Cells, Error, Limits, Pattern, Rect, Rule, Viewport};

use crate::{any_cells, astronomical, read, seeded};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn cells_behave_as_a_set(edits in prop::collection::vec((-3..3i128, -3..3i128, 0..100u32, any::<bool>()), 0..80)) {
        let (mut cells, mut set) = (Cells::default(), BTreeSet::new());
        for (x, y, reach, alive) in edits {
            let (x, y) = (x << (reach / 33 * 33), y * 31);
            cells.set(x, y, alive);
            if alive { set.insert((x, y)) } else { set.remove(&(x, y)) };
            prop_assert_eq!(cells.get(x, y), alive);
        }
        prop_assert_eq!(&BTreeSet::from_iter(cells.iter()), &set);
        prop_assert_eq!(cells.population(), set.len().into());
        let (xs, ys): (BTreeSet<_>, BTreeSet<_>) = set.iter().copied().unzip();
        let span = |all: &BTreeSet<i128>| Some((*all.first()?, all.last()?.abs_diff(*all.first()?) + 1));
        prop_assert_eq!(cells.bounds().map(|it| ((it.x, it.width), (it.y, it.height))), span(&xs).zip(span(&ys)));

        let [edited, collected] = [cells, set.into_iter().collect()].map(|cells| Pattern { cells, ..Pattern::default() });
        prop_assert_eq!(edited.to_bytes(), collected.to_bytes());
        prop_assert_eq!(Pattern::from_bytes(&edited.to_bytes()).unwrap(), collected);
    }

    #[test]
    fn cropping_keeps_what_is_inside(cells in any_cells(), x in -200..99i128, y in -99..60i128, size in (0..300u128, 0..200u128)) {
        let area = Rect { x, y, width: size.0, height: size.1 };
        let inside: Cells = cells.iter().filter(|&(x, y)| area.contains(x, y)).collect();
        prop_assert_eq!(Pattern { cells, ..Pattern::default() }.cropped(area).cells, inside);
    }

    #[test]
    fn a_pixel_is_set_if_any_of_its_cells_is(cells in any_cells(), x in -200..99i128, y in -99..60i128, zoom in 0..10u32) {
        let bitmap = Viewport { x, y, width: 75, height: 40, zoom }.render(&cells).unwrap();
        let live: BTreeSet<_> = cells.iter().map(|it| ((it.0 >> zoom) - (x >> zoom), (it.1 >> zoom) - (y >> zoom))).collect();
        for (x, y) in (0..75).flat_map(|x| (0..40).map(move |y| (x, y))) {
            prop_assert_eq!(bitmap.get(x, y), live.contains(&(x.into(), y.into())));
        }
    }
}

#[test]
fn astronomical_patterns_cost_only_their_distinct_parts() {
    let pattern = astronomical();
    let bounds = pattern.cells.bounds().unwrap();
    let view = Viewport::fitting(bounds, 64, 64);
    assert_eq!((view.zoom, view.render(&pattern.cells).unwrap().bytes), (94, vec![0xff; 8 * 64]));
    let strip = pattern.cropped(Rect { y: 1, height: 1, ..bounds });
    assert_eq!(strip.cells.population(), (1u128 << 97).into());
    assert!(pattern.to_bytes().len() < 10_000);
    assert_eq!(Pattern::from_bytes(&pattern.to_bytes()).unwrap(), pattern);
}

#[test]
fn viewports_refuse_what_is_too_large_and_allow_any_place() {
    let (cells, view) = (read("o!").cells, Viewport { x: i128::MAX, y: i128::MIN, width: 8, height: 1, zoom: 0 });
    assert_eq!(view.render(&cells).unwrap().bytes, [0]);
    assert!(matches!(Viewport { zoom: 127, ..view }.render(&cells), Err(Error::Invalid(_))));
    assert!(matches!(Viewport { height: u32::MAX, ..view }.render(&cells), Err(Error::Limit(_))));
}

/// Snapshots are hashed into chains that are kept for ever.
#[test]
fn the_snapshot_layout_is_fixed() {
    let leaf = [&[6][..], &2u64.to_le_bytes(), &5u64.to_le_bytes()].concat();
    let root = [7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0];
    let expected = [b"WLP\x01\x06B3/S23", &9u128.to_le_bytes()[..], &leaf, &root].concat();
    assert_eq!(read("#CXRLE Pos=0,1 Gen=9\nobo!").to_bytes(), expected);
}

#[test]
fn edits_stay_on_the_grid() {
    let mut pattern = read("x = 3, y = 1, rule = B3/S23:T5,4\n3o!");
    pattern.toggle(0, 0).unwrap();
    pattern.toggle(2, -2).unwrap();
    let error = pattern.set(0, 2, true).unwrap_err();
    assert_eq!(error.to_string(), "the cell (0, 2) is off the grid, which runs from (-2, -2) to (2, 1)");
    assert_eq!(pattern.cells, Cells::from_iter([(-1, 0), (1, 0), (2, -2)]));
    assert_eq!(pattern.with_rule("B3/S23:P3,3".parse().unwrap()).cells, Cells::from_iter([(-1, 0), (1, 0)]));
    assert!(Pattern::default().toggle(i128::MIN, i128::MAX).is_err());
}

fn soup(size: &str, density: f64, seed: u64, rule: &str) -> Result<Pattern, Error> {
    Pattern::random(size.parse()?, density, seed, rule.parse::<Rule>()?, &Limits::default())
}

/// Chains record only the seed, so its board must never change.
#[test]
fn a_seed_gives_the_bits_of_splitmix64() {
    let cells = soup("64x1", 0.5, 0, "Life").unwrap().cells;
    assert_eq!(cells.iter().map(|(x, _)| 1u64 << (x + 32)).sum::<u64>(), 0xe220_a839_7b1d_cdaf);
    assert_ne!(cells, soup("64x1", 0.5, 1, "Life").unwrap().cells);
}

#[test]
fn random_boards_have_their_size_and_density() {
    for (density, expected) in
        [(0.0, 0..=0), (0.03, 14_500..=15_500), (0.7, 349_000..=351_000), (1.0, 500_000..=500_000)]
    {
        let population = u64::try_from(soup("1000x500", density, 3, "Life").unwrap().cells.population()).unwrap();
        assert!(expected.contains(&population), "{density}: {population}");
    }
    let full = soup("131x7", 1.0, 0, "Life").unwrap();
    assert_eq!((full.rule.to_string(), full.cells.bounds()), ("B3/S23:P131,7".into(), Some(full.rule.grid.area())));
    for (size, density, rule) in
        [("0x5", 0.5, "Life"), ("5", 0.5, "Life"), ("5x5", f64::NAN, "Life"), ("9x9", 0.5, "Life:T8")]
    {
        assert!(matches!(soup(size, density, 0, rule), Err(Error::Invalid(_))), "{size}");
    }
    assert!(matches!(soup("10000000x10000000", 0.5, 0, "Life"), Err(Error::Limit(_))));
}

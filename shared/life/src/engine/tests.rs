//! Holds every engine, on every instruction set that this processor has, to a plain reference.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::hashlife::HashLife;
use super::simd::Isa;
use super::*;
use crate::{Cells, Grid, Pattern, Rule, Universe, jump};

pub type Live = BTreeSet<(i128, i128)>;

/// One generation, straight from the definition. Shares no code with the engines.
pub fn reference_step(live: &Live, rule: Rule) -> Live {
    let mut neighbours = BTreeMap::from_iter(live.iter().map(|&cell| (cell, 0)));
    for &(x, y) in live {
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            if let Some(cell) = on_grid(x + dx, y + dy, rule.grid) {
                *neighbours.entry(cell).or_default() += 1;
            }
        }
    }
    let lives = |cell, count: u32| (if live.contains(&cell) { rule.survival } else { rule.birth }) >> count & 1 == 1;
    neighbours.into_iter().filter(|&(cell, count)| lives(cell, count)).map(|(cell, _)| cell).collect()
}

fn on_grid(x: i128, y: i128, grid: Grid) -> Option<(i128, i128)> {
    let Grid::Torus { width, height, shift_x, shift_y } = grid else { return grid.contains(x, y).then_some((x, y)) };
    let (left, top) = grid.corner();
    let laps = |at: i128, side: u64| at.checked_div_euclid(side.into()).unwrap_or(0);
    let (x, y) = (x + laps(y - top, height) * i128::from(shift_x), y + laps(x - left, width) * i128::from(shift_y));
    Some((x - laps(x - left, width) * i128::from(width), y - laps(y - top, height) * i128::from(height)))
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..ProptestConfig::default() }
}

/// Rows of `.` and `o` with spaces between, whose top left cell is (x, y).
pub fn drawn(rows: &str, x: i128, y: i128) -> impl Iterator<Item = (i128, i128)> {
    (y..)
        .zip(rows.split(' '))
        .flat_map(move |(y, row)| (x..).zip(row.chars()).filter(|it| it.1 == 'o').map(move |it| (it.0, y)))
}

pub fn pattern(rule: &str, cells: impl IntoIterator<Item = (i128, i128)>) -> Pattern {
    Pattern { rule: rule.parse().unwrap(), generation: 0, cells: cells.into_iter().collect() }
}

pub fn general(pattern: &Pattern) -> Universe {
    pattern.clone().into()
}

/// Flies south-east.
pub const GLIDER: &str = ".o. ..o ooo";
pub const R_PENTOMINO: &str = ".oo oo. .o.";
pub const ACORN: &str = ".o..... ...o... oo..ooo";

pub fn grids(side: impl Strategy<Value = u64> + Clone) -> impl Strategy<Value = Grid> {
    (0..5, side.clone(), side, any::<i64>()).prop_map(|(kind, width, height, shift)| match kind {
        _ if (width, height) == (0, 0) => Grid::Unbounded,
        0 | 1 => Grid::Plane { width, height },
        2 if width * height > 0 => Grid::Torus { width, height, shift_x: shift % width as i64, shift_y: 0 },
        3 if width * height > 0 => Grid::Torus { width, height, shift_x: 0, shift_y: shift % height as i64 },
        _ => Grid::Torus { width, height, shift_x: 0, shift_y: 0 },
    })
}

pub fn rules(grids: impl Strategy<Value = Grid>) -> impl Strategy<Value = Rule> {
    let masks = prop_oneof![Just((Rule::LIFE.birth, Rule::LIFE.survival)), (0..512u16, 0..512u16)];
    (masks, grids).prop_map(|((birth, survival), grid)| Rule { birth: birth & !1, survival, grid })
}

/// Patches of 8x8 soup, on the seams of the engines and of the grid as often as anywhere else.
fn boards(grids: impl Strategy<Value = Grid>) -> impl Strategy<Value = (Rule, Live)> {
    let offset = prop_oneof![-9..1i128, 40..50i128, 250..258i128, 440..450i128, -100..1000i128];
    (rules(grids), prop::collection::vec((offset.clone(), offset, any::<u64>()), 1..6)).prop_map(|(rule, patches)| {
        let ((width, height), (left, top)) = (rule.grid.size(), rule.grid.corner());
        let within = |at: i128, side: u64| at.checked_rem_euclid(side.into()).unwrap_or(at);
        let cells = patches.into_iter().flat_map(|(x, y, bits)| {
            (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| (x + bit % 8, y + bit / 8))
        });
        (rule, cells.map(|(x, y)| (left + within(x, width), top + within(y, height))).collect())
    })
}

fn finite_sides() -> impl Strategy<Value = u64> + Clone {
    prop_oneof![1..10u64, 46..67u64, 95..99u64, 255..259u64, 446..483u64, 1..1100u64]
}

pub(super) fn every_isa() -> impl Iterator<Item = Resources> {
    Isa::available().map(|isa| Resources { isa, ..Resources::new(&Options::default()) })
}

pub fn with_memory(memory_bytes: u64) -> Options {
    Options { memory_bytes, ..Options::default() }
}

pub fn jumped(pattern: &Pattern, generations: u128) -> Cells {
    jump(pattern, generations, &Options::default(), &mut |_| ()).unwrap().cells
}

pub(super) fn stepped(pattern: &Pattern, method: Method, mut generations: u64, resources: &Resources) -> Cells {
    let mut stepper = Stepper::new(&general(pattern), method, resources).unwrap();
    while generations > 0 {
        generations -= stepper.pass(generations).unwrap();
    }
    stepper.into_cells().unwrap().live().clone()
}

fn hashed(pattern: &Pattern, mut generations: u128, resources: &Resources) -> Result<Cells, EngineError> {
    let mut life = HashLife::past_thread_threshold(&general(pattern), resources)?;
    while generations > 0 {
        generations -= life.stride(generations, 1)?.unwrap_or(0);
    }
    Ok(life.board()?.cells.live().clone())
}

/// Checks the cells and the counts, and that hashes tell boards apart in the same way on every instruction set.
fn check_stepper(method: Method, rule: Rule, live: Live, slices: &[u64]) {
    let total: u64 = slices.iter().sum();
    let boards =
        Vec::from_iter(std::iter::successors(Some(live), |it| Some(reference_step(it, rule))).take(total as usize + 1));
    let counts =
        Vec::from_iter(boards.windows(2).map(|it| (it[1].difference(&it[0]).count().into(), it[1].len().into())));
    let cells_at = |generation: u64| Cells::from_iter(boards[generation as usize].iter().copied());
    let start = Pattern { rule, generation: 0, cells: cells_at(0) };
    let mut hashes = BTreeMap::new();
    for resources in every_isa() {
        assert_eq!(stepped(&start, method, total, &resources), cells_at(total), "{:?}", resources.isa);
        let mut counter = Counter::new(&general(&start), method, &resources).unwrap();
        let mut ticks = Vec::new();
        for &slice in slices {
            counter.count(slice, |tick| ticks.push(tick)).unwrap();
            assert_eq!(*counter.cells().unwrap().live(), cells_at(ticks.len() as u64), "{:?}", resources.isa);
        }
        assert_eq!(Vec::from_iter(ticks.iter().map(|tick| (tick.births.clone(), tick.population.clone()))), counts);
        for (board, tick) in boards[1..].iter().zip(ticks) {
            assert_eq!(*hashes.entry(board).or_insert(tick.hash), tick.hash);
        }
    }
    assert_eq!(BTreeSet::from_iter(hashes.values()).len(), hashes.len());
}

fn slices() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![1..4u64, 1..40u64], 1..4)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn dense_matches_the_reference((rule, live) in boards(grids(finite_sides())), slices in slices()) {
        check_stepper(Method::Dense, rule, live, &slices);
    }

    #[test]
    fn tiles_match_the_reference(
        (rule, live) in boards(grids(prop_oneof![3 => finite_sides(), 2 => Just(0), 1 => Just(2_000_000_000)])),
        slices in slices(),
    ) {
        check_stepper(Method::Tiles, rule, live, &slices);
    }

    #[test]
    fn hashlife_matches_the_reference((rule, live) in boards(Just(Grid::Unbounded)), generations in 0..50u128) {
        let start = Pattern { rule, generation: 0, cells: live.iter().copied().collect() };
        let expected = Cells::from_iter((0..generations).fold(live, |live, _| reference_step(&live, rule)));
        for resources in every_isa() {
            assert_eq!(hashed(&start, generations, &resources).unwrap(), expected, "{:?}", resources.isa);
        }
    }

    #[test]
    fn ticks_from_trees_are_those_of_tiles((rule, live) in boards(grids(prop_oneof![Just(0), 1..3000u64]))) {
        let resources = Resources::new(&Options::default());
        let old = general(&Pattern { rule, generation: 0, cells: Cells::from_iter(live) });
        let mut tiles = Stepper::new(&old, Method::Tiles, &resources).unwrap();
        let tick = tiles.counted_pass(1).unwrap()[0].widened();
        assert_eq!(tree_tick::between(&old.cells, &tiles.cells().unwrap(), rule.grid, &resources), Ok(tick));
    }

    /// Long enough for tiles to sleep, wake and be dropped, and for cycles to be skipped.
    #[test]
    fn long_jumps_agree((rule, live) in boards(prop_oneof![Just(Grid::Unbounded), grids(1..150u64)]), generations in 0..6000u64) {
        let start = Pattern { rule: Rule { grid: rule.grid, ..Rule::LIFE }, generation: 0, cells: live.into_iter().collect() };
        let resources = Resources::new(&Options::default());
        let by_tiles = stepped(&start, Method::Tiles, generations, &resources);
        assert_eq!(jumped(&start, generations.into()), by_tiles);
    }
}

#[test]
fn threads_change_nothing() {
    let cells = (0..1000).flat_map(|index| drawn(ACORN, index % 32 * 37 - 600, index / 32 * 37 - 600));
    let start = pattern("B3/S23:T1200+7,1200", cells);
    let alone = stepped(&start, Method::Dense, 100, &Resources::new(&Options { threads: 1, ..Options::default() }));
    let four = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let resources = Resources { pool: Arc::new(Some(Arc::new(four)).into()), ..Resources::new(&Options::default()) };
    assert_eq!(stepped(&start, Method::Dense, 100, &resources), alone);
    assert_eq!(stepped(&start, Method::Tiles, 100, &resources), alone);
}

#[test]
fn boards_of_several_blocks_and_batches_match_the_counting_kernel() {
    for rule in ["B3/S23:T4700+7,4500", "B36/S23:P4700,4500"] {
        let size = "4700x4500".parse().unwrap();
        let start = Pattern::random(size, 0.3, 1, rule.parse().unwrap(), &crate::Limits::default()).unwrap();
        let resources = Resources::new(&Options::default());
        let mut counter = Counter::new(&general(&start), Method::Dense, &resources).unwrap();
        counter.count(17, drop).unwrap();
        let expected = counter.into_cells().unwrap().live().clone();
        assert_eq!(stepped(&start, Method::Dense, 17, &resources), expected);
        assert_eq!(stepped(&start, Method::Tiles, 17, &resources), expected);
    }
}

#[test]
fn shifts_go_the_way_that_golly_takes_them() {
    let across_the_top = pattern("B3/S23:T10+3,10", drawn("ooo", -1, -5));
    assert_eq!(jumped(&across_the_top, 1), Cells::from_iter([(0, -5), (0, -4), (-3, 4)]));
    let across_the_left = pattern("B3/S23:T10,10+3", drawn("o o o", -5, -1));
    assert_eq!(jumped(&across_the_left, 1), Cells::from_iter([(-5, 0), (-4, 0), (4, -3)]));
}

#[test]
fn a_glider_flies_as_far_as_there_is_space() {
    let start = pattern("B3/S23", drawn(GLIDER, 0, 0));
    assert_eq!(jumped(&start, (1 << 126) + 8), drawn(GLIDER, (1 << 124) + 2, (1 << 124) + 2).collect());
    let error_of = |start, generations| jump(start, generations, &Options::default(), &mut |_| ()).unwrap_err();
    assert_eq!(error_of(&start, u128::MAX), EngineError::OutOfRange);
    let at_the_edge = pattern("B3/S23", drawn(GLIDER, (1 << 125) - 3, 0));
    assert_eq!(error_of(&at_the_edge, 4), EngineError::OutOfRange);
    let oldest = Pattern { generation: u128::MAX, ..start.clone() };
    assert_eq!(error_of(&oldest, 1), EngineError::OutOfRange);
}

#[test]
fn populations_stay_exact_past_64_bits() {
    // Under this rule one cell has (5 * 4^k + (-2)^(k+1)) / 3 descendants at generation 2^k - 1.
    let replicator = pattern("B1357/S1357", [(0, 0)]);
    assert_eq!(jumped(&replicator, (1 << 63) - 1).population(), ((BigUint::from(5u8) << 126) + (1u128 << 64)) / 3u8);
}

#[test]
fn long_jumps_on_bounded_grids_skip_cycles_and_open_space() {
    for side in [20u64, 30_001] {
        let start = pattern(&format!("B3/S23:T{side},{side}"), drawn(GLIDER, 0, 0));
        assert_eq!(jumped(&start, (u128::from(4 * side) << 70) + 8), drawn(GLIDER, 2, 2).collect());
    }
    let doomed = pattern("B3/S23:P2000000000,2000000000", drawn(GLIDER, 0, 0));
    assert_eq!(jumped(&doomed, 1 << 63), drawn("oo oo", 999_999_998, 999_999_998).collect());
}

#[test]
fn hashlife_collects_garbage_to_stay_within_its_memory() {
    let acorn = pattern("B3/S23", drawn(ACORN, 0, 0));
    let expected = stepped(&acorn, Method::Tiles, 6000, &Resources::new(&Options::default()));
    assert_eq!(expected.population(), 633u32.into());
    for kibibytes in [300, 1000] {
        assert_eq!(hashed(&acorn, 6000, &Resources::new(&with_memory(kibibytes << 10))), Ok(expected.clone()));
    }
}

#[test]
fn outgrowing_the_memory_limit_is_an_error() {
    let explosive = pattern("B23/S23", drawn(R_PENTOMINO, 0, 0));
    let vast = pattern("B3/S23:T512,512", drawn(GLIDER, 0, 0));
    for (start, generations, limit_bytes) in
        [(&explosive, 2000, 200_000), (&explosive, 1 << 40, 200_000), (&vast, 1, 100)]
    {
        let error = jump(start, generations, &with_memory(limit_bytes), &mut |_| ()).unwrap_err();
        assert_eq!(error, EngineError::Memory { limit_bytes });
    }
}

#[test]
fn every_engine_stops_when_cancelled() {
    for (rule, generations) in [("B3/S23:T100,100", 1000), ("B3/S23", 1000), ("B3/S23", 1 << 40)] {
        let options = Options::default();
        let mut cancel = |_| options.cancel.store(true, Ordering::Relaxed);
        let result = jump(&pattern(rule, drawn(ACORN, 0, 0)), generations, &options, &mut cancel);
        assert_eq!(result, Err(EngineError::Cancelled));
    }
}

#[test]
fn progress_rises_to_the_whole_jump() {
    let mut reports = Vec::new();
    jump(&pattern("B3/S23", drawn(ACORN, 0, 0)), 100_001, &Options::default(), &mut |done| reports.push(done)).unwrap();
    assert!(reports.len() > 1 && reports.is_sorted());
    assert_eq!(reports.last(), Some(&100_001));
}

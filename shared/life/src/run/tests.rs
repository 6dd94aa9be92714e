//! Holds runs to a reference that remembers every board, however they are sliced, saved and interrupted.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use proptest::prelude::*;

use super::repeat::RepeatCandidate;
use super::*;
use crate::engine::tests::{
    ACORN, GLIDER, Live, R_PENTOMINO, drawn, general, grids, pattern, reference_step, rules, seeded,
};
use crate::{Cells, Pattern, Rule, jump};

const BLOCK: &str = "oo oo";
const BLINKER: &str = "ooo";
const NORTH_WEST_GLIDER: &str = "ooo o.. .o.";
const PENTADECATHLON: &str = "..o....o.. oo.oooo.oo ..o....o..";

fn reference_run(mut live: Live, rule: Rule, limit: u64) -> (Ending, Stats, Cells) {
    let population = live.len() as u64;
    let mut stats = Stats { initial_population: population, ..Stats::default() };
    let mut seen = BTreeMap::new();
    let ending = loop {
        stats.final_population = live.len() as u64;
        stats.peak_population = stats.peak_population.max(stats.final_population);
        let Some(&first) = live.first() else { break Ending::Extinction };
        let (x, y) = if rule.grid == Grid::Unbounded { first } else { (0, 0) };
        let shape = Vec::from_iter(live.iter().map(|cell| (cell.0 - x, cell.1 - y)));
        if let Some((then, old_x, old_y)) = seen.insert(shape, (stats.generations, x, y)) {
            break match (stats.generations - then, (x - old_x) as i64, (y - old_y) as i64) {
                (1, 0, 0) => Ending::StillLife,
                (period, 0, 0) => Ending::Oscillator { period },
                (period, dx, dy) => Ending::Spaceship { period, dx, dy },
            };
        }
        if stats.generations == limit {
            break Ending::Limit;
        }
        let next = reference_step(&live, rule);
        stats.generations += 1;
        stats.births += next.difference(&live).count() as u128;
        stats.deaths += live.difference(&next).count() as u128;
        stats.survivals += live.intersection(&next).count() as u128;
        live = next;
    };
    (ending, stats, live.into_iter().collect())
}

fn new_run(pattern: Pattern, limit: u64) -> UniverseRun {
    UniverseRun::new(pattern.into(), limit, &Options::default())
}

/// Runs to the end in the given slices, over and over, with a save and a restore after each.
fn finish_in_slices(mut run: UniverseRun, slices: &[u64]) -> (Ending, Stats, Cells) {
    for &slice in slices.iter().cycle() {
        let before = run.stats().generations;
        if let Some(ending) = run.advance(slice).unwrap() {
            return (ending, run.stats(), run.universe.cells.live().clone());
        }
        assert_eq!(run.stats().generations, before + slice);
        run = UniverseRun::restore(&run.save(), &Options::default()).unwrap();
    }
    unreachable!("there is a slice")
}

fn finish(run: UniverseRun) -> (Ending, Stats, Cells) {
    finish_in_slices(run, &[u64::MAX])
}

fn soup(bits: u64, side: i128, grid: Grid) -> Live {
    let cells = (0..side * side).filter(|bit| bits >> bit & 1 == 1).map(|bit| (bit % side - 2, bit / side - 2));
    cells.filter(|&(x, y)| grid.contains(x, y)).collect()
}

fn check_against_reference(rule: Rule, live: Live, limit: u64, slices: &[u64]) {
    let start = Pattern { rule, generation: 7, cells: live.iter().copied().collect() };
    let expected = reference_run(live, rule, limit);
    assert_eq!(finish(new_run(start.clone(), limit)), expected);
    assert_eq!(finish_in_slices(new_run(start, limit), slices), expected);
}

fn slices() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![1..4u64, 1..300u64], 1..4)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn runs_on_small_grids_match_the_reference(rule in rules(grids(1..9u64)), bits: u64, limit in 1..3000u64, slices in slices()) {
        check_against_reference(rule, soup(bits, 8, rule.grid), limit, &slices);
    }

    #[test]
    fn runs_in_open_space_match_the_reference(
        grid in grids(prop_oneof![4 => Just(0), 1 => 3..12u64, 1 => Just(100_000)]),
        bits: u64,
        limit in 1..300u64,
        slices in slices(),
    ) {
        check_against_reference(Rule { grid, ..Rule::LIFE }, soup(bits, 4, grid), limit, &slices);
    }

    #[test]
    fn a_glider_has_settled_only_if_it_misses(
        target in prop::sample::select(&[BLOCK, BLINKER, NORTH_WEST_GLIDER, PENTADECATHLON]),
        lane in -16..10i128,
        distance in 100..400i128,
    ) {
        check_settling(pattern("B3/S23", drawn(GLIDER, 0, 0).chain(drawn(target, distance + lane, distance))));
    }

    #[test]
    fn soups_that_have_settled_stay_so(bits: u64) {
        check_settling(pattern("B3/S23", soup(bits, 8, Grid::Unbounded)));
    }
}

/// The run must end. If it has settled, its population must be periodic from `since`, and not from before.
fn check_settling(start: Pattern) {
    const MANY_PERIODS: u128 = 60 << 20;
    if let Ending::Settled { since } = new_run(start.clone(), 0).advance(100_000).unwrap().expect("an ending") {
        let after =
            |pattern: &Pattern, generations| jump(pattern, generations, &Options::default(), &mut |_| ()).unwrap();
        let mut now = after(&start, since.saturating_sub(1));
        let mut later = after(&now, MANY_PERIODS);
        for _ in 0..5 {
            assert_eq!(now.cells.population() == later.cells.population(), now.generation >= since);
            (now, later) = (after(&now, 1), after(&later, 1));
        }
    }
}

#[test]
fn late_cycles_are_found_at_their_first_repeat() {
    // The kept fingerprints are several generations apart by the time that these cycles begin.
    for distance in 700..704 {
        for (rule, bystander) in
            [("B3/S23", BLINKER), ("B3/S23", NORTH_WEST_GLIDER), ("B3/S23:T2000,2000", PENTADECATHLON)]
        {
            let live = drawn(bystander, -50, 0).chain(drawn(GLIDER, 0, 0)).chain(drawn(BLOCK, distance, distance));
            check_against_reference(rule.parse().unwrap(), live.collect(), 5000, &[1, 2, 300]);
        }
    }
}

#[test]
fn equal_fingerprints_prove_nothing() {
    let start = pattern("B3/S23:T30,30", drawn(R_PENTOMINO, 0, 0));
    let mut run = new_run(start.clone(), 0);
    run.advance(20).unwrap();
    run.detector.as_mut().unwrap().candidates.push(RepeatCandidate { earlier: 5, later: 22 });
    assert_eq!(finish(run), finish(new_run(start, 0)));
}

#[test]
fn settling_does_not_depend_on_slices() {
    let start = Pattern { generation: 1000, ..pattern("B3/S23", drawn(R_PENTOMINO, 0, 0)) };
    let whole = finish(new_run(start.clone(), 0));
    assert_eq!(whole.0, Ending::Settled { since: 2103 });
    assert_eq!(finish_in_slices(new_run(start, 0), &[1, 7, 100]), whole);
}

#[test]
fn a_distant_collision_holds_settling_back_and_a_miss_does_not() {
    let block_at = |x, y| new_run(pattern("B3/S23", drawn(GLIDER, 0, 0).chain(drawn(BLOCK, x, y))), 0);
    let far = 1 << 100;
    assert_eq!(block_at(far, far).advance(5000), Ok(None));
    assert_eq!(block_at(far + 20, far).advance(5000), Ok(Some(Ending::Settled { since: 0 })));
}

#[test]
fn a_whole_board_that_will_repeat_is_not_called_settled() {
    let since =
        |start: Pattern| settled::since(&general(&start), &general(&start), &Resources::new(&Options::default()));
    let oscillators = || drawn(PENTADECATHLON, 0, 0).chain(drawn(BLINKER, 40, 0));
    assert_eq!(since(pattern("B3/S23", oscillators())), Ok(None));
    assert_eq!(since(pattern("B3/S23", oscillators().chain(drawn(GLIDER, 0, 40)))), Ok(Some(0)));
}

#[test]
fn a_cancelled_run_is_whole_and_goes_on() {
    let (start, options) = (pattern("B3/S23", drawn(ACORN, 0, 0)), Options::default());
    let mut run = UniverseRun::new(general(&start), 0, &options);
    run.advance(100).unwrap();
    options.cancel.store(true, Ordering::Relaxed);
    assert_eq!(run.advance(100), Err(EngineError::Cancelled));
    assert_eq!(run.generation(), 100);
    options.cancel.store(false, Ordering::Relaxed);
    assert_eq!(finish(run), finish(new_run(start, 0)));
}

#[test]
fn a_run_that_outgrows_its_memory_is_whole() {
    let start = pattern("B23/S23", drawn(R_PENTOMINO, 0, 0));
    let mut run = UniverseRun::new(general(&start), 0, &Options { memory_bytes: 200_000, ..Options::default() });
    assert_eq!(run.advance(u64::MAX), Err(EngineError::Memory { limit_bytes: 200_000 }));
    assert_eq!(Ok(run.universe().clone()), general(&start).jump(run.generation(), &Options::default(), &mut |_| ()));
}

#[test]
fn an_edit_keeps_the_statistics_and_restarts_detection() {
    let mut run = new_run(pattern("B3/S23", drawn(BLINKER, 0, 0)), 0);
    assert_eq!(run.advance(10), Ok(Some(Ending::Oscillator { period: 2 })));
    run.edit(Pattern { generation: 2, ..pattern("B3/S23", drawn(GLIDER, 0, 0)) }.into());
    assert_eq!((run.ending(), run.stats().final_population), (None, 5));
    assert_eq!(run.advance(10), Ok(Some(Ending::Spaceship { period: 4, dx: 1, dy: 1 })));
    let expected = Stats {
        generations: 6,
        initial_population: 3,
        final_population: 5,
        peak_population: 5,
        births: 12,
        deaths: 12,
        survivals: 14,
    };
    assert_eq!((run.generation(), run.stats(), run.last_tick()), (6, expected, (2u8.into(), 2u8.into())));
}

#[test]
fn a_run_at_its_limit_can_go_on() {
    let mut run = new_run(pattern("B3/S23", drawn(ACORN, 0, 0)), 10);
    assert_eq!((run.advance(100), run.generation()), (Ok(Some(Ending::Limit)), 10));
    run.edit(run.universe().clone());
    assert_eq!((run.advance(100), run.generation()), (Ok(Some(Ending::Limit)), 20));
    run.set_limit(25);
    assert_eq!((run.advance(100), run.generation()), (Ok(Some(Ending::Limit)), 25));
    run.set_limit(3);
    assert_eq!((run.advance(100), run.generation()), (Ok(Some(Ending::Limit)), 25));
}

#[test]
fn an_endless_run_passes_dead_ends() {
    let mut run = new_run(pattern("B3/S23:T10,10", [(0, 0)]), 600).endless(true);
    run.edit(pattern("B3/S23:T10,10", drawn(BLOCK, 0, 0)).into());
    let (ending, stats, _) = finish_in_slices(run, &[1, 300]);
    assert_eq!((ending, stats.generations, stats.survivals), (Ending::Limit, 600, 2400));
}

#[test]
fn an_old_run_saves_small() {
    // This rule is chaotic for good.
    let mut run = new_run(pattern("B34/S34:P160,90", soup(0x1234_5678_9abc_def1, 8, Grid::Unbounded)), 0);
    run.edit(run.universe().jump(5000, &Options::default(), &mut |_| ()).unwrap());
    assert_eq!(run.advance(262_000), Ok(None));
    assert!(run.stats().final_population > 4000 && run.save().len() < 16_000, "{} bytes", run.save().len());
}

#[test]
fn damaged_saves_are_refused() {
    let mut run = new_run(pattern("B3/S23", drawn(ACORN, 0, 0)), 0);
    run.advance(10).unwrap();
    let bytes = run.save();
    let is_refused =
        |bytes: &[u8]| matches!(UniverseRun::restore(bytes, &Options::default()), Err(EngineError::Unreadable(_)));
    assert!((0..bytes.len()).all(|length| is_refused(&bytes[..length])));
    assert!(is_refused(&[&[2], &bytes[1..]].concat()));
    run.tally.replace_population(1u8.into());
    assert!(is_refused(&run.save()));
}

/// Saves hold the engines' hashes. If those change, old saves would miss their cycles: raise the version instead.
#[test]
fn the_saved_form_is_fixed() {
    let checksum = |rule| {
        let mut run = new_run(pattern(rule, drawn(ACORN, 0, 0)), 0);
        run.advance(600).unwrap();
        let mut crc = flate2::Crc::new();
        crc.update(&run.save());
        crc.sum()
    };
    assert_eq!(
        ["B3/S23", "B3/S23:T500,300", "B3/S23:P5000,5000"].map(checksum),
        [1_634_941_303, 1_727_156_611, 2_087_578_685]
    );
}

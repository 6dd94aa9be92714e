//! The choice of engine, judged by the effort that jumps count rather than by the clock.

use super::tests::{GLIDER, drawn, general, jumped, pattern, stepped, with_memory};
use super::*;
use crate::{Limits, Pattern, Rule, jump};

fn is_done_within(start: &Pattern, generations: u128, effort: u64) -> bool {
    let mut jump = Jump::new(general(start), generations, &Options::default()).unwrap();
    jump.advance(effort).unwrap();
    jump.is_finished()
}

/// Gliders down one lane at uneven gaps, from (0, 0) on.
fn stream(rule: &str, gliders: u32) -> Pattern {
    let gaps = (0..gliders).map(|index| [30, 45, 60, 90, 120][(index.wrapping_mul(2_654_435_761) >> 8) as usize % 5]);
    let places = gaps.scan(0, |at, gap| Some(std::mem::replace(at, *at + gap)));
    pattern(rule, places.flat_map(|at| drawn(GLIDER, at, at)))
}

#[test]
fn no_length_of_jump_is_a_cliff() {
    // Tiles would take over 10,000 for each generation.
    let start = stream("B3/S23", 5000);
    for generations in [1, 16, 64, 255, 1000, 2048, 2049, 4096] {
        assert!(is_done_within(&start, generations, 2_000_000), "{generations} generations");
    }
}

#[test]
fn one_generation_of_a_long_thin_pattern_is_not_worth_moving_it_into_tiles() {
    let start = general(&stream("B3/S23", 2000));
    assert!(costs::TileOutlook::guessed(&start, 1).hashlife_trial(&start).is_some());
}

#[test]
fn chaos_is_left_to_tiles() {
    // This rule is chaotic for good, and spreads fast.
    let rule: Rule = "B23/S23".parse().unwrap();
    let start = Pattern::random("64x64".parse().unwrap(), 0.4, 1, rule, &Limits::default()).unwrap();
    assert!(is_done_within(&start, 600, 400_000));
    assert_eq!(jumped(&start, 600), stepped(&start, Method::Tiles, 600, &Resources::new(&Options::default())));
}

#[test]
fn a_board_near_an_edge_that_tiles_cannot_hold_jumps_as_far_as_the_edge() {
    let blocks = (0..128 * 128).flat_map(|index| drawn("oo oo", index % 128 * 64, index / 128 * 64));
    let start = pattern("B3/S23:P1000000,16300", blocks);
    let reached = jump(&start, 100, &with_memory(4 << 20), &mut |_| ());
    assert_eq!(reached.map(|pattern| pattern.cells), Ok(start.cells));
}

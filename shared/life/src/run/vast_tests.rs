//! Runs on boards that tiles cannot hold.

use super::*;
use crate::engine::tests::{GLIDER, drawn, jumped, with_memory};
use crate::node::Node;
use crate::{Cells, Limits, Outcome, Pattern, Rule, Run, jump, read};

fn gun_at(generation: u128, rule: &str) -> Pattern {
    let gun = read(GOSPER_GUN.as_bytes(), Some(rule.parse().unwrap()), &Limits::default()).unwrap();
    jump(&gun, generation, &Options::default(), &mut |_| ()).unwrap()
}

const GOSPER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

/// A copy of a small drawing in each tile of a square of 2^`level` cells.
fn field(drawing: &str, level: u32) -> Pattern {
    let one = Cells::from_iter(drawn(drawing, 61, 61));
    let tile = Node::leaf(one.tiles().next().unwrap().2);
    let root = (6..level).fold(tile, |node, _| Node::branch(std::array::from_fn(|_| node.clone())));
    Pattern { rule: Rule::LIFE, generation: 0, cells: Cells::from_root(root, level) }
}

fn restored(run: &Run, options: &Options) -> Run {
    Run::restore(&run.save(), options).unwrap()
}

#[test]
fn a_gun_steps_on_after_a_trillion_generations() {
    let options = with_memory(2 << 20);
    let old_age = 30 * 33_333_333_333;
    let mut old = Run::new(gun_at(old_age, "B3/S23"), 0, &options).unwrap();
    let mut young = Run::new(gun_at(300, "B3/S23"), 0, &options).unwrap();
    // Each of the gliders that only the old gun has made has two births and two deaths in each generation.
    let more_gliders = (old_age as u64 - 300) / 30;
    for slice in [1, 1, 5, 70] {
        assert_eq!((old.advance(slice), young.advance(slice)), (Ok(None), Ok(None)));
        let (births, deaths) = young.last_tick();
        assert_eq!(old.last_tick(), (births + 2 * more_gliders, deaths + 2 * more_gliders));
        assert_eq!(old.population(), young.population() + 5 * more_gliders);
        old = restored(&old, &options);
    }
    assert_eq!(old.pattern(), &gun_at(old_age + 77, "B3/S23"));
}

#[test]
fn counts_stay_exact_past_128_bits() {
    let options = Options::default();
    let mut run = Run::new(field("... ooo", 100), 0, &options).unwrap();
    assert_eq!(run.advance(1), Ok(None));
    let mut run = restored(&run, &options);
    assert_eq!(run.advance(5), Ok(Some(Ending::Oscillator { period: 2 })));

    let blinkers = BigUint::from(1u8) << 188;
    let times = |factor: u8| -> BigUint { &blinkers * factor };
    let stats = Outcome::of_run(&run).stats.unwrap();
    assert_eq!((stats.births, stats.average_population), (times(4).to_string(), times(3).to_string()));
    assert_eq!((stats.last_births, stats.last_deaths), (times(2).to_string(), times(2).to_string()));
    assert_eq!(stats.survival_rate, "0.333333");
    assert_eq!((run.population(), run.stats().births), (u64::MAX, u128::MAX));
}

#[test]
fn vast_boards_have_every_dead_end() {
    for (drawing, ending) in [
        ("o", Ending::Extinction),
        ("oo oo", Ending::StillLife),
        (GLIDER, Ending::Spaceship { period: 4, dx: 1, dy: 1 }),
    ] {
        assert_eq!(Run::new(field(drawing, 40), 0, &Options::default()).unwrap().advance(10), Ok(Some(ending)));
    }
}

#[test]
fn a_run_is_the_same_whichever_engine_its_memory_allows() {
    // Tiles hold this board at first, but not the empty tiles that its gliders then wake.
    let tight = with_memory(1700 << 10);
    for rule in ["B3/S23", "B3/S23:T1000001,1000000"] {
        let start = Pattern { rule: rule.parse().unwrap(), ..field(GLIDER, 11) };
        let mut in_tiles = Run::new(start.clone(), 0, &Options::default()).unwrap();
        let mut changing = Run::new(start, 0, &tight).unwrap();
        for options in [&Options::default(), &tight, &tight, &Options::default(), &tight] {
            assert_eq!(changing.advance(1), in_tiles.advance(1));
            assert_eq!(changing.save(), in_tiles.save());
            changing = restored(&changing, options);
        }
    }
}

#[test]
fn a_repetitive_board_goes_back_to_tiles_at_an_edge() {
    let start = Pattern { rule: "B3/S23:T1000000,8196".parse().unwrap(), ..field(GLIDER, 13) };
    let mut run = Run::new(start.clone(), 0, &Options::default()).unwrap().endless(true);
    assert_eq!(run.advance(20), Ok(None));
    assert_eq!(run.pattern().cells, jumped(&start, 20));
    assert_eq!(run.population(), 5 * 128 * 128);
}

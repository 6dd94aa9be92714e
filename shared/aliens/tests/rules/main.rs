//! The engine against a plain reading of the rules, whatever the threads and the slices.

#[path = "../common/mod.rs"]
mod common;
mod reference;

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use common::{NEVER, case, finish, generated, seeded, square, standing, start, table};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use reference::{Roads, Story};
use serde_json::json;
use warren_aliens::{Cancelled, Error, Fight, Invasion, Limits, Move, Rules, Settings};

/// Any roads at all: one-way, doubled, looped, and in any order.
fn roads(cities: usize) -> impl Strategy<Value = Roads> {
    let city = (subsequence(vec![0, 1, 2, 3], 0..=4).prop_shuffle(), vec(0..cities, 4));
    vec(city.prop_map(|(directions, ends)| directions.into_iter().zip(ends).collect()), cities)
}

fn settings() -> impl Strategy<Value = Settings> {
    (1..150u64, 1..=2u64, 2..6u32, 0..25u32, any::<u64>()).prop_map(|(aliens, rules, fight_at, max_moves, seed)| {
        Settings { aliens, rules: rules.try_into().unwrap(), fight_at, max_moves, seed }
    })
}

fn assert_follows_reference(roads: &Roads, settings: Settings, threads: usize, slice: u32) {
    let expected = reference::play(roads, settings);
    let text = reference::text(roads, &BTreeSet::new());
    let story = |invasion: &Invasion, fights, moves| Story {
        outcome: invasion.outcome(),
        fights,
        moves,
        map: standing(invasion),
    };

    let mut sliced = start(&text, settings, threads);
    let mut fights = Vec::new();
    while !sliced.is_finished() {
        sliced.advance(slice, &NEVER).unwrap();
        fights.extend(sliced.fights_after(fights.len() as u32));
    }
    assert_eq!(story(&sliced, fights, expected.moves.clone()), expected);

    let mut recorded = start(&text, settings, threads);
    let moves = recorded.moves(0..u32::MAX, &NEVER).map(Result::unwrap).collect();
    assert_eq!(story(&recorded, recorded.fights_after(0).collect(), moves), expected);

    let page: Vec<Move> = start(&text, settings, threads).moves(slice..slice + 2, &NEVER).map(Result::unwrap).collect();
    assert!(page.iter().eq(expected.moves.iter().filter(|step| (slice..slice + 2).contains(&step.round))));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn follows_the_reference(roads in (1..120usize).prop_flat_map(roads), settings in settings(), slice in 1..12u32) {
        assert_follows_reference(&roads, settings, 1, slice);
    }
}

#[test]
fn follows_the_reference_with_enough_aliens_for_threads() {
    let roads = roads(3000).new_tree(&mut TestRunner::new(seeded(1))).unwrap().current();
    let settings = Settings { fight_at: 12, max_moves: 8, ..Settings::new(11_000, Rules::CitiesMove, 3) };
    let outcome = finish(start(reference::text(&roads, &BTreeSet::new()), settings, 1)).outcome();
    assert!(outcome.survivors > 5000 && outcome.destroyed > 50 && outcome.trapped > 0, "{outcome:?}");
    for threads in [2, 5] {
        assert_follows_reference(&roads, settings, threads, 3);
    }
}

#[test]
fn threads_do_not_change_a_long_invasion() {
    let text = generated(square(200, 1).partial(true).missing(0.2).unwrap());
    let settings = Settings { max_moves: 1100, fight_at: 4, ..Settings::new(12_000, Rules::CitiesMove, 7) };
    let [one, three] = [1, 3].map(|threads| {
        let invasion = finish(start(&text, settings, threads));
        (invasion.outcome(), invasion.fights_after(0).collect::<Vec<_>>(), standing(&invasion))
    });
    assert!(one == three);
}

/// The table holds the means and deviations of 6,000 runs of an independent implementation.
#[test]
fn outcomes_have_the_expected_odds() {
    const RUNS: u32 = 2000;
    for row in table("invasion-odds/expected.tsv") {
        let number = |key: &str| row[key].parse::<f64>().unwrap();
        let text = case(&format!("invasion-odds/{}", row["file"]));
        let play = |seed: u32| {
            let usual =
                Settings::new(number("aliens") as u64, (number("rules") as u64).try_into().unwrap(), seed.into());
            let settings =
                Settings { fight_at: number("fightAt") as u32, max_moves: number("maxMoves") as u32, ..usual };
            json!(finish(start(&text, settings, 1)).outcome())
        };
        let outcomes: Vec<_> = (0..RUNS).map(play).collect();
        for key in ["destroyed", "trapped", "survivors", "moves"] {
            let mean = outcomes.iter().map(|outcome| outcome[key].as_f64().unwrap()).sum::<f64>() / f64::from(RUNS);
            let tolerance = 5.0 * number(&format!("{key}Sd")) / f64::from(RUNS).sqrt();
            assert!((mean - number(key)).abs() <= tolerance, "mean {key} is {mean} for {row:?}");
        }
    }
}

#[test]
fn a_cancelled_invasion_keeps_its_last_whole_slice() {
    for rules in [Rules::AliensMove, Rules::CitiesMove] {
        let mut invasion = start(generated(square(30, 1)), Settings::new(400, rules, 1), 1);
        invasion.advance(3, &NEVER).unwrap();
        let before = (invasion.outcome(), standing(&invasion));
        assert_eq!(invasion.advance(100, &AtomicBool::new(true)), Err(Cancelled));
        assert_eq!(invasion.advance(100, &NEVER), Err(Cancelled));
        assert_eq!(invasion.moves(0..9, &NEVER).collect::<Vec<_>>(), [Err(Cancelled)]);
        assert_eq!((invasion.outcome(), standing(&invasion)), before);
    }
}

#[test]
fn fights_that_were_told_are_left_out() {
    let invasion = finish(start("A\nB\nC\n", Settings::new(6, Rules::AliensMove, 1), 1));
    let all: Vec<Fight> = invasion.fights_after(0).collect();
    assert!(invasion.fights_after(1).eq(all[1..].iter().cloned()));
    assert_eq!([all.len(), invasion.fights_after(7).count()], [3, 0]);
}

#[test]
fn reports_have_the_published_form() {
    let settings = Settings::new(3, Rules::CitiesMove, u64::MAX);
    let invasion = finish(start("Ash\n", settings, 1));
    let outcome = json!({"seed": "18446744073709551615", "rules": 2, "cities": 1, "roads": 0, "aliens": 3,
        "rounds": 0, "moves": 0, "destroyed": 1, "trapped": 0, "survivors": 0});
    assert_eq!(json!(invasion.outcome()), outcome);
    assert_eq!(invasion.outcome(), serde_json::from_value(outcome).unwrap());
    assert_eq!(settings, serde_json::from_value(json!(settings)).unwrap());

    let fight = invasion.fights_after(0).next().unwrap();
    assert_eq!(json!(fight), json!({"round": 0, "city": "Ash", "aliens": [1, 2, 3]}));
    assert_eq!(fight.to_string(), "Ash has been destroyed by alien 1, alien 2 and alien 3!");

    let landing = start("Ash\n", settings, 1).moves(0..1, &NEVER).next().unwrap().unwrap();
    assert_eq!(json!(landing), json!({"round": 0, "alien": 1, "from": null, "to": "Ash"}));
}

#[test]
fn settings_are_checked_without_a_map() {
    let limits = Limits { cities: 10, aliens: 10 };
    let usual = Settings::new(10, Rules::AliensMove, 0);
    let refusal =
        |settings: Settings| settings.validate(&limits).map_err(|error| (error.is_limit(), error.to_string()));
    assert_eq!(refusal(usual), Ok(()));
    assert_eq!(refusal(Settings { aliens: 11, ..usual }), Err((true, "too many aliens: the limit is 10".into())));
    assert_eq!(refusal(Settings { aliens: 0, ..usual }), Err((false, "an invasion needs at least 1 alien".into())));
    assert_eq!(
        refusal(Settings { fight_at: 1, ..usual }),
        Err((false, "a fight needs at least 2 aliens, not 1".into()))
    );
    assert!(Settings { max_moves: u32::MAX, ..usual }.validate(&limits).unwrap_err().is_limit());
    assert!(matches!(Rules::try_from(3), Err(Error::Setting(_))));
}

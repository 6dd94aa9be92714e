//! Saving an invasion and going on from the bytes.

mod common;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use common::{NEVER, finish, generated, parse, seeded, square, standing, start};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use warren_aliens::{Error, Invasion, Rules, Settings};

const BOTH_RULES: [Rules; 2] = [Rules::AliensMove, Rules::CitiesMove];

fn restore(map: &str, settings: Settings, saved: &[u8], threads: usize) -> Result<Invasion, Error> {
    Invasion::restore(Arc::new(parse(map)), settings, saved, threads)
}

fn after(rounds: u32, map: &str, settings: Settings, threads: usize) -> Invasion {
    let mut invasion = start(map, settings, threads);
    invasion.advance(rounds, &NEVER).unwrap();
    invasion
}

#[track_caller]
fn assert_same_state(left: &Invasion, right: &Invasion) {
    assert_eq!((left.outcome(), left.next_round()), (right.outcome(), right.next_round()));
    assert!(left.fights_after(0).eq(right.fights_after(0)));
    assert_eq!(standing(left), standing(right));
    assert_eq!(left.warnings(), right.warnings());
    assert_eq!(left.save(), right.save());
}

/// Plays one invasion straight, and another with a save and a restore after every round, on changing threads.
fn check_restores(map: &str, settings: Settings, rounds: u32) {
    let mut original = after(rounds, map, settings, 1);
    let mut restored = start(map, settings, 2);
    for round in 0..=rounds {
        restored = restore(map, settings, &restored.save(), 1 + round as usize % 3).unwrap();
        if round < rounds {
            restored.advance(1, &NEVER).unwrap();
        }
    }
    assert_same_state(&original, &restored);
    assert!(original.moves(rounds..rounds + 2, &NEVER).eq(restored.moves(rounds..rounds + 2, &NEVER)));
    assert_same_state(&finish(original), &finish(restored));
}

/// Small maps with gaps and one-way roads, and settings for them.
fn small_invasion() -> impl Strategy<Value = (String, Settings)> {
    let map = (1..9u64, 0.0..0.5, any::<bool>())
        .prop_map(|(side, missing, partial)| generated(square(side, 1).partial(partial).missing(missing).unwrap()));
    let settings = (1..60u64, select(&BOTH_RULES[..]), 2..5u32, 0..30u32, any::<u64>())
        .prop_map(|(aliens, rules, fight_at, max_moves, seed)| Settings { aliens, rules, fight_at, max_moves, seed });
    (map, settings)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_restored_invasion_goes_on_as_the_original((map, settings) in small_invasion(), rounds in 0..12u32) {
        check_restores(&map, settings, rounds);
    }

    #[test]
    fn damaged_bytes_are_refused((map, settings) in small_invasion(), at: Index, flipped in 1..=255u8) {
        let mut saved = after(3, &map, settings, 1).save();
        let at = at.index(saved.len());
        prop_assert!(restore(&map, settings, &saved[..at], 1).is_err());
        saved[at] ^= flipped;
        prop_assert!(matches!(restore(&map, settings, &saved, 1), Err(Error::Checkpoint(_))));
    }

    #[test]
    fn damage_under_a_matching_checksum_never_panics((map, settings) in small_invasion(), byte: u8) {
        let saved = after(3, &map, settings, 1).save();
        let body = &saved[..saved.len() - 4];
        for at in 0..body.len() {
            let mut changed = body.to_vec();
            changed[at] = byte;
            changed.extend(crc32fast::hash(&changed).to_le_bytes());
            if let Ok(invasion) = restore(&map, settings, &changed, 1) {
                let invasion = finish(invasion);
                prop_assert_eq!(invasion.fights_after(0).count() as u32, invasion.outcome().destroyed);
            }
        }
    }
}

#[test]
fn threads_leave_no_trace_in_the_bytes() {
    let map = generated(square(150, 1));
    for rules in BOTH_RULES {
        check_restores(&map, Settings { max_moves: 20, fight_at: 4, ..Settings::new(12_000, rules, 5) }, 6);
    }
}

#[test]
fn another_map_or_other_settings_are_refused() {
    let (map, settings) = ("Ash east=Elm\nElm west=Ash\n", Settings::new(1, Rules::AliensMove, 1));
    let saved = after(2, map, settings, 1).save();
    let reason = |map, settings| restore(map, settings, &saved, 1).err().unwrap().to_string();
    assert!(reason("Ash east=Oak\nOak west=Ash\n", settings).ends_with("another map"));
    assert!(reason("Ash east=Elm\nElm\n", settings).ends_with("another map"));
    assert!(reason(map, Settings { seed: 2, ..settings }).ends_with("other settings"));
}

#[test]
fn a_cancelled_invasion_saves_nothing() {
    let mut invasion = start("Ash\n", Settings::new(1, Rules::AliensMove, 1), 1);
    assert!(invasion.advance(1, &AtomicBool::new(true)).is_err());
    assert!(invasion.save().is_empty());
}

#[test]
fn version_1_keeps_its_bytes() {
    let saved = after(3, &generated(square(3, 1)), Settings::new(7, Rules::CitiesMove, 1), 1).save();
    let hex: String = saved.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "57414901d1fb91b60c070203904e0131030e0001020403030304060401070108030302072bdd26d4");
}

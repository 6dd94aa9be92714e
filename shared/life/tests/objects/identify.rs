use std::sync::atomic::Ordering;

use warren_life::PatternKind::*;
use warren_life::{EngineError, Identity, Options, Universe, identify};

use crate::{identity_of, objects_of, pattern};

const GLIDER: [(i128, i128); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn life(text: &str) -> Identity {
    identity_of(&pattern(text, "B3/S23"))
}

fn with_cells(mut pattern: Universe, cells: impl IntoIterator<Item = (i128, i128)>) -> Universe {
    for (x, y) in cells {
        pattern.set(x, y, 1).unwrap();
    }
    pattern
}

#[test]
fn kinds_periods_speeds_and_lifespans() {
    for (text, kind, period, speed, lifespan) in [
        ("x = 0, y = 0\n!", Extinction, None, None, 0),
        ("diehard", Extinction, None, None, 130),
        ("block", StillLife, Some(1), None, 0),
        ("4o!", StillLife, Some(1), None, 2),
        ("10o!", Oscillator, Some(15), None, 2),
        ("pi-heptomino", Oscillator, Some(2), None, 173),
        ("queen-bee-shuttle", Oscillator, Some(30), None, 0),
        ("glider", Spaceship, Some(4), Some("c/4 diagonal"), 0),
        ("loafer", Spaceship, Some(7), Some("c/7 orthogonal"), 0),
        ("r-pentomino", Settled, None, None, 1_103),
        ("acorn", Settled, None, None, 5_206),
        ("rabbits", Settled, None, None, 17_331),
        ("lidka", Settled, None, None, 29_055),
    ] {
        let found = life(text);
        let facts = (found.kind, found.period, found.speed.as_deref(), found.lifespan);
        assert_eq!(facts, (kind, period, speed, Some(lifespan)), "{text}");
    }
}

#[test]
fn guns_and_puffers_have_the_period_of_what_makes_them_grow() {
    for (text, period, speed) in [
        ("gosper-gun", 30, None),
        ("simkin-gun", 120, None),
        // Its population repeats after half of that, when it is its own mirror image.
        ("switch-engine", 288, Some("c/12 diagonal")),
        // Its blinkers are close enough together to be one group with it.
        ("3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!", 8, Some("c/2 orthogonal")),
    ] {
        let found = identify(&pattern(text, "B3/S23"), 4_096, &Options::default()).unwrap();
        assert_eq!((found.kind, found.period, found.speed.as_deref()), (LinearGrowth, Some(period), speed), "{text}");
    }
}

#[test]
fn a_group_is_parted_only_where_its_parts_do_not_need_each_other() {
    for (text, objects) in [
        ("2ob2o$2ob2o!", "xs4_33:2"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "xp2_7:4"),
        ("2o$o$3bo$2b2o!", "xp2_318c:1"),
        ("2b2o$2b2o2$4o$o2bo!", "xs10_32qr:1"),
        ("bo2bo$o$o3bo$4o4$4o$o3bo$o$bo2bo!", "xq4_6frc:2"),
        ("b2o$2ob3o$b5o$2b3o2$2b3o$b5o$2ob3o$b2o!", "xq4_27dee6z4eb776:1"),
        // No way of parting this in two leaves both halves stable.
        ("6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!", "xs6_bd:2 xs8_32qk:2 xs4_33:1"),
    ] {
        assert_eq!(objects_of(&life(text)), objects, "{text}");
    }
}

#[test]
fn a_pattern_has_not_settled_while_anything_can_still_collide() {
    // The population is 9 for nearly 8,000 generations.
    let block = [(2_003, 2_003), (2_004, 2_003), (2_003, 2_004), (2_004, 2_004)];
    let late = with_cells(Universe::default(), GLIDER.into_iter().chain(block));
    let found = identity_of(&late);
    assert!(found.lifespan > Some(7_990), "{found:?}");

    let early = identify(&late, 5_000, &Options::default()).unwrap();
    assert_eq!((early.kind, early.reason.unwrap().as_str()), (Unknown, "it had not settled after 5000 generations"));
}

/// The glider is set aside at once, as leaving. The Schick engine is too large for that, and is twice as fast.
#[test]
fn a_ship_that_has_been_set_aside_can_still_be_hit() {
    let schick_engine = pattern("bo2bo$o$o3bo$4o9b2o$6b3o5b2o$6b2ob2o6b3o$6b3o5b2o$4o9b2o$o3bo$o$bo2bo!", "B3/S23");
    let mut collisions = 0;
    for y in (-260..-140).step_by(10) {
        let start = with_cells(schick_engine.clone(), GLIDER.map(|(dx, dy)| (-200 - dx, y + dy)));
        let found = identity_of(&start);
        collisions += usize::from(found.lifespan > Some(0));
        // By then, everything has happened in another engine.
        let later = identity_of(&start.jump(16_384, &Options::default(), &mut |_| ()).unwrap());
        assert_eq!((later.lifespan, objects_of(&later)), (Some(0), objects_of(&found)), "from row {y}");
    }
    assert!(collisions > 0);
}

#[test]
fn objects_are_found_across_the_edges_of_a_torus_and_against_those_of_a_plane() {
    let empty = |rule: &str| Universe { rule: rule.parse().unwrap(), ..Universe::default() };
    let in_the_corners = [(-10, -10), (9, -10), (-10, 9), (9, 9)];
    let torus =
        identity_of(&with_cells(empty("B3/S23:T20,20"), in_the_corners.into_iter().chain([(0, 0), (1, 0), (2, 0)])));
    assert_eq!((torus.kind, torus.period, objects_of(&torus).as_str()), (Oscillator, Some(2), "xp2_7:1 xs4_33:1"));

    let glider = identity_of(&with_cells(empty("B3/S23:T8,8"), GLIDER));
    assert_eq!((glider.period, glider.name.as_deref()), (Some(32), Some("glider")));

    // A table stands only where nothing can be born along its top.
    let table = [(0, -10), (1, -10), (2, -10), (3, -10), (0, -9), (3, -9)];
    let plane = identity_of(&with_cells(empty("B3/S23:P20,20"), table));
    assert_eq!((plane.kind, plane.lifespan, objects_of(&plane).as_str()), (StillLife, Some(0), "zz_GRID:1"));
}

#[test]
fn a_glider_that_goes_to_and_fro_is_part_of_its_oscillator_on_any_grid() {
    let relay = "xp60_vtvz757zac4zzzy0vtvzy0757";
    let open = life(relay);
    assert_eq!((open.period, open.objects.len()), (Some(60), 1));
    for generation in (0..60).step_by(6) {
        let start = pattern(relay, "B3/S23:T120,120").jump(generation, &Options::default(), &mut |_| ()).unwrap();
        assert_eq!(identity_of(&start).objects, open.objects, "from generation {generation}");
    }
}

#[test]
fn where_a_pattern_is_makes_no_difference() {
    let far = with_cells(Universe::default(), GLIDER.map(|(x, y)| (x + (1 << 100), y - (1 << 90))));
    assert_eq!(identity_of(&far), life("glider"));

    let too_wide = identity_of(&with_cells(far, GLIDER));
    assert_eq!((too_wide.kind, too_wide.reason.unwrap().as_str()), (Unknown, "it is more than 268435456 cells across"));
}

#[test]
fn too_little_memory_and_cancelling_are_errors_and_never_answers() {
    let explosion = pattern("r-pentomino", "B1/S");
    let options = Options { memory_bytes: 4 << 20, ..Options::default() };
    assert_eq!(identify(&explosion, 10_000, &options), Err(EngineError::Memory { limit_bytes: 4 << 20 }));

    options.cancel.store(true, Ordering::Relaxed);
    assert_eq!(identify(&explosion, 10_000, &options), Err(EngineError::Cancelled));
}

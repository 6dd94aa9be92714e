//! Trials are single invasions, however they are cut up, and the search finds what it says.

mod common;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use common::{NEVER, finish, generated, parse, seeded, square};
use proptest::prelude::*;
use serde_json::json;
use warren_aliens::{
    AlienCounts, Error, Invasion, Limits, Map, Rules, Share, TrialGoal, TrialPlan, TrialReport, TrialTally, Trials,
};

fn plan_for(aliens: &str, rules: Rules) -> TrialPlan {
    TrialPlan::new(TrialGoal::Aliens(aliens.parse().unwrap()), rules, 40)
}

fn search_for(share: &str, rules: Rules) -> TrialPlan {
    TrialPlan::new(TrialGoal::Destroy(share.parse().unwrap()), rules, 40)
}

fn play_all(map: &Map, plan: &TrialPlan) -> TrialReport {
    let mut engine = Trials::new(map, plan);
    let mut tally = TrialTally::default();
    while let Some(&aliens) = plan.points(map.cities(), &tally).get((tally.trials() / plan.trials) as usize) {
        assert!(aliens <= plan.most_aliens(map.cities()));
        tally.merge(&engine.tally(aliens, 0..plan.trials, &NEVER).unwrap());
    }
    let report = plan.report(map.cities(), &tally);
    assert_eq!(report.points.len(), plan.expected_points(map.cities(), &tally));
    assert!(report.points.len() <= plan.most_points(map.cities()));
    report
}

/// Cities `C0`, `C1` and so on, with one-way roads, loops and dead ends.
fn tangled_map() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::array::uniform4(prop::option::weighted(0.4, 0..100usize)), 1..20).prop_map(|cities| {
        let mut text = String::new();
        for (from, roads) in cities.iter().enumerate() {
            text += &format!("C{from}");
            for (direction, to) in ["north", "east", "south", "west"].iter().zip(roads) {
                text.extend(to.map(|to| format!(" {direction}=C{}", to % cities.len())));
            }
            text += "\n";
        }
        text
    })
}

fn grid_map() -> impl Strategy<Value = String> {
    (2..12u64, 0.0..0.5, any::<u64>())
        .prop_map(|(side, missing, seed)| generated(square(side, seed).missing(missing).unwrap()))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_trial_is_the_invasion_with_its_seed(
        text in prop_oneof![tangled_map(), grid_map()],
        aliens in prop_oneof![1..8u64, 1..200u64],
        rules in prop_oneof![Just(Rules::AliensMove), Just(Rules::CitiesMove)],
        fight_at in 2..5u32,
        max_moves in prop_oneof![0..5u32, Just(500)],
        seed in prop_oneof![any::<u64>(), Just(u64::MAX - 1)],
    ) {
        let map = Arc::new(parse(&text));
        let names: Vec<&str> = text.lines().map(|line| line.split(' ').next().unwrap()).collect();
        let mut plan = plan_for("1", rules);
        plan.fight_at = fight_at;
        plan.max_moves = max_moves;
        plan.seed = seed;
        let mut engine = Trials::new(&map, &plan);
        for trial in 0..6 {
            let settings = warren_aliens::Settings { aliens, rules, fight_at, max_moves, seed: seed.wrapping_add(trial) };
            let invasion = finish(Invasion::new(map.clone(), settings, &Limits::MAX, 1).unwrap());
            let tally = engine.tally(aliens, trial..trial + 1, &NEVER).unwrap();
            let got = &plan.report(map.cities(), &tally).points[0];
            let want = invasion.outcome();
            prop_assert_eq!(
                [got.destroyed.max, got.trapped.max, got.survivors.max, got.rounds.max],
                [want.destroyed, want.trapped, want.survivors, want.rounds]
            );
            let ruins: Vec<String> = invasion.fights_after(0).map(|fight| fight.city).collect();
            let fell = names.iter().map(|&name| f64::from(ruins.iter().any(|ruin| ruin == name)));
            prop_assert_eq!(tally.chances(aliens).unwrap(), fell.collect::<Vec<_>>());
            prop_assert_eq!(engine.warnings(&map), invasion.warnings());
        }
    }
}

#[test]
fn boundaries_and_order_do_not_show() {
    let map = parse(generated(square(8, 1)));
    let mut engine = Trials::new(&map, &plan_for("30", Rules::AliensMove));
    let whole = engine.tally(30, 0..50, &NEVER).unwrap();
    assert_eq!(engine.tally(30, 0..50, &AtomicBool::new(true)), Err(Error::Cancelled));
    let mut merged = TrialTally::default();
    for range in [31..50, 7..7, 0..1, 7..31, 1..7] {
        merged.merge(&engine.tally(30, range, &NEVER).unwrap());
    }
    let text = serde_json::to_string(&merged).unwrap();
    assert_eq!(text, serde_json::to_string(&whole).unwrap());
    assert_eq!(serde_json::from_str::<TrialTally>(&text).unwrap(), whole);
}

fn tally_of(points: serde_json::Value) -> TrialTally {
    let point = |destroyed| json!({"destroyed": destroyed, "trapped": {}, "survivors": {}, "rounds": {}, "falls": [1]});
    let points: serde_json::Map<_, _> =
        points.as_object().unwrap().iter().map(|(aliens, destroyed)| (aliens.clone(), point(destroyed))).collect();
    serde_json::from_value(json!({"points": points})).unwrap()
}

/// The expected values are those of Python's `statistics`, with inclusive quantiles.
#[test]
fn a_spread_has_the_usual_statistics() {
    let tally = tally_of(json!({"9": {"2": 1, "4": 3, "5": 2, "7": 1, "9": 1}, "10": {"3": 1}}));
    let report = plan_for("9,10", Rules::AliensMove).report(10, &tally);
    assert_eq!(
        json!([report.points[0].destroyed, report.points[1].destroyed]),
        json!([
            {"mean": 5.0, "sd": 2.1381, "min": 2, "p5": 2.7, "median": 4.5, "p95": 8.3, "max": 9},
            {"mean": 3.0, "sd": null, "min": 3, "p5": 3.0, "median": 3.0, "p95": 3.0, "max": 3},
        ])
    );
}

#[test]
fn the_search_ends_where_one_alien_fewer_falls_short() {
    let map = parse(generated(square(10, 1)));
    for rules in [Rules::AliensMove, Rules::CitiesMove] {
        for (share, cities) in [("1%", 1.0), ("50%", 50.0), ("1", 100.0)] {
            let mut plan = search_for(share, rules);
            plan.trials = 10;
            plan.max_moves = 100;
            let report = play_all(&map, &plan);
            let needed = report.needed.unwrap();
            let mut check = plan.clone();
            check.goal = TrialGoal::Aliens(format!("{},{needed}", needed - 1).parse().unwrap());
            let means: Vec<f64> = play_all(&map, &check).points.iter().map(|point| point.destroyed.mean).collect();
            assert!(means[0] < cities && means[1] >= cities, "{share}: {needed} aliens, {means:?}");
            assert!(report.points.iter().all(|point| (point.destroyed.mean >= cities) == (point.aliens >= needed)));
            assert!(report.needed_between.is_none_or(|[low, high]| low < needed && needed <= high));
        }
    }
}

#[test]
fn the_search_copes_with_a_curve_that_dips_or_never_arrives() {
    let mut plan = search_for("50%", Rules::AliensMove);
    plan.trials = 2;
    let dips = tally_of(
        json!({"4": {"1": 2}, "8": {"0": 2}, "16": {"2": 2}, "12": {"4": 2}, "10": {"1": 1, "3": 1}, "9": {"1": 2}}),
    );
    assert_eq!(plan.points(4, &dips), [4, 8, 16, 12, 10, 9]);
    let report = plan.report(4, &dips);
    assert_eq!((report.needed, report.needed_between, report.out_of_reach), (Some(10), Some([9, 12]), false));

    let short = json!({"1": 2});
    let flat = tally_of(json!({"4": short, "8": short, "16": short, "32": short, "64": short, "128": short}));
    let report = plan.report(4, &flat);
    assert_eq!((report.needed, report.out_of_reach), (None, true));

    let half_played = tally_of(json!({"4": {"4": 1}}));
    assert_eq!(plan.points(4, &half_played), [4]);
    assert_eq!(plan.report(4, &half_played).needed, None);
}

#[test]
fn lists_are_read_as_people_write_them() {
    let lists: [(&str, &[u64]); 10] = [
        ("500,4000", &[500, 4000]),
        ("100,400", &[100, 400]),
        ("5,000", &[5000]),
        ("1,500,000", &[1_500_000]),
        ("1,500 4,000", &[1500, 4000]),
        ("1,500, 20;3", &[3, 20, 1500]),
        ("1000..3500/1000", &[1000, 2000, 3000]),
        ("1,000..3,000/1,000", &[1000, 2000, 3000]),
        ("2^3,1..3,2,1e2", &[1, 2, 3, 8, 100]),
        (" 7, ", &[7]),
    ];
    for (text, want) in lists {
        let counts: AlienCounts = text.parse().unwrap();
        assert_eq!(counts.as_slice(), want, "{text}");
        assert_eq!(counts.to_string().parse(), Ok(counts));
    }
    for (text, cause) in [
        ("", "empty"),
        ("5,0", "at least 1 alien"),
        ("500,4,000", "with spaces"),
        ("9..1", "must rise"),
        ("1..9/0", "must rise"),
        ("1..2^63", "the limit is 100"),
        ("ten", "`ten` is not a whole number"),
    ] {
        let error = text.parse::<AlienCounts>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    for written in [json!([4000, "5e2"]), json!("500,4000"), json!([500.0, "4,000"])] {
        assert_eq!(json!(serde_json::from_value::<AlienCounts>(written).unwrap()), json!([500, 4000]));
    }
}

#[test]
fn shares_are_percentages_or_fractions() {
    for (text, want) in [("50%", "50%"), ("0.125", "12.5%"), (" 33.3 % ", "33.3%"), ("1", "100%")] {
        assert_eq!(text.parse::<Share>().unwrap().to_string(), want);
    }
    for text in ["50", "0", "101%", "-5%", "NaN", "half", ""] {
        assert!(text.parse::<Share>().unwrap_err().to_string().contains("50% or 0.5"), "{text}");
    }
    let plan = search_for("0.5", Rules::CitiesMove);
    let written = json!({"destroy": "50%", "trials": 100, "rules": 2, "fightAt": 3, "maxMoves": 10000, "seed": "40"});
    assert_eq!(json!(plan), written);
    assert_eq!(serde_json::from_value::<TrialPlan>(written).unwrap(), plan);
}

#[test]
fn plans_past_a_limit_are_refused() {
    let refusal = |plan: &TrialPlan, cities| plan.validate_for(cities, &Limits::MAX).unwrap_err().to_string();
    let mut plan = plan_for("1..100", Rules::AliensMove);
    assert_eq!(plan.validate_for(500_000, &Limits::MAX), Ok(()));
    assert!(refusal(&plan, 500_001).contains("cities times numbers of aliens"));
    plan.trials = 0;
    assert!(refusal(&plan, 9).contains("at least 1 trial"));
    plan.trials = TrialPlan::MAX_TRIALS + 1;
    assert!(refusal(&plan, 9).contains("too many trials"));
    assert!(refusal(&plan_for("10000001", Rules::AliensMove), 9).contains("too many aliens"));
    let mut search = search_for("50%", Rules::AliensMove);
    search.fight_at = u32::MAX;
    assert!(refusal(&search, 9).contains("50% is out of reach"));
}

#[test]
fn csv_keeps_names_as_text() {
    let map = parse("-1+2\n");
    let plan = plan_for("1,2", Rules::AliensMove);
    let mut engine = Trials::new(&map, &plan);
    let mut tally = engine.tally(1, 0..3, &NEVER).unwrap();
    tally.merge(&engine.tally(2, 0..3, &NEVER).unwrap());
    let mut cities = Vec::new();
    tally.write_cities_csv(&parse("-1+2\nAsh, Kent\n"), &mut cities).unwrap();
    assert_eq!(String::from_utf8(cities).unwrap(), "city,1,2\n'-1+2,0,1\n\"Ash, Kent\",0,0\n");

    let mut points = Vec::new();
    plan.report(1, &tally).write_csv(&mut points).unwrap();
    let points = String::from_utf8(points).unwrap();
    let rows: Vec<&str> = points.lines().collect();
    assert!(rows[0].starts_with("aliens,trials,destroyed_mean,destroyed_sd,") && rows[0].ends_with(",rounds_max"));
    assert!(rows[2].starts_with("2,3,1,0,1,1,1,1,1,0,"), "{points}");
}

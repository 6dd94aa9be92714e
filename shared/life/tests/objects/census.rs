use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use warren_life::{Cells, Census, CensusTally, EngineError, Options, PatternKind, Rule, Soups, Symmetry};

use crate::{identity_of, objects_of, pattern};

fn soups(seed: &str, rule: &str, symmetry: &str) -> Soups {
    Soups::new(seed, rule.parse().unwrap(), symmetry.parse().unwrap()).unwrap()
}

fn tally(soups: &Soups, indices: Range<u64>) -> CensusTally {
    tally_by(&mut Census::new(soups.clone()), indices)
}

fn tally_by(census: &mut Census, indices: Range<u64>) -> CensusTally {
    let mut tally = CensusTally::default();
    census.add(indices, &mut tally, &AtomicBool::new(false)).unwrap();
    tally
}

fn rows<const COLUMNS: usize>(table: &str) -> Vec<[&str; COLUMNS]> {
    table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t')).try_into().unwrap()).collect()
}

fn from_top_left(cells: &Cells) -> BTreeSet<(i128, i128)> {
    let bounds = cells.bounds().unwrap();
    cells.iter().map(|(x, y)| (x - bounds.x, y - bounds.y)).collect()
}

#[test]
fn soups_are_those_of_apgsearch_in_every_symmetry() {
    let cases = rows(include_str!("../cases/census/soups.tsv"));
    for [text, symmetry, cells] in &cases {
        let (seed, index) = text.split_at(text.find(|char: char| char.is_ascii_digit()).unwrap());
        let soup = soups(seed, "B3/S23", symmetry).soup(index.parse().unwrap());
        assert_eq!(
            from_top_left(soup.cells.live()),
            from_top_left(pattern(cells, "B3/S23").cells.live()),
            "{text} {symmetry}"
        );
    }
    assert_eq!(BTreeSet::from_iter(cases.iter().map(|case| case[1])).len(), Symmetry::ALL.len());
}

/// The table comes from another program, which ran each soup to generation 2^17.
#[test]
fn the_counts_are_the_known_ones() {
    for [seed, rule, symmetry, first, count, unsettled, objects] in rows(include_str!("../cases/census/expected.tsv")) {
        let first: u64 = first.parse().unwrap();
        let report = tally(&soups(seed, rule, symmetry), first..first + count.parse::<u64>().unwrap()).report();
        let found = BTreeSet::from_iter(report.objects.iter().map(|it| format!("{}:{}", it.apgcode, it.count)));
        assert_eq!(found, objects.split(' ').map(String::from).collect(), "{rule} from {first}");
        assert_eq!(Vec::from_iter(report.unsettled.iter().map(|soup| soup.index.to_string())).join(" "), unsettled);
    }
}

#[test]
fn neither_boundaries_nor_a_warm_engine_show_in_a_tally() {
    for (rule, symmetry) in [("B3/S23", "C1"), ("B3/S23", "D8_1"), ("B36/S125", "C2_4"), ("B3678/S34678", "C1")] {
        let soups = soups("parts", rule, symmetry);
        let mut census = Census::new(soups.clone());
        let mut parts = CensusTally::default();
        for indices in [70..120, 0..1, 31..70, 1..31] {
            parts.merge(&tally_by(&mut census, indices));
        }
        assert_eq!(parts, tally(&soups, 0..120), "{rule} {symmetry}");
    }
}

#[test]
fn samples_and_lifespans_lead_to_soups_that_have_them() {
    let soups = soups("samples", "B3/S23", "D4_+2");
    let report = tally(&soups, 0..60).report();
    for object in &report.objects {
        let found = identity_of(&soups.soup(object.samples[0]));
        assert!(found.objects.iter().any(|it| it.apgcode == object.apgcode), "{object:?}");
    }
    let mut lifespans = Vec::from_iter((0..60).filter_map(|index| identity_of(&soups.soup(index)).lifespan));
    lifespans.sort_by(|a, b| b.cmp(a));
    assert_eq!(Vec::from_iter(report.longest.iter().map(|soup| soup.lifespan)), lifespans[..10]);
}

/// Other engines take each soup to its lifespan, and to the generation before.
#[test]
fn a_soup_is_its_ash_from_its_lifespan_on_and_no_sooner() {
    for (rule, symmetry) in [("B3/S23", "C1"), ("B3/S23", "C4_1"), ("B368/S245", "C1"), ("B36/S125", "D2_x")] {
        for index in 0..12 {
            let soup = soups("ash", rule, symmetry).soup(index);
            let found = identity_of(&soup);
            let after = |generations: u64| {
                identity_of(&soup.jump(generations.into(), &Options::default(), &mut |_| ()).unwrap())
            };
            let lifespan = found.lifespan.unwrap();
            assert_eq!(after(lifespan - 1).lifespan, Some(1), "{rule} {symmetry} {index}");
            let much_later = after(lifespan + 100_000);
            assert_eq!((much_later.lifespan, objects_of(&much_later)), (Some(0), objects_of(&found)));
        }
    }
}

#[test]
fn a_soup_that_explodes_is_reported_and_adds_no_objects() {
    let report = tally(&soups("boom", "B2/S", "C1"), 5..6).report();
    assert_eq!((report.soups_done, report.unsettled_total, report.total_objects), (1, 1, 0));
    assert_eq!((report.unsettled[0].index, report.unsettled[0].kind), (5, PatternKind::Unknown));
}

#[test]
fn bad_settings_are_refused_by_name_and_a_census_can_be_cancelled() {
    let refusal =
        |seed: &str, rule: &str| Soups::new(seed, rule.parse().unwrap(), Symmetry::default()).unwrap_err().to_string();
    assert_eq!(refusal("a", "B3/S23:T9,9"), "soups run on the unbounded plane, so leave `:T9,9` out of the rule");
    assert_eq!(refusal(&"é".repeat(200), "B3/S23"), "a seed is at most 256 bytes, not 400");
    assert!("C3".parse::<Symmetry>().unwrap_err().to_string().contains("choose from C1, C2_1"));
    assert_eq!("d4_ 2".parse::<Symmetry>().unwrap().to_string(), "D4_+2");

    let mut census = Census::new(Soups::new("a", Rule::LIFE.into(), Symmetry::default()).unwrap());
    assert_eq!(
        census.add(0..u64::MAX, &mut CensusTally::default(), &AtomicBool::new(true)),
        Err(EngineError::Cancelled)
    );
}

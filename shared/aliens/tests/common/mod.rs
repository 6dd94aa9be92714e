//! What the tests of this crate share.
#![allow(dead_code, reason = "each test file uses a part")]

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use proptest::test_runner::{Config, RngSeed};
use warren_aliens::{Generator, Invasion, Limits, Map, Rules, Settings};

pub static NEVER: AtomicBool = AtomicBool::new(false);

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn case(path: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(path)).unwrap()
}

/// The rows of a table of cases, by column name.
pub fn table(path: &str) -> Vec<HashMap<String, String>> {
    let text = String::from_utf8(case(path)).unwrap();
    let mut rows = text.lines().map(|line| line.split('\t').map(String::from));
    let header = rows.next().unwrap();
    let rows: Vec<_> = rows.map(|row| header.clone().zip(row).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

pub fn parse(text: impl AsRef<[u8]>) -> Map {
    Map::parse(text.as_ref(), &Limits::MAX, 1).unwrap()
}

pub fn start(text: impl AsRef<[u8]>, settings: Settings, threads: usize) -> Invasion {
    Invasion::new(Arc::new(parse(text)), settings, &Limits::MAX, threads).unwrap()
}

pub fn finish(mut invasion: Invasion) -> Invasion {
    invasion.advance(u32::MAX, &NEVER).unwrap();
    invasion
}

pub fn standing(invasion: &Invasion) -> String {
    let mut text = Vec::new();
    invasion.write_map(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The map as it is written before any alien lands.
pub fn rewritten(text: impl AsRef<[u8]>, rules: Rules) -> String {
    standing(&start(text, Settings::new(1, rules, 0), 1))
}

pub fn square(side: u64, seed: u64) -> Generator {
    Generator::new(side, seed, &Limits::MAX).unwrap()
}

pub fn generated(generator: Generator) -> String {
    let mut text = Vec::new();
    generator.write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

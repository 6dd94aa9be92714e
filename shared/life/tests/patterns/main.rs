//! Patterns and their files, through the public API.

mod boards;
mod library;
mod reading;
mod refusals;
mod writing;

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use warren_life::{Cells, Error, Format, Limits, Options, Pattern, WriteOptions, jump};

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/life-files")
}

fn try_read(file: impl AsRef<[u8]>) -> Result<Pattern, Error> {
    warren_life::read(file.as_ref(), None, &Limits::default())
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> Pattern {
    try_read(file).unwrap()
}

fn try_write(pattern: &Pattern, format: Format, options: &WriteOptions) -> Result<Vec<u8>, Error> {
    let mut file = Vec::new();
    warren_life::write(pattern, format, options, &mut file).map(|()| file)
}

fn write(pattern: &Pattern, format: Format) -> Vec<u8> {
    try_write(pattern, format, &WriteOptions::default()).unwrap()
}

fn gzip(file: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, file).unwrap();
    encoder.finish().unwrap()
}

fn after(pattern: &Pattern, generations: u128) -> Pattern {
    jump(pattern, generations, &Options::default(), &mut |_| ()).unwrap()
}

/// A square of 2^100 cells a side with one live cell in every 8x8 block.
fn astronomical() -> Pattern {
    let levels = (4..=100).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    read(format!("[M2]\n*$\n{}", String::from_iter(levels)))
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// Short and long runs of cells around the origin, so that they cross tile edges and axes.
fn any_cells() -> impl Strategy<Value = Cells> {
    let run = (-150..150i128, -70..70i128, prop_oneof![4 => 1..4i128, 1 => 4..140i128]);
    prop::collection::vec(run, 0..60)
        .prop_map(|runs| runs.into_iter().flat_map(|(x, y, length)| (x..x + length).map(move |x| (x, y))).collect())
}

//! The map that a command names, or else what is piped in, or else one that a person is asked for.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use warren_aliens::{Limits, Map, clean_pasted_map, from_utf16};

use crate::{ask, terminal};

/// A map is parsed even for a server, so that a bad one is refused in the same words as without a server, and a person
/// can be asked for another.
pub struct MapFile {
    text: Vec<u8>,
    map: Map,
}

impl MapFile {
    pub fn open(path: Option<&Path>, threads: usize) -> anyhow::Result<Self> {
        match path {
            Some(path) => Self::read(path, threads),
            None if io::stdin().is_terminal() => ask::for_path("Path of the map:", |path| Self::read(path, threads)),
            None => Self::read(Path::new("-"), threads),
        }
    }

    fn read(path: &Path, threads: usize) -> anyhow::Result<Self> {
        let text = clean_pasted_map(read_input(path)?.into()).into_owned();
        let never_cancelled = AtomicBool::new(false);
        let map = Map::parse_file(&text, &Limits::MAX, threads, &never_cancelled)
            .with_context(|| terminal::input_name(path))?;
        Ok(Self { text, map })
    }

    pub fn cities(&self) -> u32 {
        self.map.cities()
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn into_map(self) -> Map {
        self.map
    }

    /// The text, for a server. A map of one line gets a line end, or the server would take it for one whose lines
    /// `curl -d` has joined.
    pub fn into_upload(self) -> Vec<u8> {
        if self.text.contains(&b'\n') {
            return self.text;
        }
        [&from_utf16(&self.text)[..], b"\n"].concat()
    }
}

/// Reads a file, or standard input for `-`.
fn read_input(path: &Path) -> anyhow::Result<Vec<u8>> {
    if path != Path::new("-") {
        return fs::read(path).with_context(|| format!("cannot read {}", terminal::input_name(path)));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(bytes)
}

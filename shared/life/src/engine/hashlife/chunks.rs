//! The division of HashLife's memory into chunks. A chunk holds nodes of one level, or a part of one level's table.
//!
//! Low levels are looked up far more often than high ones, so keeping the levels apart keeps them in the cache.

use std::ops::Range;

use super::nodes::{Id, LEVELS, words_per_node};

/// 64 branches or 12 leaves.
pub(super) const CHUNK_WORDS: usize = 192;

/// This many nodes fill two thirds of one chunk of a table.
const NODES_PER_TABLE_CHUNK: usize = 192;

/// Why a stride was interrupted. Small, since it passes through every call of the recursion.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Stop {
    Cancelled,
    Full,
    /// The table of this level must grow, which it can do only while no thread uses it.
    Crowded(u32),
    /// The allowance of work is used up, or another thread has stopped.
    Paused,
}

/// Where the nodes of a chunk lie. They are used in order, and the key at an unused place is all zeros.
pub(super) fn places(chunk: u32, level: u32) -> impl Iterator<Item = Id> {
    let first = chunk * CHUNK_WORDS as Id;
    (first..first + CHUNK_WORDS as Id).step_by(words_per_node(level))
}

pub(super) struct Chunks {
    total: usize,
    /// No chunk from this one on is in use. The first chunk is never handed out, since empty space lies there.
    pub end: usize,
    /// What is left of outgrown tables.
    free: Vec<u32>,
    /// For each level, the chunks of its nodes.
    pub of_level: Vec<Vec<u32>>,
}

impl Chunks {
    pub fn new(total: usize) -> Self {
        Self { total, end: 1, free: Vec::new(), of_level: vec![Vec::new(); LEVELS] }
    }

    pub fn emptied(&self) -> Self {
        Self::new(self.total)
    }

    pub fn percent_full(&self) -> usize {
        self.percent(self.end - self.free.len())
    }

    pub fn percent(&self, chunks: usize) -> usize {
        chunks * 100 / self.total
    }

    pub fn fits_one_more(&self, level: u32, table: &Range<usize>) -> bool {
        self.places(level, 1) <= table.len() * NODES_PER_TABLE_CHUNK
    }

    /// How many nodes the chunks of `level` can hold, with some more chunks.
    fn places(&self, level: u32, more_chunks: usize) -> usize {
        (self.of_level[level as usize].len() + more_chunks) * CHUNK_WORDS / words_per_node(level)
    }

    pub fn take_for_nodes(&mut self, level: u32) -> Result<u32, Stop> {
        let chunk = match self.free.pop() {
            Some(chunk) => chunk,
            None => self.take_from_end(1)?.start as u32,
        };
        self.of_level[level as usize].push(chunk);
        Ok(chunk)
    }

    /// Room for a table that serves the chunks of `level` and some more. Small tables grow in large steps, since each
    /// step stops the work.
    pub fn take_for_table(&mut self, level: u32, more_chunks: usize) -> Result<Range<usize>, Stop> {
        let small = (self.total / 256).min(256);
        let mut len = (small / 32).max(1);
        while len * NODES_PER_TABLE_CHUNK < self.places(level, more_chunks) {
            len *= if len < small { 4 } else { 2 };
        }
        self.take_from_end(len)
    }

    pub fn give_back(&mut self, table: Range<usize>) {
        self.free.extend(table.rev().map(|chunk| chunk as u32));
    }

    fn take_from_end(&mut self, len: usize) -> Result<Range<usize>, Stop> {
        if self.end + len > self.total {
            return Err(Stop::Full);
        }
        self.end += len;
        Ok(self.end - len..self.end)
    }
}

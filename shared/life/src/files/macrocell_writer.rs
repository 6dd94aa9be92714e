//! Writes Golly's macrocell format.

use std::array;
use std::io::{self, Write};

use foldhash::HashMap;

use super::macrocell_reader::BLOCK_LEVEL;
use super::notes::{Notes, RLE_TAGS};
use super::output::Output;
use crate::budget::Budget;
use crate::error::Error;
use crate::limits::Limits;
use crate::node::{Node, TILE_LEVEL, Tile};
use crate::states::{ByteTile, Planes, SquareKey, StateSquare};
use crate::transform::RowShift;
use crate::universe::Universe;

/// The most squares smaller than a tile that the writer remembers, in about 15 MB. A large soup has millions, which
/// seldom come twice. One that has been forgotten is simply written again.
const MAX_PARTS: usize = 450_000;

pub(super) fn write(pattern: &Universe, notes: &Notes, budget: Budget, out: &mut Output) -> Result<(), Error> {
    let cells = pattern.cells.try_map(|plane| plane.shifted_one_row(RowShift::Up, budget))?;
    writeln!(out, "[M2] (warren)\n#R {}", pattern.rule)?;
    if pattern.generation != 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    notes.write(RLE_TAGS, out)?;
    let root = cells.root();
    let mut writer = Writer {
        out,
        limits: &budget.limits,
        has_states: pattern.rule.square().is_none(),
        lines: 0,
        by_key: HashMap::default(),
        tiles: HashMap::default(),
        branches: HashMap::default(),
        parts: HashMap::default(),
    };
    writer.node(root.square(), cells.live().level())?;
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    Block([u8; 8]),
    Branch(u32, [u32; 4]),
}

/// What the writer's tables cost for each entry, in bytes, with the room that a hash table keeps free.
const ENTRY_COST_BYTES: u128 = 64;

/// Writes each distinct square once. Every method gives the square's number, or 0 for an empty one.
struct Writer<'a, 'b> {
    out: &'a mut Output<'b>,
    limits: &'a Limits,
    /// Golly has another form for the rules of its algorithms with many states: no blocks, but squares down to 2x2.
    has_states: bool,
    lines: u32,
    by_key: HashMap<SquareKey, u32>,
    tiles: HashMap<Planes<Option<&'a Tile>>, u32>,
    /// Squares larger than a tile.
    branches: HashMap<Content, u32>,
    parts: HashMap<Content, u32>,
}

impl<'a> Writer<'a, '_> {
    fn node(&mut self, square: StateSquare<'a>, level: u32) -> Result<u32, Error> {
        if square.is_empty() {
            return Ok(0);
        }
        if let Some(&known) = self.by_key.get(&square.key()) {
            return Ok(known);
        }
        let number = match level {
            TILE_LEVEL => self.tile(&square)?,
            _ => self.branch(level, |writer, index| writer.node(square.quarter(index), level - 1))?,
        };
        self.by_key.insert(square.key(), number);
        Ok(number)
    }

    fn tile(&mut self, square: &StateSquare<'a>) -> Result<u32, Error> {
        let planes = square.map(|node| node.and_then(Node::rows));
        if let Some(&known) = self.tiles.get(&planes) {
            return Ok(known);
        }
        if self.parts.len() > MAX_PARTS {
            self.parts.clear();
        }
        let number = match planes.live {
            Some(rows) if !self.has_states => self.part(rows, TILE_LEVEL, 0, 0)?,
            _ => self.part_with_states(&square.tile(), TILE_LEVEL, 0, 0)?,
        };
        self.tiles.insert(planes, number);
        Ok(number)
    }

    fn part_with_states(&mut self, tile: &ByteTile, level: u32, x: usize, y: usize) -> Result<u32, Error> {
        if level == 0 {
            return Ok(tile[y][x].into());
        }
        let half = 1 << (level - 1);
        self.branch(level, |writer, index| {
            writer.part_with_states(tile, level - 1, x + index % 2 * half, y + index / 2 * half)
        })
    }

    fn part(&mut self, rows: &Tile, level: u32, x: usize, y: usize) -> Result<u32, Error> {
        if level == BLOCK_LEVEL {
            return self.line(Content::Block(array::from_fn(|row| (rows[y + row] >> x) as u8)));
        }
        let half = 1 << (level - 1);
        self.branch(level, |writer, index| writer.part(rows, level - 1, x + index % 2 * half, y + index / 2 * half))
    }

    fn branch(&mut self, level: u32, quarter: impl Fn(&mut Self, usize) -> Result<u32, Error>) -> Result<u32, Error> {
        let quarters = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.line(Content::Branch(level, quarters))
    }

    fn line(&mut self, content: Content) -> Result<u32, Error> {
        if matches!(content, Content::Block([0, 0, 0, 0, 0, 0, 0, 0]) | Content::Branch(_, [0, 0, 0, 0])) {
            return Ok(0);
        }
        let entries = self.tiles.len() + self.branches.len() + self.parts.len();
        self.limits.check_memory(entries as u128 * ENTRY_COST_BYTES)?;
        let too_long = || Error::Limit(format!("a macrocell file has at most {} nodes", u32::MAX));
        let next = self.lines.checked_add(1).ok_or_else(too_long)?;
        let table = match content {
            Content::Branch(level, _) if level > TILE_LEVEL => &mut self.branches,
            _ => &mut self.parts,
        };
        let number = *table.entry(content).or_insert(next);
        if number != next {
            return Ok(number);
        }
        self.lines = next;
        match content {
            Content::Block(rows) => write_block(rows, self.out)?,
            Content::Branch(level, [nw, ne, sw, se]) => writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?,
        }
        Ok(number)
    }
}

fn write_block(rows: [u8; 8], out: &mut Output) -> io::Result<()> {
    let height = 8 - rows.iter().rev().take_while(|&&row| row == 0).count();
    for row in &rows[..height] {
        let cells: [u8; 8] = array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
        out.write_all(&cells[..8 - row.leading_zeros() as usize])?;
        out.write_all(b"$")?;
    }
    writeln!(out)
}

//! Golly's macrocell format: a quadtree with sharing, like ours, but with 8x8 leaves and its centre one row lower.

use std::array;
use std::collections::HashMap;
use std::io::{self, Write};

use super::line::{TextLine, split_tag};
use super::metadata::Metadata;
use super::output::Output;
use super::source::Source;
use crate::budget::Budget;
use crate::canvas::too_far_from_origin;
use crate::cells::Cells;
use crate::error::Error;
use crate::limits::Limits;
use crate::node::{BRANCH_COST_BYTES, MAX_LEVEL, Node, TILE_COST_BYTES, TILE_LEVEL, Tile};
use crate::pattern::Pattern;
use crate::transform::RowShift;

/// The level of the format's leaves.
const BLOCK_LEVEL: u32 = 3;

/// What a line of the file describes.
enum Square {
    /// Up to 8x8 cells, with a byte for each row.
    Block(u64),
    /// Smaller than a tile: the numbers of its quarters.
    Part([usize; 4]),
    Node(Option<Node>),
}

/// The squares of a file so far, each with its level. The file counts them from 1.
struct Squares(Vec<(u32, Square)>);

pub(super) fn read(source: &mut Source, metadata: &mut Metadata) -> Result<Cells, Error> {
    let mut squares = Squares(Vec::new());
    let mut bytes = 0;
    while let Some(line) = source.next_line_after_blanks()? {
        let (level, square) = match split_tag(line.text()) {
            ("#R", rule) => {
                metadata.set_rule(&line, rule)?;
                continue;
            }
            ("#G", generation) => {
                metadata.generation = line.parse("a generation", generation)?;
                continue;
            }
            (tag, _) if tag.is_empty() || tag.starts_with('#') => continue,
            (tag, _) if tag.starts_with(['.', '*', '$']) => (BLOCK_LEVEL, Square::Block(read_block(&line)?)),
            (level, quarters) => squares.read_branch(&line, level, quarters, metadata)?,
        };
        bytes += u128::from(if level == TILE_LEVEL { TILE_COST_BYTES } else { BRANCH_COST_BYTES });
        metadata.budget.limits.check_memory(bytes)?;
        squares.0.push((level, square));
    }
    match squares.0.last() {
        None => Ok(Cells::default()),
        Some(&(level, Square::Node(ref root))) if level > TILE_LEVEL => {
            Cells::from_root(root.clone(), level).shifted_one_row(RowShift::Down, metadata.budget)
        }
        Some(&(level, _)) => {
            let mut rows = [0; 64];
            let half = 1 << (level - 1);
            squares.paint(squares.0.len(), &mut rows, 0, 0);
            Cells::from_tiles([(0, 0, rows)]).moved(-half, 1 - half, metadata.budget)
        }
    }
}

fn read_block(line: &TextLine) -> Result<u64, Error> {
    let mut block = 0;
    let mut x = 0;
    let mut y = 0;
    for symbol in line.text().matches(|_| true) {
        match symbol {
            "$" if y < 8 => {
                x = 0;
                y += 1;
            }
            "." | "*" if x < 8 && y < 8 => {
                block |= u64::from(symbol == "*") << (8 * y + x);
                x += 1;
            }
            "." | "*" | "$" => return Err(line.error(symbol, "a macrocell leaf has at most 8 rows of 8 cells")),
            _ => return Err(line.expected("., * or $", symbol)),
        }
    }
    Ok(block)
}

impl Squares {
    fn get(&self, number: usize) -> Option<&(u32, Square)> {
        self.0.get(number.checked_sub(1)?)
    }

    /// Reads `level nw ne sw se`. At level 1 the quarters are the states of cells.
    fn read_branch(
        &self,
        line: &TextLine,
        level: &str,
        quarters: &str,
        metadata: &Metadata,
    ) -> Result<(u32, Square), Error> {
        let level = line.parse::<std::num::NonZero<u32>>("a macrocell leaf or level", level)?.get();
        if level >= MAX_LEVEL {
            return Err(too_far_from_origin());
        }
        let Ok(fields) = <[&str; 4]>::try_from(Vec::from_iter(quarters.split_whitespace().take(5))) else {
            return Err(line.expected("four node numbers", quarters));
        };
        let mut numbers = [0; 4];
        let mut block = 0;
        for (index, field) in fields.into_iter().enumerate() {
            let number: u32 = line.parse("a node number", field)?;
            numbers[index] = number as usize;
            let cells = match self.get(numbers[index]) {
                _ if level == 1 => metadata.is_alive(number).map_err(|cause| line.error(field, cause))?.into(),
                None if number == 0 => 0,
                None => return Err(line.error(field, format!("node {number} is used before it is defined"))),
                Some((below, _)) if below + 1 != level => {
                    return Err(line.error(field, format!("node {number} has level {below}, not {}", level - 1)));
                }
                Some((_, Square::Block(cells))) => *cells,
                Some(_) => 0,
            };
            if level <= BLOCK_LEVEL {
                block |= cells << ((index / 2 * 8 + index % 2) << (level - 1));
            }
        }
        let square = match level {
            ..=BLOCK_LEVEL => Square::Block(block),
            TILE_LEVEL => {
                let mut rows = [0; 64];
                self.paint_quarters(numbers, level, &mut rows, 0, 0);
                Square::Node(Node::leaf(&rows))
            }
            _ if level < TILE_LEVEL => Square::Part(numbers),
            _ => Square::Node(Node::branch(numbers.map(|number| match self.get(number) {
                Some((_, Square::Node(node))) => node.clone(),
                _ => None,
            }))),
        };
        Ok((level, square))
    }

    /// Draws a square of at most a tile's size with its top left at (x, y).
    fn paint(&self, number: usize, rows: &mut Tile, x: usize, y: usize) {
        match self.get(number) {
            None => {}
            Some((_, Square::Block(block))) => {
                for (row, cells) in rows[y..].iter_mut().zip(block.to_le_bytes()) {
                    *row |= u64::from(cells) << x;
                }
            }
            Some((level, Square::Part(quarters))) => self.paint_quarters(*quarters, *level, rows, x, y),
            Some((_, Square::Node(leaf))) => *rows = leaf.as_ref().and_then(Node::rows).copied().unwrap_or(*rows),
        }
    }

    fn paint_quarters(&self, quarters: [usize; 4], level: u32, rows: &mut Tile, x: usize, y: usize) {
        let half = 1 << (level - 1);
        for (index, number) in quarters.into_iter().enumerate() {
            self.paint(number, rows, x + index % 2 * half, y + index / 2 * half);
        }
    }
}

pub(super) fn write(pattern: &Pattern, budget: Budget, out: &mut Output) -> Result<(), Error> {
    let cells = pattern.cells.shifted_one_row(RowShift::Up, budget)?;
    writeln!(out, "[M2] (warren)\n#R {}", pattern.rule)?;
    if pattern.generation != 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    let mut writer = Writer { out, limits: &budget.limits, by_id: HashMap::new(), by_content: HashMap::new() };
    if let Some(root) = cells.root() {
        writer.node(root, cells.level())?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    Block([u8; 8]),
    Branch(u32, [u32; 4]),
}

/// What the writer's table costs for each line, in bytes, with the room that a hash table keeps free.
const LINE_COST_BYTES: u128 = 64;

/// Writes each distinct square once. Every method gives the square's number, or 0 for an empty one.
struct Writer<'a, 'b> {
    out: &'a mut Output<'b>,
    limits: &'a Limits,
    by_id: HashMap<usize, u32>,
    by_content: HashMap<Content, u32>,
}

impl Writer<'_, '_> {
    fn node(&mut self, node: &Node, level: u32) -> Result<u32, Error> {
        if let Some(&known) = self.by_id.get(&node.id()) {
            return Ok(known);
        }
        let number = match node.rows() {
            Some(rows) => self.part(rows, level, 0, 0)?,
            None => self.branch(level, |writer, index| {
                node.children()[index].as_ref().map_or(Ok(0), |child| writer.node(child, level - 1))
            })?,
        };
        self.by_id.insert(node.id(), number);
        Ok(number)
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
        let next = self.by_content.len() as u32 + 1;
        self.limits.check_memory(u128::from(next) * LINE_COST_BYTES)?;
        let number = *self.by_content.entry(content).or_insert(next);
        match content {
            _ if number != next => {}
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

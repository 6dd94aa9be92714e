//! Reads Golly's macrocell format: a quadtree with sharing, like ours, but with 8x8 leaves and its centre one row lower.

use super::line::{TextLine, split_tag};
use super::metadata::Metadata;
use super::source::Source;
use crate::canvas::too_far_from_origin;
use crate::cells::Cells;
use crate::error::Error;
use crate::node::{BRANCH_COST_BYTES, MAX_LEVEL, Node, TILE_COST_BYTES, TILE_LEVEL, Tile};
use crate::transform::RowShift;

/// The level of the format's leaves.
pub(super) const BLOCK_LEVEL: u32 = 3;

/// What a line of the file describes.
enum Square {
    /// Up to 8x8 cells, with a byte for each row.
    Block(u64),
    /// Smaller than a tile: the numbers of its quarters.
    Part([u32; 4]),
    Node(Option<Node>),
}

/// The squares of a file so far, which it counts from 1. A soup has millions, so each kind is packed in its own list.
#[derive(Default)]
struct Squares {
    levels: Vec<u8>,
    /// The cells of a block, or else an index into `parts` or `nodes`.
    values: Vec<u64>,
    parts: Vec<[u32; 4]>,
    nodes: Vec<Option<Node>>,
}

/// The most that a square smaller than a tile takes in [`Squares`].
const PART_COST_BYTES: u64 = 32;

pub(super) fn read(source: &mut Source, metadata: &mut Metadata) -> Result<Cells, Error> {
    let mut squares = Squares::default();
    let mut bytes = 0;
    while let Some(line) = source.next_line_after_blanks()? {
        // Most lines are blocks, which need no search for a space.
        let is_block = line.text().starts_with(['.', '*', '$']);
        let (level, square) = match if is_block { (line.text(), "") } else { split_tag(line.text()) } {
            ("#R", rule) => {
                metadata.set_rule(&line, rule)?;
                continue;
            }
            ("#G", generation) => {
                metadata.generation = line.parse("a generation", generation)?;
                continue;
            }
            (tag, _) if tag.is_empty() || tag.starts_with('#') => continue,
            _ if is_block => (BLOCK_LEVEL, Square::Block(read_block(&line)?)),
            (level, quarters) => squares.read_branch(&line, level, quarters, metadata)?,
        };
        bytes += u128::from(match level {
            ..TILE_LEVEL => PART_COST_BYTES,
            TILE_LEVEL => TILE_COST_BYTES,
            _ => BRANCH_COST_BYTES,
        });
        metadata.budget.limits.check_memory(bytes)?;
        squares.push(level, square);
    }
    let last = squares.levels.len();
    match squares.get(last) {
        None => Ok(Cells::default()),
        Some((level, Square::Node(root))) if level > TILE_LEVEL => {
            drop(squares);
            Cells::from_root(root, level).shifted_one_row(RowShift::Down, metadata.budget)
        }
        Some((level, _)) => {
            let mut rows = [0; 64];
            let half = 1 << (level - 1);
            squares.paint(last, &mut rows, 0, 0);
            Cells::from_tiles([(0, 0, rows)]).moved(-half, 1 - half, metadata.budget)
        }
    }
}

fn read_block(line: &TextLine) -> Result<u64, Error> {
    let mut block = 0;
    let mut x = 0;
    let mut y = 0;
    let text = line.text();
    for (index, byte) in text.bytes().enumerate() {
        // `.` and `*` differ in one bit. A branch on which it is would be mispredicted half of the time.
        if byte | (b'.' ^ b'*') == b'.' && x < 8 && y < 8 {
            block |= u64::from(byte == b'*') << (8 * y + x);
            x += 1;
        } else if byte == b'$' && y < 8 {
            x = 0;
            y += 1;
        } else {
            return Err(match &text[index..text.ceil_char_boundary(index + 1)] {
                symbol @ ("." | "*" | "$") => line.error(symbol, "a macrocell leaf has at most 8 rows of 8 cells"),
                symbol => line.expected("., * or $", symbol),
            });
        }
    }
    Ok(block)
}

impl Squares {
    fn push(&mut self, level: u32, square: Square) {
        self.levels.push(level as u8);
        match square {
            Square::Block(cells) => self.values.push(cells),
            Square::Part(quarters) => {
                self.values.push(self.parts.len() as u64);
                self.parts.push(quarters);
            }
            Square::Node(node) => {
                self.values.push(self.nodes.len() as u64);
                self.nodes.push(node);
            }
        }
    }

    /// A square and its level.
    fn get(&self, number: usize) -> Option<(u32, Square)> {
        let index = number.checked_sub(1)?;
        let level = u32::from(*self.levels.get(index)?);
        let value = self.values[index];
        let square = match level {
            ..=BLOCK_LEVEL => Square::Block(value),
            TILE_LEVEL.. => Square::Node(self.nodes[value as usize].clone()),
            _ => Square::Part(self.parts[value as usize]),
        };
        Some((level, square))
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
        let mut words = quarters.split_whitespace();
        let [Some(nw), Some(ne), Some(sw), Some(se), None] = std::array::from_fn(|_| words.next()) else {
            return Err(line.expected("four node numbers", quarters));
        };
        let mut numbers = [0; 4];
        let mut block = 0;
        for (index, field) in [nw, ne, sw, se].into_iter().enumerate() {
            let number: u32 = line.parse("a node number", field)?;
            numbers[index] = number;
            let cells = match self.get(number as usize) {
                _ if level == 1 => metadata.is_alive(number).map_err(|cause| line.error(field, cause))?.into(),
                None if number == 0 => 0,
                None => return Err(line.error(field, format!("node {number} is used before it is defined"))),
                Some((below, _)) if below + 1 != level => {
                    return Err(line.error(field, format!("node {number} has level {below}, not {}", level - 1)));
                }
                Some((_, Square::Block(cells))) => cells,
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
            _ => Square::Node(Node::branch(numbers.map(|number| match self.get(number as usize) {
                Some((_, Square::Node(node))) => node,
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
            Some((level, Square::Part(quarters))) => self.paint_quarters(quarters, level, rows, x, y),
            Some((_, Square::Node(leaf))) => *rows = leaf.as_ref().and_then(Node::rows).copied().unwrap_or(*rows),
        }
    }

    fn paint_quarters(&self, quarters: [u32; 4], level: u32, rows: &mut Tile, x: usize, y: usize) {
        let half = 1 << (level - 1);
        for (index, number) in quarters.into_iter().enumerate() {
            self.paint(number as usize, rows, x + index % 2 * half, y + index / 2 * half);
        }
    }
}

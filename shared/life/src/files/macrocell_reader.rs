//! Reads Golly's macrocell format: a quadtree with sharing, like ours, but with 8x8 leaves and its centre one row lower.

use super::metadata::Metadata;
use super::source::Source;
use crate::bits::set_bits;
use crate::canvas::too_far_from_origin;
use crate::error::Error;
use crate::line::{TextLine, split_tag};
use crate::node::{BRANCH_COST_BYTES, MAX_LEVEL, Node, TILE_COST_BYTES, TILE_LEVEL, Tile};
use crate::rules::{MAX_RULE_FILE_BYTES, RuleText};
use crate::states::{ByteTile, CellStates, Planes, StateNode};
use crate::transform::RowShift;

/// The level of the format's leaves.
pub(super) const BLOCK_LEVEL: u32 = 3;

/// What a line of the file describes.
enum Square {
    /// 8x8 cells in two states, with a byte for each row.
    Block(u64),
    /// Smaller than a tile: the numbers of its quarters or, at level 1, the states of its cells.
    Part([u32; 4]),
    Node(StateNode),
}

/// The squares of a file so far, which it counts from 1. A soup has millions, so each kind is packed in its own list.
#[derive(Default)]
struct Squares {
    /// [`BLOCK`] for a block.
    levels: Vec<u8>,
    /// The cells of a block, or else an index into `parts` or `nodes`.
    values: Vec<u64>,
    parts: Vec<[u32; 4]>,
    nodes: Vec<StateNode>,
    /// Whether any cell is in a state above 1, so that tiles must be drawn as bytes.
    has_states: bool,
}

const BLOCK: u8 = 0;

/// The most that a square smaller than a tile takes in [`Squares`].
const PART_COST_BYTES: u64 = 32;

pub(super) fn read(source: &mut Source, metadata: &mut Metadata) -> Result<CellStates, Error> {
    let mut squares = Squares::default();
    let mut bytes = 0;
    while let Some(line) = source.next_line_after_blanks()? {
        // Most lines are blocks, which need no search for a space.
        let is_block = line.text().starts_with(['.', '*', '$']);
        let tag_and_rest = if is_block { (line.text(), "") } else { split_tag(line.text()) };
        let (level, square) = match tag_and_rest {
            ("#R", rule) => {
                metadata.set_rule(&line, rule);
                continue;
            }
            ("#G", generation) => {
                metadata.generation = line.parse("a generation", generation)?;
                continue;
            }
            ("@RULE", _) => {
                read_rule_file(&line, source, metadata)?;
                break;
            }
            ("", _) => continue,
            (tag, _) if tag.starts_with('#') => {
                metadata.add_note(line.text());
                continue;
            }
            _ if is_block => (BLOCK_LEVEL, Square::Block(read_block(&line)?)),
            (level, quarters) => squares.read_branch(&line, level, quarters, metadata)?,
        };
        let planes = if let Square::Node(node) = &square { node.iter().count() } else { 1 };
        bytes += planes as u128
            * u128::from(match level {
                ..TILE_LEVEL => PART_COST_BYTES,
                TILE_LEVEL => TILE_COST_BYTES,
                _ => BRANCH_COST_BYTES,
            });
        metadata.budget.limits.check_memory(bytes)?;
        squares.push(level, square);
    }
    let last = squares.levels.len();
    let budget = metadata.budget;
    match squares.level(last) {
        None => Ok(CellStates::default()),
        Some(level) if level > TILE_LEVEL => {
            let cells = CellStates::from_root(squares.node(last as u32), level);
            drop(squares);
            cells.try_map(|plane| plane.shifted_one_row(RowShift::Down, budget))
        }
        Some(level) => {
            let tile = if level == TILE_LEVEL {
                squares.node(last as u32).clone()
            } else {
                squares.tile([last as u32, 0, 0, 0])
            };
            let empty = StateNode::default();
            let cells = CellStates::from_root(&StateNode::of_quarters([&empty, &empty, &empty, &tile]), TILE_LEVEL + 1);
            let half = 1 << (level - 1);
            cells.try_map(|plane| plane.moved(-half, 1 - half, budget))
        }
    }
}

/// Golly has no place for a rule's file in this format. Warren takes one at the end, as after RLE.
fn read_rule_file(heading: &TextLine, source: &mut Source, metadata: &mut Metadata) -> Result<(), Error> {
    let mut text = format!("{}\n", heading.text);
    while let Some(line) = source.next_line()?.filter(|_| text.len() <= MAX_RULE_FILE_BYTES) {
        text.extend([&line.text, "\n"]);
    }
    metadata.rule_files.push(RuleText::new(&text, heading.number)?);
    Ok(())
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
        self.levels.push(if let Square::Block(_) = square { BLOCK } else { level as u8 });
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

    fn level(&self, number: usize) -> Option<u32> {
        self.levels.get(number.checked_sub(1)?).map(|&level| if level == BLOCK { BLOCK_LEVEL } else { level.into() })
    }

    /// For 0, or a square of at least a tile's size.
    fn node(&self, number: u32) -> &StateNode {
        static EMPTY: StateNode = Planes { live: None, digits: Vec::new() };
        if number == 0 { &EMPTY } else { &self.nodes[self.values[number as usize - 1] as usize] }
    }

    /// Reads `level nw ne sw se`. At level 1 the quarters are the states of cells.
    fn read_branch(
        &mut self,
        line: &TextLine,
        level: &str,
        quarters: &str,
        metadata: &mut Metadata,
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
        for (index, field) in [nw, ne, sw, se].into_iter().enumerate() {
            let number: u32 = line.parse("a node number", field)?;
            numbers[index] = number;
            match self.level(number as usize) {
                _ if level == 1 && number > 1 => {
                    let state = u8::try_from(number).map_err(|_| line.expected("a state up to 255", field))?;
                    metadata.see_state(state, line.position(field));
                    self.has_states = true;
                }
                _ if level == 1 || number == 0 => {}
                None => return Err(line.error(field, format!("node {number} is used before it is defined"))),
                Some(below) if below + 1 != level => {
                    return Err(line.error(field, format!("node {number} has level {below}, not {}", level - 1)));
                }
                Some(_) => {}
            }
        }
        let square = match level {
            ..TILE_LEVEL => Square::Part(numbers),
            TILE_LEVEL => Square::Node(self.tile(numbers)),
            _ => Square::Node(StateNode::of_quarters(numbers.map(|number| self.node(number)))),
        };
        Ok((level, square))
    }

    fn tile(&self, quarters: [u32; 4]) -> StateNode {
        if self.has_states {
            let mut tile: ByteTile = [[0; 64]; 64];
            self.paint_quarters(quarters, TILE_LEVEL, 0, 0, &mut |x, y, cells, state| {
                set_bits(cells.into()).for_each(|bit| tile[y][x + bit as usize] = state);
            });
            return StateNode::of_tile(&tile);
        }
        let mut rows: Tile = [0; 64];
        self.paint_quarters(quarters, TILE_LEVEL, 0, 0, &mut |x, y, cells, _| rows[y] |= u64::from(cells) << x);
        Planes::only(Node::leaf(&rows))
    }

    /// Calls `draw(x, y, cells, state)` for up to eight cells of a row at a time, given as bits.
    fn paint_quarters(
        &self,
        quarters: [u32; 4],
        level: u32,
        x: usize,
        y: usize,
        draw: &mut impl FnMut(usize, usize, u8, u8),
    ) {
        let half = 1 << (level - 1);
        for (index, number) in quarters.into_iter().enumerate().filter(|&(_, number)| number != 0) {
            let (x, y) = (x + index % 2 * half, y + index / 2 * half);
            if level == 1 {
                draw(x, y, 1, number as u8);
                continue;
            }
            let value = self.values[number as usize - 1];
            match self.levels[number as usize - 1] {
                BLOCK => (y..).zip(value.to_le_bytes()).for_each(|(y, cells)| draw(x, y, cells, 1)),
                below => self.paint_quarters(self.parts[value as usize], below.into(), x, y, draw),
            }
        }
    }
}

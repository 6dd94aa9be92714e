//! A pattern as bytes, for storing and hashing. Equal patterns give equal bytes, however they were made.
//!
//! Version 1, with numbers in little-endian order:
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 4 | `WLP` and the version |
//! | 1 + n | The length of the rule, and the rule in Golly's notation |
//! | 16 | The generation |
//! | rest | Each distinct node once, children before parents, north-west first; the last is the root |
//!
//! A node opens with its level. A leaf (level 6) goes on with 8 bytes that mark its rows with a live cell, and 8 bytes
//! for each such row. A branch goes on with the numbers of its children, 4 bytes each, counted from 1; 0 is empty.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::bits::set_bits;
use crate::cells::Cells;
use crate::error::Error;
use crate::node::{MAX_LEVEL, Node, TILE_LEVEL, Tile};
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::rule::Rule;

const MAGIC: [u8; 4] = *b"WLP\x01";

impl Pattern {
    /// A compact snapshot that keeps sharing. Equal patterns give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rule = self.rule.to_string();
        let bytes = [&MAGIC[..], &[rule.len() as u8], rule.as_bytes(), &self.generation.to_le_bytes()].concat();
        let mut encoder = Encoder { bytes, by_id: HashMap::new(), by_content: HashMap::new() };
        if let Some(root) = self.cells.root() {
            encoder.number(root, self.cells.level());
        }
        encoder.bytes
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        decode(bytes).ok_or_else(|| Error::Invalid("the snapshot is damaged, or from a later version".into()))
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Content<'a> {
    Leaf(&'a Tile),
    Branch([u32; 4]),
}

struct Encoder<'a> {
    bytes: Vec<u8>,
    by_id: HashMap<usize, u32>,
    by_content: HashMap<Content<'a>, u32>,
}

impl<'a> Encoder<'a> {
    /// Writes a node unless an equal one has been written, and gives its number.
    fn number(&mut self, node: &'a Node, level: u32) -> u32 {
        if let Some(&known) = self.by_id.get(&node.id()) {
            return known;
        }
        let content = match node.rows() {
            Some(rows) => Content::Leaf(rows),
            None => {
                let mut numbers = [0; 4];
                for (number, child) in numbers.iter_mut().zip(node.children()) {
                    if let Some(child) = child {
                        *number = self.number(child, level - 1);
                    }
                }
                Content::Branch(numbers)
            }
        };
        let next = self.by_content.len() as u32 + 1;
        let number = match self.by_content.entry(content) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                write_node(new.key(), level, &mut self.bytes);
                *new.insert(next)
            }
        };
        self.by_id.insert(node.id(), number);
        number
    }
}

fn write_node(content: &Content, level: u32, bytes: &mut Vec<u8>) {
    bytes.push(level as u8);
    match content {
        Content::Leaf(rows) => {
            let occupied = rows.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0));
            bytes.extend(occupied.to_le_bytes());
            for y in set_bits(occupied) {
                bytes.extend(rows[y as usize].to_le_bytes());
            }
        }
        Content::Branch(children) => {
            for child in children {
                bytes.extend(child.to_le_bytes());
            }
        }
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn decode(bytes: &[u8]) -> Option<Pattern> {
    let bytes = &mut bytes.strip_prefix(&MAGIC)?;
    let [length] = take(bytes)?;
    let rule: Rule = str::from_utf8(bytes.split_off(..length.into())?).ok()?.parse().ok()?;
    let generation = u128::from_le_bytes(take(bytes)?);
    let mut nodes: Vec<(u32, Node)> = Vec::new();
    while let Some(level) = bytes.split_off_first().map(|&level| u32::from(level)) {
        let node = if level == TILE_LEVEL {
            let mut rows = [0; 64];
            for y in set_bits(u64::from_le_bytes(take(bytes)?)) {
                rows[y as usize] = u64::from_le_bytes(take(bytes)?);
            }
            Node::leaf(&rows)
        } else {
            let mut children = [None, None, None, None];
            for child in &mut children {
                if let Some(index) = u32::from_le_bytes(take(bytes)?).checked_sub(1) {
                    *child = Some(nodes.get(index as usize).filter(|(below, _)| below + 1 == level)?.1.clone());
                }
            }
            Node::branch(children)
        };
        nodes.push((level, node?));
    }
    let cells = match nodes.pop() {
        None => Cells::default(),
        Some((level, root)) if level > TILE_LEVEL && level <= MAX_LEVEL => Cells::from_root(Some(root), level),
        Some(_) => return None,
    };
    let on_grid = |it: Rect| {
        rule.grid.contains(it.x, it.y) && rule.grid.contains(it.x + it.width as i128 - 1, it.y + it.height as i128 - 1)
    };
    cells.bounds().is_none_or(on_grid).then_some(Pattern { rule, generation, cells })
}

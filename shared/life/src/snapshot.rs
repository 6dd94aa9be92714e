//! A board as bytes, for storing and hashing. Equal boards give equal bytes, however they were made.
//!
//! Numbers are in little-endian order. Version 1 is used for every rule that a [`Rule`](crate::Rule) can hold.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 4 | `WLP` and the version |
//! | 1 + n | Version 1: the length of the rule, and the rule in Golly's notation |
//! | 4 + n + 1 | Version 2: the length of the rule's [definition](Automaton::definition), that, and the number of planes |
//! | 16 | The generation |
//! | rest | Each distinct node once, children before parents, north-west first; the last is the root |
//!
//! A node opens with its level. A leaf (level 6) goes on, for each plane, with 8 bytes that mark its rows with a live
//! cell, and 8 bytes for each such row. A branch goes on with the numbers of its children, 4 bytes each, counted from 1;
//! 0 is empty.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use crate::bits::set_bits;
use crate::error::Error;
use crate::node::{MAX_LEVEL, Node, TILE_LEVEL, Tile};
use crate::rect::Rect;
use crate::rules::Automaton;
use crate::states::{CellStates, Planes, SquareKey, StateNode, StateSquare};
use crate::universe::Universe;

const MAGIC: &[u8] = b"WLP";

impl Universe {
    /// A compact snapshot that keeps sharing, and holds the rule's file if it has one. Equal boards give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rule = self.rule.definition();
        let mut bytes = match self.rule.as_rule() {
            Some(_) => [MAGIC, &[1, rule.len() as u8], rule.as_bytes()].concat(),
            None => {
                let planes = self.cells.planes().iter().count() as u8;
                [MAGIC, &[2], &(rule.len() as u32).to_le_bytes(), rule.as_bytes(), &[planes]].concat()
            }
        };
        bytes.extend(self.generation.to_le_bytes());
        let root = self.cells.root();
        let mut encoder = Encoder { bytes, by_key: HashMap::default(), by_content: HashMap::default() };
        encoder.number(root.square(), self.cells.live().level());
        encoder.bytes
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        decode(bytes).ok_or_else(|| Error::Invalid("the snapshot is damaged, or from a later version".into()))
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Content<'a> {
    Leaf(Planes<&'a Tile>),
    Branch([u32; 4]),
}

struct Encoder<'a> {
    bytes: Vec<u8>,
    by_key: HashMap<SquareKey, u32>,
    by_content: HashMap<Content<'a>, u32>,
}

impl<'a> Encoder<'a> {
    /// Writes a node unless an equal one has been written, and gives its number.
    fn number(&mut self, square: StateSquare<'a>, level: u32) -> u32 {
        if square.is_empty() {
            return 0;
        }
        if let Some(&known) = self.by_key.get(&square.key()) {
            return known;
        }
        let content = match level {
            TILE_LEVEL => Content::Leaf(square.map(|node| node.and_then(Node::rows).unwrap_or(&[0; 64]))),
            _ => Content::Branch([0, 1, 2, 3].map(|index| self.number(square.quarter(index), level - 1))),
        };
        let next = self.by_content.len() as u32 + 1;
        let number = match self.by_content.entry(content) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                write_node(new.key(), level, &mut self.bytes);
                *new.insert(next)
            }
        };
        self.by_key.insert(square.key(), number);
        number
    }
}

fn write_node(content: &Content, level: u32, bytes: &mut Vec<u8>) {
    bytes.push(level as u8);
    match content {
        Content::Leaf(planes) => {
            for rows in planes.iter() {
                let occupied = rows.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0));
                bytes.extend(occupied.to_le_bytes());
                for y in set_bits(occupied) {
                    bytes.extend(rows[y as usize].to_le_bytes());
                }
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

fn decode(bytes: &[u8]) -> Option<Universe> {
    let bytes = &mut bytes.strip_prefix(MAGIC)?;
    let (rule, digits) = decode_rule(bytes)?;
    let generation = u128::from_le_bytes(take(bytes)?);
    let empty = StateNode::default();
    let mut nodes: Vec<(u32, StateNode)> = Vec::new();
    while let Some(level) = bytes.split_off_first().map(|&level| u32::from(level)) {
        let node = if level == TILE_LEVEL {
            decode_leaf(bytes, digits, rule.states())?
        } else {
            let mut quarters = [&empty; 4];
            for quarter in &mut quarters {
                if let Some(index) = u32::from_le_bytes(take(bytes)?).checked_sub(1) {
                    *quarter = &nodes.get(index as usize).filter(|(below, _)| below + 1 == level)?.1;
                }
            }
            StateNode::of_quarters(quarters)
        };
        // An empty node is never written.
        node.live.as_ref()?;
        nodes.push((level, node));
    }
    let cells = match nodes.pop() {
        None => CellStates::default(),
        Some((level, root)) if level > TILE_LEVEL && level <= MAX_LEVEL => CellStates::from_root(&root, level),
        Some(_) => return None,
    };
    let grid = rule.grid();
    let on_grid = |it: Rect| {
        grid.contains(it.x, it.y) && grid.contains(it.x + it.width as i128 - 1, it.y + it.height as i128 - 1)
    };
    cells.bounds().is_none_or(on_grid).then_some(Universe { rule, generation, cells })
}

/// The rule, and how many planes of digits each leaf has.
fn decode_rule(bytes: &mut &[u8]) -> Option<(Automaton, u8)> {
    let [version] = take(bytes)?;
    let length = match version {
        1 => u8::from_le_bytes(take(bytes)?).into(),
        2 => u32::from_le_bytes(take(bytes)?),
        _ => return None,
    };
    let rule = str::from_utf8(bytes.split_off(..length as usize)?).ok()?.parse().ok()?;
    let [planes @ 1..=9] = (if version == 1 { [1] } else { take(bytes)? }) else { return None };
    Some((rule, planes - 1))
}

fn decode_leaf(bytes: &mut &[u8], digits: u8, states: u32) -> Option<StateNode> {
    let mut plane = || {
        let mut rows = [0; 64];
        for y in set_bits(u64::from_le_bytes(take(bytes)?)) {
            rows[y as usize] = u64::from_le_bytes(take(bytes)?);
        }
        Some(Node::leaf(&rows))
    };
    let node = StateNode { live: plane()?, digits: (0..digits).map(|_| plane()).collect::<Option<_>>()? };
    if digits == 0 {
        return Some(node);
    }
    // The engines look states up in tables, and take every digit to be that of a live cell.
    let tile = node.square().tile();
    let is_sound = tile.as_flattened().iter().all(|&state| u32::from(state) < states);
    is_sound.then(|| StateNode::of_tile(&tile))
}

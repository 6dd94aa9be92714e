//! Between the trees of [`CellStates`](crate::CellStates) and HashLife's nodes. Shared parts stay shared both ways.

use foldhash::HashMap;

use super::byte_leaf;
use super::chunks::Stop;
use super::leaf::{leaves_of, tile_of};
use super::leaf_rule::Leaves;
use super::nodes::{EMPTY, Id, LEAF_LEVEL, Nodes};
use super::store::Store;
use crate::engine::error::EngineError;
use crate::engine::resources::Resources;
use crate::node::{Node, TILE_COST_BYTES, TILE_LEVEL};
use crate::states::{ByteTile, Planes, SquareKey, StateNode, StateSquare};

pub(super) struct Import<'a> {
    store: &'a mut Store,
    leaves: Leaves,
    known: HashMap<SquareKey, Id>,
    tiles: usize,
}

impl<'a> Import<'a> {
    pub fn new(store: &'a mut Store, leaves: Leaves) -> Self {
        Self { store, leaves, known: HashMap::default(), tiles: 0 }
    }

    /// `level` is the node's in HashLife.
    pub fn node(&mut self, square: StateSquare, level: u32) -> Result<Id, Stop> {
        let Some(live) = square.live else { return Ok(EMPTY) };
        if let Some(&id) = self.known.get(&square.key()) {
            return Ok(id);
        }
        self.store.check_cancel()?;
        let id = match (live.rows(), self.leaves) {
            (Some(rows), Leaves::Bits) => {
                let children = self.store.add(LEAF_LEVEL, leaves_of(rows))?;
                self.store.join(level, children)?
            }
            (Some(_), Leaves::Bytes) => self.part_of_tile(&square.tile(), level, 0, 0)?,
            (None, _) => {
                let mut children = [EMPTY; 4];
                for (index, id) in children.iter_mut().enumerate() {
                    *id = self.node(square.quarter(index), level - 1)?;
                }
                self.store.join(level, children)?
            }
        };
        self.tiles += usize::from(live.rows().is_some());
        self.known.insert(square.key(), id);
        Ok(id)
    }

    fn part_of_tile(&mut self, tile: &ByteTile, level: u32, x: usize, y: usize) -> Result<Id, Stop> {
        if level == LEAF_LEVEL {
            return self.store.add(level, [byte_leaf::cut(tile, x, y)]).map(|[id]| id);
        }
        let half = byte_leaf::SIDE << (level - 1 - LEAF_LEVEL);
        let mut children = [EMPTY; 4];
        for (index, id) in children.iter_mut().enumerate() {
            *id = self.part_of_tile(tile, level - 1, x + index % 2 * half, y + index / 2 * half)?;
        }
        self.store.join(level, children)
    }

    /// How many nodes were taken in for each tile, counting shared ones once. At least 1.
    pub fn nodes_per_tile(&self) -> usize {
        (self.known.len() / self.tiles.max(1)).max(1)
    }
}

pub(super) struct Export<'a> {
    nodes: Nodes<'a>,
    leaves: Leaves,
    resources: &'a Resources,
    known: HashMap<Id, StateNode>,
}

impl<'a> Export<'a> {
    pub fn new(nodes: Nodes<'a>, leaves: Leaves, resources: &'a Resources) -> Self {
        Self { nodes, leaves, resources, known: HashMap::default() }
    }

    pub fn node(&mut self, id: Id, level: u32) -> Result<StateNode, EngineError> {
        if id == EMPTY {
            return Ok(StateNode::default());
        }
        if let Some(node) = self.known.get(&id) {
            return Ok(node.clone());
        }
        self.resources.check_cancel()?;
        let nodes = self.nodes;
        let children = nodes.children(id);
        children.into_iter().for_each(|child| nodes.prefetch(child, level - 1));
        let node = if level == self.leaves.level(TILE_LEVEL) {
            let tile = self.tile(id, level);
            let bytes = self.known.len() * tile.iter().count() * TILE_COST_BYTES as usize;
            self.resources.check_memory(bytes as u128)?;
            tile
        } else {
            let [nw, ne, sw, se] = children.map(|child| self.node(child, level - 1));
            StateNode::of_quarters([&nw?, &ne?, &sw?, &se?])
        };
        self.known.insert(id, node.clone());
        Ok(node)
    }

    fn tile(&self, id: Id, level: u32) -> StateNode {
        match self.leaves {
            Leaves::Bits => {
                Planes::only(Node::leaf(&tile_of(&self.nodes.children(id).map(|leaf| self.nodes.key(leaf)))))
            }
            Leaves::Bytes => {
                let mut tile = [[0; 64]; 64];
                self.paint(&mut tile, id, level, 0, 0);
                StateNode::of_tile(&tile)
            }
        }
    }

    fn paint(&self, tile: &mut ByteTile, id: Id, level: u32, x: usize, y: usize) {
        if level == LEAF_LEVEL {
            return byte_leaf::paste(&self.nodes.key(id), tile, x, y);
        }
        let half = byte_leaf::SIDE << (level - 1 - LEAF_LEVEL);
        for (index, child) in self.nodes.children(id).into_iter().enumerate().filter(|&(_, child)| child != EMPTY) {
            self.paint(tile, child, level - 1, x + index % 2 * half, y + index / 2 * half);
        }
    }
}

/// As [`Node::tile_count`], without building the nodes, for a node that is `depth` levels above tiles.
pub(super) fn tile_count(nodes: Nodes, id: Id, depth: u32, known: &mut HashMap<Id, u64>) -> u64 {
    if id == EMPTY || depth == 0 {
        return (id != EMPTY).into();
    }
    if let Some(&count) = known.get(&id) {
        return count;
    }
    let counts = nodes.children(id).map(|child| tile_count(nodes, child, depth - 1, known));
    let count = counts.into_iter().fold(0, u64::saturating_add);
    known.insert(id, count);
    count
}

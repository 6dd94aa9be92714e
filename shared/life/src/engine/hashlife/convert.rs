//! Between the tree of [`Cells`](crate::Cells) and HashLife's nodes. Shared parts stay shared both ways.

use foldhash::HashMap;

use super::chunks::Stop;
use super::leaf::{leaves_of, tile_of};
use super::nodes::{EMPTY, Id, LEAF_LEVEL, Nodes};
use super::store::Store;
use crate::engine::error::EngineError;
use crate::engine::resources::Resources;
use crate::node::{Node, TILE_COST_BYTES, TILE_LEVEL};

pub(super) struct Import<'a> {
    store: &'a mut Store,
    known: HashMap<usize, Id>,
    tiles: usize,
}

impl<'a> Import<'a> {
    pub fn new(store: &'a mut Store) -> Self {
        Self { store, known: HashMap::default(), tiles: 0 }
    }

    pub fn node(&mut self, node: Option<&Node>, level: u32) -> Result<Id, Stop> {
        let Some(node) = node else { return Ok(EMPTY) };
        if let Some(&id) = self.known.get(&node.id()) {
            return Ok(id);
        }
        self.store.check_cancel()?;
        let mut children = [EMPTY; 4];
        if let Some(rows) = node.rows() {
            children = self.store.add(LEAF_LEVEL, leaves_of(rows))?;
            self.tiles += 1;
        } else {
            for (id, child) in children.iter_mut().zip(node.children()) {
                *id = self.node(child.as_ref(), level - 1)?;
            }
        }
        let id = self.store.join(level, children)?;
        self.known.insert(node.id(), id);
        Ok(id)
    }

    /// How many nodes were taken in for each tile, counting shared ones once. At least 1.
    pub fn nodes_per_tile(&self) -> usize {
        (self.known.len() / self.tiles.max(1)).max(1)
    }
}

pub(super) struct Export<'a> {
    nodes: Nodes<'a>,
    resources: &'a Resources,
    known: HashMap<Id, Option<Node>>,
}

impl<'a> Export<'a> {
    pub fn new(nodes: Nodes<'a>, resources: &'a Resources) -> Self {
        Self { nodes, resources, known: HashMap::default() }
    }

    pub fn node(&mut self, id: Id, level: u32) -> Result<Option<Node>, EngineError> {
        if id == EMPTY {
            return Ok(None);
        }
        if let Some(node) = self.known.get(&id) {
            return Ok(node.clone());
        }
        self.resources.check_cancel()?;
        let nodes = self.nodes;
        let children = nodes.children(id);
        children.into_iter().for_each(|child| nodes.prefetch(child, level - 1));
        let node = if level == TILE_LEVEL {
            self.resources.check_memory(self.known.len() as u128 * u128::from(TILE_COST_BYTES))?;
            Node::leaf(&tile_of(&children.map(|leaf| nodes.key(leaf))))
        } else {
            let [nw, ne, sw, se] = children.map(|child| self.node(child, level - 1));
            Node::branch([nw?, ne?, sw?, se?])
        };
        self.known.insert(id, node.clone());
        Ok(node)
    }
}

/// As [`Node::tile_count`], without building the nodes.
pub(super) fn tile_count(nodes: Nodes, id: Id, level: u32, known: &mut HashMap<Id, u64>) -> u64 {
    if id == EMPTY || level == TILE_LEVEL {
        return (id != EMPTY).into();
    }
    known.get(&id).copied().unwrap_or_else(|| {
        let counts = nodes.children(id).map(|child| tile_count(nodes, child, level - 1, known));
        *known.entry(id).or_insert(counts.into_iter().fold(0, u64::saturating_add))
    })
}

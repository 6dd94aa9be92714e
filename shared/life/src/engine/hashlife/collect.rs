//! Garbage collection. It marks what is live from the top level down, then slides that to the start of the memory.

use rayon::ThreadPool;

use super::chunks::{CHUNK_WORDS, Chunks, Stop, places};
use super::nodes::{BRANCH_KEY_WORDS, EMPTY, Id, LEAF_LEVEL, LEAF_WORDS, LEVELS, Nodes, branch_key, words_per_node};
use super::store::Store;

/// The lowest levels are kept whole if they take no more of the memory than this, in percent. Their results are the
/// ones most often used again.
const LOW_LEVELS_UP_TO: usize = 10;

/// What a collection does with the results that nodes remember.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Results {
    Keep,
    Drop,
}

#[derive(Clone, Copy, Default)]
struct ChunkMarks {
    /// A bit for each place.
    live: u64,
    /// The live nodes of the same level in earlier chunks.
    live_before: u32,
    /// 0 if the chunk holds no nodes.
    level: u32,
}

struct Marks(Vec<ChunkMarks>);

impl Marks {
    /// A node's chunk, and its bit there.
    fn locate(id: Id, level: u32) -> (usize, u64) {
        (id as usize / CHUNK_WORDS, 1 << (id as usize % CHUNK_WORDS / words_per_node(level)))
    }

    fn set(&mut self, id: Id, level: u32) {
        let (chunk, bit) = Self::locate(id, level);
        self.0[chunk].live |= bit;
    }

    fn is_live(&self, id: Id, level: u32) -> bool {
        let (chunk, bit) = Self::locate(id, level);
        id == EMPTY || self.0[chunk].live & bit != 0
    }

    /// Where a live node goes in `new`.
    fn new_id(&self, id: Id, level: u32, new: &Chunks) -> Id {
        if id == EMPTY {
            return EMPTY;
        }
        let (chunk, bit) = Self::locate(id, level);
        let rank = self.0[chunk].live_before + (self.0[chunk].live & (bit - 1)).count_ones();
        let offset = rank as usize * words_per_node(level);
        new.of_level[level as usize][offset / CHUNK_WORDS] * CHUNK_WORDS as Id + (offset % CHUNK_WORDS) as Id
    }
}

/// Drops what `root` does not lead to. Every id changes, and the root's new one is returned. After an error the store
/// is of no further use.
pub(super) fn collect(
    store: &mut Store,
    (root, root_level): (Id, u32),
    results: Results,
    pool: Option<&ThreadPool>,
) -> Result<Id, Stop> {
    let mut marks = mark(store, root, root_level, results)?;

    // Each old chunk opens at most one new chunk, so no node moves up, and none is overwritten before it has moved.
    let mut new = store.chunks().emptied();
    let mut live = [0; LEVELS];
    for chunk in marks.0.iter_mut().filter(|chunk| chunk.level > 0) {
        let level = chunk.level as usize;
        chunk.live_before = live[level];
        live[level] += chunk.live.count_ones();
        if live[level] as usize * words_per_node(chunk.level) > new.of_level[level].len() * CHUNK_WORDS {
            new.take_for_nodes(chunk.level)?;
        }
    }
    let nodes = store.nodes();
    for (chunk, &ChunkMarks { level, .. }) in (0..).zip(&marks.0).filter(|(_, chunk)| chunk.level > 0) {
        store.check_cancel()?;
        for id in places(chunk, level).filter(|&id| marks.is_live(id, level)) {
            move_node(nodes, id, level, &marks, &new);
        }
    }
    for (level, chunks) in (0..).zip(&new.of_level) {
        let Some(&last) = chunks.last() else { continue };
        let in_earlier_chunks = (chunks.len() - 1) * CHUNK_WORDS / words_per_node(level);
        places(last, level)
            .skip(live[level as usize] as usize - in_earlier_chunks)
            .for_each(|id| erase(nodes, id, level));
    }

    let root = marks.new_id(root, root_level, &new);
    store.replace_chunks(new, pool)?;
    Ok(root)
}

fn mark(store: &Store, root: Id, root_level: u32, results: Results) -> Result<Marks, Stop> {
    let (nodes, chunks) = (store.nodes(), store.chunks());
    let mut marks = Marks(vec![ChunkMarks::default(); chunks.end]);
    marks.set(root, root_level);
    let mut up_to_level: usize = chunks.of_level.iter().map(Vec::len).sum();
    for level in (LEAF_LEVEL..LEVELS as u32).rev() {
        let keeps_all = results == Results::Keep && chunks.percent(up_to_level) < LOW_LEVELS_UP_TO;
        up_to_level -= chunks.of_level[level as usize].len();
        for &chunk in &chunks.of_level[level as usize] {
            store.check_cancel()?;
            marks.0[chunk as usize].level = level;
            for id in places(chunk, level) {
                if keeps_all && is_used(nodes, id, level) {
                    marks.set(id, level);
                }
                if level > LEAF_LEVEL && marks.is_live(id, level) {
                    let result = nodes.any_result(id).filter(|_| results == Results::Keep).map(|(result, _)| result);
                    nodes.children(id).into_iter().chain(result).for_each(|below| marks.set(below, level - 1));
                }
            }
        }
    }
    Ok(marks)
}

fn is_used(nodes: Nodes, id: Id, level: u32) -> bool {
    if level == LEAF_LEVEL { nodes.key(id) != [0; LEAF_WORDS] } else { nodes.key(id) != [0; BRANCH_KEY_WORDS] }
}

fn erase(nodes: Nodes, id: Id, level: u32) {
    if level == LEAF_LEVEL { nodes.set_key(id, [0; LEAF_WORDS]) } else { nodes.set_key(id, [0; BRANCH_KEY_WORDS]) }
}

fn move_node(nodes: Nodes, id: Id, level: u32, marks: &Marks, new: &Chunks) {
    let new_id = marks.new_id(id, level, new);
    if level == LEAF_LEVEL {
        return nodes.set_key(new_id, nodes.key::<LEAF_WORDS>(id));
    }
    let moved = |below| marks.new_id(below, level - 1, new);
    let result = nodes.any_result(id).filter(|&(result, _)| marks.is_live(result, level - 1));
    nodes.set_key(new_id, branch_key(nodes.children(id).map(moved)));
    nodes.set_result(new_id, result.map(|(result, label)| (moved(result), label)));
}

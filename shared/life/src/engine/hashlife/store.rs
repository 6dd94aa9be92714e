//! HashLife's nodes, each stored once. Nodes and tables share one block of memory, whose size is the memory limit.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::chunks::{CHUNK_WORDS, Chunks, Stop, places};
use super::memory::Words;
use super::nodes::{BRANCH_KEY_WORDS, BRANCH_WORDS, EMPTY, Id, LEAF_LEVEL, LEAF_WORDS, LEVELS, Nodes, Quad};
use super::nodes::{branch_key, same_key, words_per_node};
use super::table::{BUCKET_WORDS, Table, hash};
use crate::engine::resources::Resources;

/// More memory than this would hold more words than there are ids.
const MAX_BYTES: u64 = 32 << 30;

/// A chunk's words, and what the lists of chunks and a collection take for it.
const CHUNK_COST_BYTES: u64 = 8 * CHUNK_WORDS as u64 + 32;

/// One thread fills a table this many chunks at a time.
const CHUNKS_PER_TASK: usize = 64;

/// For each level, where one thread puts its next node, or [`EMPTY`] if it needs a new chunk.
#[repr(align(128))]
struct Cursors([AtomicU32; LEVELS]);

impl Default for Cursors {
    fn default() -> Self {
        Self([const { AtomicU32::new(EMPTY) }; LEVELS])
    }
}

pub(super) struct Store {
    words: Words,
    chunks: Mutex<Chunks>,
    /// The chunks of each level's table.
    tables: Vec<Range<usize>>,
    cursors: Vec<Cursors>,
    resources: Resources,
}

impl Store {
    pub fn new(resources: &Resources) -> Result<Self, Stop> {
        let bytes = resources.options.memory_bytes.min(MAX_BYTES).min(usize::MAX as u64 / 4);
        let total = (bytes / CHUNK_COST_BYTES).max(1) as usize;
        Ok(Self {
            words: Words::new(total * CHUNK_WORDS).map_err(|_| Stop::Full)?,
            chunks: Mutex::new(Chunks::new(total)),
            tables: vec![0..0; LEVELS],
            cursors: vec![Cursors::default()],
            resources: resources.clone(),
        })
    }

    /// Lets the threads numbered below `threads` add nodes.
    pub fn admit(&mut self, threads: usize) {
        self.cursors.resize_with(threads.max(self.cursors.len()), Cursors::default);
    }

    pub fn check_cancel(&self) -> Result<(), Stop> {
        self.resources.check_cancel().map_err(|_| Stop::Cancelled)
    }

    pub fn chunks(&self) -> MutexGuard<'_, Chunks> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn percent_full(&self) -> usize {
        self.chunks().percent_full()
    }

    #[inline(always)]
    pub fn nodes(&self) -> Nodes<'_> {
        Nodes(&self.words)
    }

    /// A level that has no table yet reads one empty bucket from the first chunk.
    #[inline(always)]
    pub fn table(&self, level: u32) -> Table<'_> {
        let chunks = &self.tables[level as usize];
        let words = &self.words[chunks.start * CHUNK_WORDS..(chunks.end * CHUNK_WORDS).max(BUCKET_WORDS)];
        Table { nodes: self.nodes(), buckets: words.as_chunks().0 }
    }

    /// The node with this key, which is not all zeros. Threads may call this at once, each with its own number.
    #[inline(always)]
    pub fn find_or_add<const N: usize>(&self, thread: usize, level: u32, key: [u64; N], hash: u64) -> Result<Id, Stop> {
        let cursor = &self.cursors[thread].0[level as usize];
        if cursor.load(Ordering::Relaxed) == EMPTY {
            cursor.store(self.new_chunk(level)?, Ordering::Relaxed);
        }
        let unused = cursor.load(Ordering::Relaxed);
        let id = self.table(level).find_or_add(key, hash, unused);
        if id == unused {
            let next = id + words_per_node(level) as Id;
            cursor.store(if next.is_multiple_of(CHUNK_WORDS as Id) { EMPTY } else { next }, Ordering::Relaxed);
        }
        Ok(id)
    }

    #[cold]
    fn new_chunk(&self, level: u32) -> Result<Id, Stop> {
        let mut chunks = self.chunks();
        if !chunks.fits_one_more(level, &self.tables[level as usize]) {
            return Err(Stop::Crowded(level));
        }
        let start = chunks.take_for_nodes(level)? as usize * CHUNK_WORDS;
        drop(chunks);
        self.words.clear(start, CHUNK_WORDS);
        Ok(start as Id)
    }

    /// The nodes with these keys. Unlike [`Self::find_or_add`], it grows the table by itself.
    pub fn add<const N: usize, const M: usize>(&mut self, level: u32, keys: [[u64; N]; M]) -> Result<[Id; M], Stop> {
        let hashes = keys.map(hash);
        hashes.iter().for_each(|&hash| self.table(level).prefetch(hash));
        let mut ids = [EMPTY; M];
        for index in (0..M).filter(|&index| !same_key(keys[index], [0; N])) {
            ids[index] = loop {
                match self.find_or_add(0, level, keys[index], hashes[index]) {
                    Err(Stop::Crowded(_)) => self.grow_table(level, None)?,
                    other => break other?,
                }
            };
        }
        Ok(ids)
    }

    /// The branch of `level` with these children.
    pub fn join(&mut self, level: u32, children: Quad) -> Result<Id, Stop> {
        self.add(level, [branch_key(children)]).map(|[id]| id)
    }

    /// If it is cancelled, the nodes can still be read, but none may be added.
    pub fn grow_table(&mut self, level: u32, pool: Option<&ThreadPool>) -> Result<(), Stop> {
        let larger = self.chunks().take_for_table(level, 1)?;
        let old = std::mem::replace(&mut self.tables[level as usize], larger);
        self.chunks().give_back(old);
        self.fill_table(level, pool)
    }

    /// Takes on the chunks into which a collection has moved the nodes, and makes new tables.
    pub fn replace_chunks(&mut self, chunks: Chunks, pool: Option<&ThreadPool>) -> Result<(), Stop> {
        *self.chunks() = chunks;
        self.cursors.fill_with(Cursors::default);
        self.tables.fill(0..0);
        for level in 0..LEVELS {
            if !self.chunks().of_level[level].is_empty() {
                let table = self.chunks().take_for_table(level as u32, 0)?;
                self.tables[level] = table;
                self.fill_table(level as u32, pool)?;
            }
        }
        Ok(())
    }

    fn fill_table(&self, level: u32, pool: Option<&ThreadPool>) -> Result<(), Stop> {
        let table_chunks = Vec::from_iter(self.tables[level as usize].clone().map(|chunk| chunk as u32));
        self.for_each_chunk(&table_chunks, pool, |chunk| self.words.clear(chunk as usize * CHUNK_WORDS, CHUNK_WORDS))?;
        let node_chunks = self.chunks().of_level[level as usize].clone();
        self.for_each_chunk(&node_chunks, pool, |chunk| match level {
            LEAF_LEVEL => self.enter_chunk::<LEAF_WORDS>(chunk, level),
            _ => self.enter_chunk::<BRANCH_KEY_WORDS>(chunk, level),
        })
    }

    fn enter_chunk<const N: usize>(&self, chunk: u32, level: u32) {
        let table = self.table(level);
        let mut hashes = [0; CHUNK_WORDS / BRANCH_WORDS];
        let mut used = 0;
        for key in places(chunk, level).map(|id| table.nodes.key::<N>(id)).take_while(|&key| !same_key(key, [0; N])) {
            hashes[used] = hash(key);
            table.prefetch(hashes[used]);
            used += 1;
        }
        for (id, &hash) in places(chunk, level).zip(&hashes[..used]) {
            table.add(hash, id);
        }
    }

    fn for_each_chunk(&self, chunks: &[u32], pool: Option<&ThreadPool>, work: impl Fn(u32) + Sync) -> Result<(), Stop> {
        let task = |chunks: &[u32]| self.check_cancel().map(|()| chunks.iter().copied().for_each(&work));
        match pool.filter(|_| chunks.len() > CHUNKS_PER_TASK) {
            Some(pool) => pool.install(|| chunks.par_chunks(CHUNKS_PER_TASK).try_for_each(task)),
            None => chunks.chunks(CHUNKS_PER_TASK).try_for_each(task),
        }
    }
}

//! HashLife's recursion. It takes a batch of nodes at each level, so that their waits for memory overlap.
//!
//! A thread claims a node before it computes the result. Others leave that node for last, and compute it too if it is
//! still unfinished then. So no thread waits for another's claim, and since equal squares are one node, both agree.

use std::hint::select_unpredictable;

use super::chunks::Stop;
use super::lookups::{BATCH, BATCH_SQUARES, BranchLookups, LeafLookups, Lookups};
use super::nodes::{EMPTY, Id, LEAF_LEVEL, Nodes, Quad, branch_key};
use super::round::Round;
use super::squares::{ask_for_fours, ask_for_nines, nine_squares};

/// Works on the thread that made it.
pub(super) struct Worker<'a> {
    round: &'a Round<'a>,
    nodes: Nodes<'a>,
    thread: usize,
    branches: Box<BranchLookups>,
    leaves: Box<LeafLookups>,
    scratch: Vec<u32>,
}

impl<'a> Worker<'a> {
    #[inline(never)]
    pub fn new(round: &'a Round<'a>) -> Self {
        let (nodes, thread) = (round.store.nodes(), round.thread());
        Self { round, nodes, thread, branches: Lookups::new(), leaves: Lookups::new(), scratch: Vec::new() }
    }

    /// A node of `level` goes 2^this generations.
    fn step(&self, level: u32) -> u32 {
        self.round.step.min(level - 2)
    }

    /// Stored with each result of `level`, which is valid only for the same step and the same phase of the rule.
    fn label(&self, level: u32) -> u32 {
        2 * self.step(level) + self.round.rule.phase()
    }

    /// Replaces each node by its result. There are at most [`BATCH_SQUARES`].
    pub fn advance(&mut self, ids: &mut [Id], level: u32) -> Result<(), Stop> {
        let label = self.label(level);
        let mut places = [0; BATCH_SQUARES];
        let mut unknown = take_results(self.nodes, label, ids, (0..ids.len()).map(|place| place as u8), &mut places);
        if unknown > 0 {
            self.compute_unclaimed(ids, &places[..unknown], level)?;
        }
        while unknown > 0 {
            let wanted = places;
            unknown = take_results(self.nodes, label, ids, wanted[..unknown].iter().copied(), &mut places);
            if unknown > 0 {
                self.compute_claimed(ids, &places[..unknown], level)?;
            }
        }
        Ok(())
    }

    /// Joins in on one batch of nodes that other threads have claimed, to take on the parts that they have not begun.
    #[cold]
    fn compute_claimed(&mut self, ids: &[Id], places: &[u8], level: u32) -> Result<(), Stop> {
        let mut batch = Vec::from_iter(places.iter().rev().take(BATCH).map(|&place| ids[usize::from(place)]));
        batch.sort_unstable();
        batch.dedup();
        self.compute(&batch, level)
    }

    fn compute_unclaimed(&mut self, ids: &[Id], mut places: &[u8], level: u32) -> Result<(), Stop> {
        let (nodes, label) = (self.nodes, self.label(level));
        while !places.is_empty() {
            if self.round.should_share(places.len(), level) {
                return self.share(ids, places, level);
            }
            let mut batch = [EMPTY; BATCH];
            let mut len = 0;
            while len < BATCH
                && let Some(&place) = places.split_off_first()
            {
                let id = ids[usize::from(place)];
                if nodes.try_claim(id, label, self.round.claim) {
                    nodes.children(id).into_iter().for_each(|child| nodes.prefetch(child, level - 1));
                    batch[len] = id;
                    len += 1;
                }
            }
            if len > 0 {
                self.compute(&batch[..len], level)?;
            }
        }
        Ok(())
    }

    /// Offers the second half to any idle thread.
    #[inline(never)]
    fn share(&mut self, ids: &[Id], places: &[u8], level: u32) -> Result<(), Stop> {
        let round = self.round;
        let (first, second) = places.split_at(places.len() / 2);
        let outcomes = rayon::join(
            || self.compute_unclaimed(ids, first, level).inspect_err(|_| round.stop()),
            || Self::new(round).compute_unclaimed(ids, second, level).inspect_err(|_| round.stop()),
        );
        match outcomes {
            // One half may have paused only because the other stopped, so any other reason comes first.
            (Ok(()) | Err(Stop::Paused), Err(stop)) | (Err(stop), _) => Err(stop),
            (Ok(()), Ok(())) => Ok(()),
        }
    }

    /// Gives each node of the batch its result.
    fn compute(&mut self, batch: &[Id], level: u32) -> Result<(), Stop> {
        self.round.poll()?;
        let mut results = [EMPTY; BATCH];
        if level == LEAF_LEVEL + 1 {
            for (place, &id) in batch.iter().enumerate() {
                self.ask_for_leaf(place, self.nodes.children(id), 1 << self.step(level));
            }
        } else {
            self.ask_for_results(batch, level)?;
        }
        self.finish_lookups(level - 1, &mut results)?;
        for (&id, result) in batch.iter().zip(results) {
            self.nodes.set_result(id, Some((result, self.label(level))));
        }
        self.round.count(self.thread, level, batch.len() as u64);
        Ok(())
    }

    /// Nine overlapping squares of half the size take the first half of the time, and four the second. In a stride
    /// that is shorter than the level allows, the nine take no time.
    fn ask_for_results(&mut self, batch: &[Id], level: u32) -> Result<(), Stop> {
        let nines = &mut [EMPTY; BATCH_SQUARES][..9 * batch.len()];
        let fours = &mut [EMPTY; 4 * BATCH][..4 * batch.len()];
        if self.step(level) == level - 2 {
            ask_for_nines(&mut self.branches, self.nodes, batch, nines);
            self.finish_lookups(level - 1, nines)?;
            self.advance(nines, level - 1)?;
        } else {
            self.centre_nines(batch, level, nines)?;
        }
        ask_for_fours(&mut self.branches, nines);
        self.finish_lookups(level - 1, fours)?;
        self.advance(fours, level - 1)?;
        for (place, &quad) in fours.as_chunks().0.iter().enumerate() {
            self.branches.push(place, branch_key(quad));
        }
        Ok(())
    }

    fn centre_nines(&mut self, batch: &[Id], level: u32, nines: &mut [Id]) -> Result<(), Stop> {
        for (index, &id) in batch.iter().enumerate() {
            for (place, square) in (9 * index..).zip(nine_squares(self.nodes, id)) {
                if level - 2 > LEAF_LEVEL {
                    self.branches.push(place, branch_key(self.nodes.centre(square)));
                } else if square != [EMPTY; 4] {
                    self.ask_for_leaf(place, square, 0);
                }
            }
            if level - 2 == LEAF_LEVEL {
                // There is no room for the leaves of a whole batch.
                self.finish_lookups(LEAF_LEVEL, nines)?;
            }
        }
        self.finish_lookups(level - 2, nines)
    }

    fn ask_for_leaf(&mut self, place: usize, [nw, ne, sw, se]: Quad, generations: u32) {
        let quarters = &[self.nodes.key(nw), self.nodes.key(ne), self.nodes.key(sw), self.nodes.key(se)];
        self.leaves.push(place, self.round.rule.centre(quarters, generations, &mut self.scratch));
    }

    #[inline(always)]
    fn finish_lookups(&mut self, level: u32, ids: &mut [Id]) -> Result<(), Stop> {
        match level {
            LEAF_LEVEL => self.leaves.finish(self.round.store, self.thread, level, ids),
            _ => self.branches.finish(self.round.store, self.thread, level, ids),
        }
    }
}

/// Replaces the nodes at `places` whose results are known. Lists the other places in `unknown`, and counts them.
#[inline(never)]
fn take_results(
    nodes: Nodes,
    label: u32,
    ids: &mut [Id],
    places: impl Iterator<Item = u8>,
    unknown: &mut [u8; BATCH_SQUARES],
) -> usize {
    let mut count = 0;
    for place in places {
        let id = &mut ids[usize::from(place)];
        let (result, is_known) = nodes.result(*id, label);
        *id = select_unpredictable(is_known, result, *id);
        unknown[count] = place;
        count += usize::from(!is_known);
    }
    count
}

//! An invasion, played in slices of any length.

mod at_once;
mod checkpoint;
mod in_turn;
mod world;

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;

use self::at_once::{ALIENS_PER_THREAD, Bands};
use self::checkpoint::Checkpoint;
use self::world::{Alien, Round, Step, World};
use crate::random::Stream;
use crate::roads::{NOWHERE, Network};
use crate::workers::{shared_pool, thread_count};
use crate::{Cancelled, Error, Fight, Limits, Map, Move, Outcome, Rules, Settings};

/// Moves in one burst: the rounds that an invasion plays inside the shared pool before it queues again behind the other
/// invasions. Entering the pool takes system calls, which would slow down short rounds if each entered on its own.
const MOVES_PER_BURST: u32 = 1 << 22;

/// The living aliens, kept as their rules need them.
enum Army {
    InTurn(Vec<Alien>),
    AtOnce(Bands),
}

impl Army {
    fn is_parallel(&self) -> bool {
        matches!(self, Self::AtOnce(bands) if bands.is_parallel())
    }
}

/// A game in progress. What it tells is always as of the end of the last slice that was played in full.
pub struct Invasion {
    map: Arc<Map>,
    /// The map's roads, with any that the rules add.
    network: Arc<Network>,
    settings: Settings,
    threads: usize,
    /// For the rounds of rules 2, and shared with the other invasions of the process.
    pool: Option<Arc<ThreadPool>>,
    world: World,
    /// None once a slice has been cancelled, since that leaves a round half played.
    army: Option<Army>,
    next_round: u32,
    outcome: Outcome,
    /// Computed for the first checkpoint, since it reads the whole map.
    map_fingerprint: OnceLock<u32>,
}

impl Invasion {
    /// An invasion that has yet to land.
    pub fn new(map: Arc<Map>, settings: Settings, limits: &Limits, threads: usize) -> Result<Self, Error> {
        settings.validate(limits)?;
        let aliens = settings.aliens as u32;
        let mut network = map.network.clone();
        let (army, pool) = match settings.rules {
            Rules::AliensMove => (Army::InTurn(Vec::new()), None),
            Rules::CitiesMove => {
                Arc::make_mut(&mut network).add_return_roads();
                let useful_threads = thread_count(threads, aliens as usize / ALIENS_PER_THREAD);
                let pool = if useful_threads > 1 { shared_pool(threads) } else { None };
                let bands = Bands::new(map.cities() as usize, if pool.is_some() { useful_threads } else { 1 });
                (Army::AtOnce(bands), pool)
            }
        };
        let outcome = Outcome {
            seed: settings.seed,
            rules: settings.rules,
            cities: map.cities(),
            roads: map.roads(),
            aliens,
            rounds: 0,
            moves: 0,
            destroyed: 0,
            trapped: 0,
            survivors: aliens,
        };
        let world = World::new(network.exits());
        Ok(Self {
            map,
            network,
            settings,
            threads,
            pool,
            world,
            army: Some(army),
            next_round: 0,
            outcome,
            map_fingerprint: OnceLock::new(),
        })
    }

    /// The state of the invasion, for [`restore`](Self::restore). At a given round, the bytes are the same for any
    /// number of threads and any slicing.
    ///
    /// An invasion that was cancelled has lost its state in the middle of a round. It gives no bytes, which `restore`
    /// refuses.
    pub fn save(&self) -> Vec<u8> {
        let living = match &self.army {
            None => return Vec::new(),
            Some(Army::InTurn(aliens)) => aliens.clone(),
            Some(Army::AtOnce(bands)) => bands.aliens().copied().collect(),
        };
        Checkpoint::new(self.map_fingerprint(), self.settings, self.next_round, &self.world, living).to_bytes()
    }

    /// An invasion that goes on exactly as the one that was [saved](Self::save) would have.
    ///
    /// Bytes that are damaged, or from another map or other settings, give [`Error::Checkpoint`].
    pub fn restore(map: Arc<Map>, settings: Settings, saved: &[u8], threads: usize) -> Result<Self, Error> {
        let checkpoint = Checkpoint::from_bytes(saved)?;
        if checkpoint.settings != settings {
            return Err(Error::Checkpoint("it has other settings"));
        }
        let mut invasion = Self::new(map, settings, &Limits::MAX, threads)?;
        if checkpoint.map_fingerprint != invasion.map_fingerprint() {
            return Err(Error::Checkpoint("it is from another map"));
        }
        let living = checkpoint.apply_to(&mut invasion.world)?;
        match invasion.army.as_mut().expect("a new invasion has not been cancelled") {
            Army::InTurn(aliens) => *aliens = living,
            Army::AtOnce(bands) => bands.restore(living),
        }
        invasion.finish_slice(checkpoint.next_round);
        Ok(invasion)
    }

    fn map_fingerprint(&self) -> u32 {
        *self.map_fingerprint.get_or_init(|| self.map.fingerprint())
    }

    /// One sentence for each kind of oddity that the map has under these rules.
    pub fn warnings(&self) -> Vec<String> {
        crate::warnings::warnings(&self.map, self.settings.rules, &self.world.one_way)
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The number of the round that comes next, where 0 is the landing.
    pub fn next_round(&self) -> u32 {
        self.next_round
    }

    pub fn is_finished(&self) -> bool {
        self.outcome.survivors == 0 || self.next_round > self.settings.max_moves
    }

    /// The length of a slice of about `moves` moves at the most, but never less than one round.
    pub fn rounds_within(&self, moves: u32) -> u32 {
        (moves / self.outcome.survivors.max(1)).max(1)
    }

    /// Plays up to `rounds` rounds, the landing being the first of all.
    ///
    /// `cancel` is heeded within milliseconds. An invasion that it has stopped can be read, but goes no further.
    pub fn advance(&mut self, rounds: u32, cancel: &AtomicBool) -> Result<(), Cancelled> {
        self.play(rounds, cancel, None)
    }

    /// Plays on to the end of `rounds`, as the iterator is read, and gives their moves by round and then by alien.
    ///
    /// Moves are not stored: for those of a round that has been played, start the invasion anew.
    pub fn moves(&mut self, rounds: Range<u32>, cancel: &AtomicBool) -> impl Iterator<Item = Result<Move, Cancelled>> {
        let (mut round, mut steps) = (0, Vec::new().into_iter());
        let mut cancelled = false;
        std::iter::from_fn(move || {
            loop {
                if let Some(Step { alien, from, to }) = steps.next() {
                    let name = |city| (city != NOWHERE).then(|| self.map.names.get(city).to_owned());
                    return Some(Ok(Move { round, alien, from: name(from), to: name(to) }));
                }
                round = self.next_round.max(rounds.start);
                if cancelled || self.is_finished() || round >= rounds.end {
                    return None;
                }
                let mut log = Vec::new();
                let skipped = self.advance(round - self.next_round, cancel);
                cancelled = skipped.and_then(|()| self.play(1, cancel, Some(&mut log))).is_err();
                if cancelled {
                    return Some(Err(Cancelled));
                }
                steps = log.into_iter();
            }
        })
    }

    /// The fights so far, oldest first, without the first `told` of them.
    pub fn fights_after(&self, told: u32) -> impl Iterator<Item = Fight> {
        let losses = &self.world.losses;
        losses.ruins[..self.outcome.destroyed as usize].iter().skip(told as usize).map(|ruin| {
            let mut aliens = losses.dead[ruin.dead.start as usize..ruin.dead.end as usize].to_vec();
            aliens.sort_unstable();
            Fight { round: ruin.round, city: self.map.names.get(ruin.city).to_owned(), aliens }
        })
    }

    /// Writes the standing cities as a map, in large blocks, so `out` needs no buffer.
    pub fn write_map(&self, out: impl Write) -> io::Result<()> {
        let mut ruined = vec![false; self.world.cities.len()];
        for ruin in &self.world.losses.ruins[..self.outcome.destroyed as usize] {
            ruined[ruin.city as usize] = true;
        }
        crate::write::write_map(&self.map.names, &self.network, &ruined, self.threads, out)
    }

    fn play(&mut self, rounds: u32, cancel: &AtomicBool, mut log: Option<&mut Vec<Step>>) -> Result<(), Cancelled> {
        let mut army = self.army.take().ok_or(Cancelled)?;
        let end = self.next_round.saturating_add(rounds).min(self.settings.max_moves + 1);
        let mut number = self.next_round;
        while number < end && self.survivors() > 0 {
            let burst = number..end.min(number + (MOVES_PER_BURST / self.survivors()).max(1));
            let log = log.as_deref_mut();
            number = match self.pool.clone() {
                Some(pool) if army.is_parallel() => pool.install(|| self.play_rounds(&mut army, burst, cancel, log))?,
                // The landing runs on one thread, but the rounds after it may need the pool.
                _ if number == 0 => self.play_rounds(&mut army, 0..1, cancel, log)?,
                _ => self.play_rounds(&mut army, number..end, cancel, log)?,
            };
        }
        match &mut army {
            Army::InTurn(aliens) => self.world.bury_all(aliens, cancel)?,
            Army::AtOnce(bands) => bands.groups().try_for_each(|aliens| self.world.bury_all(aliens, cancel))?,
        }
        self.army = Some(army);
        self.finish_slice(number);
        Ok(())
    }

    /// Makes the state of the world the one that the invasion reports.
    fn finish_slice(&mut self, next_round: u32) {
        self.next_round = next_round;
        self.outcome = Outcome {
            rounds: next_round.saturating_sub(1),
            moves: self.world.moves,
            destroyed: self.world.losses.ruins.len() as u32,
            trapped: self.world.losses.trapped,
            survivors: self.survivors(),
            ..self.outcome
        };
    }

    /// Plays `rounds`, or as many as any alien survives, and gives the number of the round that comes next.
    fn play_rounds(
        &mut self,
        army: &mut Army,
        rounds: Range<u32>,
        cancel: &AtomicBool,
        mut log: Option<&mut Vec<Step>>,
    ) -> Result<u32, Cancelled> {
        let mut number = rounds.start;
        while number < rounds.end && self.survivors() > 0 {
            let random = Stream(self.settings.seed).fork(u64::from(number) + 1);
            let round = Round { number, random, fight_at: self.settings.fight_at, cancel };
            self.play_round(army, round, log.as_deref_mut())?;
            number += 1;
        }
        Ok(number)
    }

    fn play_round(&mut self, army: &mut Army, round: Round, mut log: Option<&mut Vec<Step>>) -> Result<(), Cancelled> {
        let (world, count) = (&mut self.world, self.outcome.aliens);
        if round.number == 0 {
            let record = |step| log.iter_mut().for_each(|log| log.push(step));
            return match army {
                Army::InTurn(aliens) => in_turn::land(world, count, round, record).map(|landed| *aliens = landed),
                Army::AtOnce(bands) => bands.land(world, count, round, record),
            };
        }
        match (army, log) {
            (Army::InTurn(aliens), None) => in_turn::play(world, aliens, round, |_| ()),
            (Army::InTurn(aliens), Some(log)) => in_turn::play(world, aliens, round, |step| log.push(step)),
            (Army::AtOnce(bands), log) => {
                if let Some(log) = log {
                    log.extend(bands.foresee(world, round));
                }
                bands.play(world, round)
            }
        }
    }

    fn survivors(&self) -> u32 {
        self.outcome.aliens - self.world.losses.trapped - self.world.losses.dead.len() as u32
    }
}

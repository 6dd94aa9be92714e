//! An invasion, played in slices of any length.

mod at_once;
mod checkpoint;
mod in_turn;
mod safety;
mod trial;
mod world;

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;

use self::at_once::{ALIENS_PER_THREAD, Bands};
use self::checkpoint::Checkpoint;
pub(crate) use self::trial::Battlefield;
use self::world::{Alien, Round, Step, World};
use crate::cancel::Cancelled;
use crate::error::Error;
use crate::limits::Limits;
use crate::map::Map;
use crate::pool::shared_pool;
use crate::report::{Fight, Move, Outcome};
use crate::roads::{NOWHERE, Network};
use crate::settings::{Rules, Settings};
use crate::workers::thread_count;

/// Moves in one burst: the rounds that an invasion plays inside the shared pool before it queues again behind the other
/// invasions. Entering the pool takes system calls, which would slow down short rounds if each entered on its own.
const MOVES_PER_BURST: u32 = 1 << 22;

/// The living aliens, kept as their rules need them.
enum LivingAliens {
    InTurn(Vec<Alien>),
    AtOnce(Bands),
}

impl LivingAliens {
    fn is_parallel(&self) -> bool {
        matches!(self, Self::AtOnce(bands) if bands.is_parallel())
    }
}

/// A game in progress. It always reports its state at the end of the last slice that was played in full.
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
    living: Option<LivingAliens>,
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
        let network = map.network_under(settings.rules);
        let (living, pool) = match settings.rules {
            Rules::AliensMove => (LivingAliens::InTurn(Vec::new()), None),
            Rules::CitiesMove => {
                let useful_threads = thread_count(threads, aliens as usize / ALIENS_PER_THREAD);
                let pool = if useful_threads > 1 { shared_pool(threads) } else { None };
                let bands = Bands::new(map.cities() as usize, if pool.is_some() { useful_threads } else { 1 });
                (LivingAliens::AtOnce(bands), pool)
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
            living: Some(living),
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
        let aliens = match &self.living {
            None => return Vec::new(),
            Some(LivingAliens::InTurn(aliens)) => aliens.clone(),
            Some(LivingAliens::AtOnce(bands)) => bands.aliens().copied().collect(),
        };
        Checkpoint::new(self.map_fingerprint(), self.settings, self.next_round, &self.world, aliens).to_bytes()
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
        let saved_aliens = checkpoint.apply_to(&mut invasion.world)?;
        match invasion.living.as_mut().expect("a new invasion has not been cancelled") {
            LivingAliens::InTurn(aliens) => *aliens = saved_aliens,
            LivingAliens::AtOnce(bands) => bands.restore(saved_aliens),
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
        let mut round = 0;
        let mut steps = Vec::new().into_iter();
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
                match self.logged_round(round, cancel) {
                    Ok(log) => steps = log.into_iter(),
                    Err(error) => {
                        cancelled = true;
                        return Some(Err(error));
                    }
                }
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

    /// Plays on to the end of `round`, and gives the steps of that round alone.
    fn logged_round(&mut self, round: u32, cancel: &AtomicBool) -> Result<Vec<Step>, Cancelled> {
        self.advance(round - self.next_round, cancel)?;
        let mut log = Vec::new();
        self.play(1, cancel, Some(&mut log))?;
        Ok(log)
    }

    /// Plays one slice, and adds its steps to `log` if there is one.
    fn play(&mut self, rounds: u32, cancel: &AtomicBool, mut log: Option<&mut Vec<Step>>) -> Result<(), Cancelled> {
        let mut living = self.living.take().ok_or(Cancelled)?;
        let end = self.next_round.saturating_add(rounds).min(self.settings.max_moves + 1);
        let mut number = self.next_round;
        while number < end && self.survivors() > 0 {
            let burst = number..end.min(number + (MOVES_PER_BURST / self.survivors()).max(1));
            let log = log.as_deref_mut();
            number = match self.pool.clone() {
                Some(pool) if living.is_parallel() => {
                    pool.install(|| self.play_rounds(&mut living, burst, cancel, log))?
                }
                // The landing runs on one thread, but the rounds after it may need the pool.
                _ if number == 0 => self.play_rounds(&mut living, 0..1, cancel, log)?,
                _ => self.play_rounds(&mut living, number..end, cancel, log)?,
            };
        }
        match &mut living {
            LivingAliens::InTurn(aliens) => self.world.remove_dead(aliens, cancel)?,
            LivingAliens::AtOnce(bands) => {
                bands.groups().try_for_each(|aliens| self.world.remove_dead(aliens, cancel))?
            }
        }
        self.living = Some(living);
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
        living: &mut LivingAliens,
        rounds: Range<u32>,
        cancel: &AtomicBool,
        mut log: Option<&mut Vec<Step>>,
    ) -> Result<u32, Cancelled> {
        let mut number = rounds.start;
        while number < rounds.end && self.survivors() > 0 {
            let round = Round::new(number, &self.settings, cancel);
            self.play_round(living, round, log.as_deref_mut())?;
            number += 1;
        }
        Ok(number)
    }

    fn play_round(
        &mut self,
        living: &mut LivingAliens,
        round: Round,
        mut log: Option<&mut Vec<Step>>,
    ) -> Result<(), Cancelled> {
        let world = &mut self.world;
        let count = self.outcome.aliens;
        if round.number == 0 {
            let record = |step| {
                if let Some(log) = &mut log {
                    log.push(step);
                }
            };
            match living {
                LivingAliens::InTurn(aliens) => *aliens = in_turn::land(world, count, round, record)?,
                LivingAliens::AtOnce(bands) => bands.land(world, count, round, record)?,
            }
            return Ok(());
        }
        match (living, log) {
            (LivingAliens::InTurn(aliens), None) => in_turn::play(world, aliens, round, |_| ()),
            (LivingAliens::InTurn(aliens), Some(log)) => in_turn::play(world, aliens, round, |step| log.push(step)),
            (LivingAliens::AtOnce(bands), log) => {
                if let Some(log) = log {
                    log.extend(bands.planned_steps(world, round));
                }
                bands.play(world, round)
            }
        }
    }

    fn survivors(&self) -> u32 {
        self.outcome.aliens - self.world.losses.aliens()
    }
}

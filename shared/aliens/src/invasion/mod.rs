//! An invasion, played in slices of any length.

mod at_once;
mod in_turn;
mod world;

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::{ThreadPool, ThreadPoolBuilder};

use self::at_once::{ALIENS_PER_THREAD, Bands};
use self::world::{Alien, Round, Step, World};
use crate::random::Stream;
use crate::roads::{NOWHERE, Network};
use crate::workers::thread_count;
use crate::{Cancelled, Error, Fight, Limits, Map, Move, Outcome, Rules, Settings};

/// The living aliens, kept as their rules need them.
enum Army {
    InTurn(Vec<Alien>),
    AtOnce(Bands),
}

/// A game in progress. What it tells is always as of the end of the last slice that was played in full.
pub struct Invasion {
    map: Arc<Map>,
    /// The map's roads, with any that the rules add.
    network: Arc<Network>,
    settings: Settings,
    threads: usize,
    /// For the rounds of rules 2. Slices run inside it, where handing work over takes no system call.
    pool: Option<Arc<ThreadPool>>,
    world: World,
    /// None once a slice has been cancelled, since that leaves a round half played.
    army: Option<Army>,
    next_round: u32,
    outcome: Outcome,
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
                let threads = thread_count(threads, aliens as usize / ALIENS_PER_THREAD);
                let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten();
                let bands = Bands::new(map.cities() as usize, if pool.is_some() { threads } else { 1 });
                (Army::AtOnce(bands), pool.map(Arc::new))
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
        Ok(Self { map, network, settings, threads, pool, world, army: Some(army), next_round: 0, outcome })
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
        let pool = self.pool.clone();
        let mut slice = || {
            while number < end && self.survivors() > 0 {
                let random = Stream(self.settings.seed).fork(u64::from(number) + 1);
                let round = Round { number, random, fight_at: self.settings.fight_at, cancel };
                self.play_round(&mut army, round, log.as_deref_mut())?;
                number += 1;
            }
            match &mut army {
                Army::InTurn(aliens) => self.world.bury_all(aliens, cancel),
                Army::AtOnce(bands) => bands.groups().try_for_each(|aliens| self.world.bury_all(aliens, cancel)),
            }
        };
        match pool {
            Some(pool) => pool.install(slice)?,
            None => slice()?,
        }
        self.army = Some(army);
        self.next_round = number;
        self.outcome = Outcome {
            rounds: number.saturating_sub(1),
            moves: self.world.moves,
            destroyed: self.world.losses.ruins.len() as u32,
            trapped: self.world.losses.trapped,
            survivors: self.survivors(),
            ..self.outcome
        };
        Ok(())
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

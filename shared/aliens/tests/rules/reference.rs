//! The rules of the invasion, written for clarity alone. This shares no logic with the engine.
//!
//! `docs/aliens.md` gives the rules in outline. These details fix every byte of the result:
//!
//! - Aliens are numbered from 1, and take their turns in that order. The landing is round 0, and is not counted.
//! - An alien that has no road to take when it is due to move, or nowhere to land, is trapped. Its city stands.
//! - A fight lists its aliens by id. Under rules 2, a round's fights are told in the map's order.
//! - Rules 2 add a road in the opposite direction where no road leads back, if that direction is free. If two roads
//!   need the same direction for their return, the one from the earlier city gets it.
//!
//! Every random choice comes from SplitMix64. With `out(s, n)` as the nth output from the state `s`, counted from 1, an
//! alien picks among `k` things like this:
//!
//! ```text
//! draw   = out(out(seed, round + 1), alien)
//! choice = draw * k / 2^64, rounded down
//! ```
//!
//! For a move, the things are the roads to standing cities, in the order north, east, south, west. For a landing, they
//! are the cities in the order of a written map. Under rules 1 a city can fall during the landing, and the last city of
//! that list then takes its place.

use std::collections::{BTreeMap, BTreeSet};

use warren_aliens::{Fight, Move, Outcome, Rules, Settings};

pub const CLOCKWISE: [&str; 4] = ["north", "east", "south", "west"];

/// For each city, its roads in written order: an index into `CLOCKWISE`, and a city.
pub type Roads = Vec<Vec<(usize, usize)>>;

#[derive(Debug, PartialEq)]
pub struct Story {
    pub outcome: Outcome,
    pub fights: Vec<Fight>,
    pub moves: Vec<Move>,
    pub map: String,
}

/// Some names are too long for the engine's short form.
fn name(city: usize) -> String {
    format!("C{}{city}", "o".repeat(city % 3 * 7))
}

pub fn text(roads: &Roads, ruined: &BTreeSet<usize>) -> String {
    let mut text = String::new();
    for city in (0..roads.len()).filter(|city| !ruined.contains(city)) {
        text += &name(city);
        for &(direction, to) in roads[city].iter().filter(|(_, to)| !ruined.contains(to)) {
            text += &format!(" {}={}", CLOCKWISE[direction], name(to));
        }
        text += "\n";
    }
    text
}

fn splitmix64(seed: u64, n: u64) -> u64 {
    let mut z = seed.wrapping_add(n.wrapping_mul(0x9e3779b97f4a7c15));
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d049bb133111eb);
    z ^ (z >> 31)
}

fn with_return_roads(written: &Roads) -> Roads {
    let mut roads = written.clone();
    for (from, own) in written.iter().enumerate() {
        for (direction, to) in own.iter().copied().collect::<BTreeMap<_, _>>() {
            let opposite = (direction + 2) % 4;
            if roads[to].iter().all(|&(direction, city)| city != from && direction != opposite) {
                roads[to].push((opposite, from));
            }
        }
    }
    roads
}

struct Game {
    settings: Settings,
    roads: Roads,
    round: u32,
    ruined: BTreeSet<usize>,
    /// A ruin's place is taken by the last city, as the landing of rules 1 requires.
    standing: Vec<usize>,
    living: BTreeMap<u32, usize>,
    fights: Vec<Fight>,
    moves: Vec<Move>,
}

impl Game {
    fn choose(&self, alien: u32, choices: &[usize]) -> Option<usize> {
        let draw = splitmix64(splitmix64(self.settings.seed, u64::from(self.round) + 1), alien.into());
        choices.get(((u128::from(draw) * choices.len() as u128) >> 64) as usize).copied()
    }

    fn take_turn(&mut self, alien: u32) {
        let from = self.living.remove(&alien);
        let to = match from {
            None if self.round > 0 => return,
            None => self.choose(alien, &self.standing),
            Some(city) => {
                let clockwise: BTreeMap<_, _> = self.roads[city].iter().copied().collect();
                self.choose(alien, &clockwise.into_values().filter(|to| !self.ruined.contains(to)).collect::<Vec<_>>())
            }
        };
        self.living.extend(to.map(|city| (alien, city)));
        self.moves.push(Move { round: self.round, alien, from: from.map(name), to: to.map(name) });
    }

    fn check_cities(&mut self) {
        let mut crowds: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
        for (&alien, &city) in &self.living {
            crowds.entry(city).or_default().push(alien);
        }
        for (city, aliens) in crowds {
            if aliens.len() >= self.settings.fight_at as usize {
                aliens.iter().for_each(|alien| _ = self.living.remove(alien));
                self.ruined.insert(city);
                self.standing.swap_remove(self.standing.iter().position(|&other| other == city).unwrap());
                self.fights.push(Fight { round: self.round, city: name(city), aliens });
            }
        }
    }
}

pub fn play(written: &Roads, settings: Settings) -> Story {
    let mut game = Game {
        settings,
        roads: if settings.rules == Rules::CitiesMove { with_return_roads(written) } else { written.clone() },
        round: 0,
        ruined: BTreeSet::new(),
        standing: (0..written.len()).collect(),
        living: BTreeMap::new(),
        fights: Vec::new(),
        moves: Vec::new(),
    };
    loop {
        for alien in 1..=settings.aliens as u32 {
            game.take_turn(alien);
            if settings.rules == Rules::AliensMove {
                game.check_cities();
            }
        }
        game.check_cities();
        if game.living.is_empty() || game.round == settings.max_moves {
            break;
        }
        game.round += 1;
    }
    let outcome = Outcome {
        seed: settings.seed,
        rules: settings.rules,
        cities: written.len() as u32,
        roads: written.iter().map(|roads| roads.len() as u32).sum(),
        aliens: settings.aliens as u32,
        rounds: game.round,
        moves: game.moves.iter().filter(|step| step.from.is_some() && step.to.is_some()).count() as u64,
        destroyed: game.fights.len() as u32,
        trapped: game.moves.iter().filter(|step| step.to.is_none()).count() as u32,
        survivors: game.living.len() as u32,
    };
    Story { outcome, fights: game.fights, moves: game.moves, map: text(&game.roads, &game.ruined) }
}

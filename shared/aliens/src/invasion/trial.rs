//! Invasions of one map, one after another on one thread, for their final counts alone.

use std::sync::atomic::AtomicBool;

use super::at_once::Bands;
use super::in_turn;
use super::safety::Survey;
use super::world::{City, Round, World};
use crate::cancel::Cancelled;
use crate::map::Map;
use crate::roads::CityId;
use crate::settings::{Rules, Settings};

/// Looking at a city in a survey takes about as long as this many moves.
const MOVES_PER_CITY_SURVEYED: u64 = 4;

/// What [`Invasion::outcome`](crate::Invasion::outcome) would give at the end.
pub struct FinalCounts {
    pub destroyed: u32,
    pub trapped: u32,
    pub survivors: u32,
    pub rounds: u32,
}

/// A map that is ready for invasions under rules 1 or rules 2.
pub struct Battlefield {
    untouched_cities: Vec<City>,
    world: World,
    survey: Survey,
}

impl Battlefield {
    pub fn new(map: &Map, rules: Rules) -> Self {
        let world = World::new(map.network_under(rules).exits());
        Self { untouched_cities: world.cities.clone(), world, survey: Survey::default() }
    }

    pub fn cities(&self) -> usize {
        self.world.cities.len()
    }

    pub fn warnings(&self, map: &Map, rules: Rules) -> Vec<String> {
        crate::warnings::warnings(map, rules, &self.world.one_way)
    }

    /// The cities that the latest invasion destroyed.
    pub fn ruins(&self) -> impl Iterator<Item = CityId> {
        self.world.losses.ruins.iter().map(|ruin| ruin.city)
    }

    /// Plays a whole invasion. `settings` must be valid, and have the rules that the battlefield was made for.
    pub fn play(&mut self, settings: &Settings, cancel: &AtomicBool) -> Result<FinalCounts, Cancelled> {
        let Self { untouched_cities, world, survey } = self;
        world.reset(untouched_cities);
        let count = settings.aliens as u32;
        let survivors = |world: &World| count - world.losses.aliens();
        let landing = Round::new(0, settings, cancel);
        // A single band holds the aliens under either rules.
        let mut bands = Bands::new(world.cities.len(), 1);
        match settings.rules {
            Rules::AliensMove => *bands.first_group() = in_turn::land(world, count, landing, |_| ())?,
            Rules::CitiesMove => bands.land(world, count, landing, |_| ())?,
        }

        let mut rounds = 0;
        let mut safe_aliens = 0;
        let mut next_survey_at = world.cities.len() as u64;
        while rounds < settings.max_moves && survivors(world) > safe_aliens {
            rounds += 1;
            let round = Round::new(rounds, settings, cancel);
            match settings.rules {
                Rules::AliensMove => in_turn::play(world, bands.first_group(), round, |_| ())?,
                Rules::CitiesMove => bands.play(world, round)?,
            }
            if world.moves >= next_survey_at {
                let aliens = bands.first_group();
                world.remove_dead(aliens, cancel)?;
                let cities_seen = survey.remove_safe(world, aliens, settings);
                safe_aliens = survivors(world) - aliens.len() as u32;
                // Surveys get rarer, so that those that find nothing are a small part of the work.
                next_survey_at = 2 * world.moves + MOVES_PER_CITY_SURVEYED * cities_seen;
            }
        }
        Ok(FinalCounts {
            destroyed: world.losses.ruins.len() as u32,
            trapped: world.losses.trapped,
            survivors: survivors(world),
            rounds: if survivors(world) > 0 { settings.max_moves } else { rounds },
        })
    }
}

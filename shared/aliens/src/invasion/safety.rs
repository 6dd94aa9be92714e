//! Finds the aliens that will survive whatever roads they take.
//!
//! Fights cut a map into islands, and most moves of a long invasion are made by aliens that wander one alone. An island
//! is safe if it has no dead end and too few aliens for a fight. Nothing on it can ever change, so a trial, which does
//! not count moves, need not play it.

use super::world::{Alien, World};
use crate::roads::CityId;
use crate::settings::{Rules, Settings};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// On the island that is being explored, an even or an odd number of roads from where that began.
    Even,
    Odd,
    Safe,
    InDanger,
}

#[derive(Default)]
pub struct Survey {
    marks: Vec<Mark>,
    /// The cities found so far of the island that is being explored.
    island: Vec<CityId>,
}

impl Survey {
    /// Drops from `aliens` those on safe islands, and gives the number of cities that it looked at. The dead must have
    /// been removed.
    pub fn remove_safe(&mut self, world: &World, aliens: &mut Vec<Alien>, settings: &Settings) -> u64 {
        self.marks.clear();
        self.marks.resize(world.cities.len(), Mark::Unseen);
        let mut cities_seen = 0;
        for alien in aliens.iter() {
            if self.marks[alien.city as usize] != Mark::Unseen {
                continue;
            }
            let verdict = self.explore(world, alien.city, settings);
            cities_seen += self.island.len() as u64;
            for city in self.island.drain(..) {
                self.marks[city as usize] = verdict;
            }
        }
        aliens.retain(|alien| self.marks[alien.city as usize] != Mark::Safe);
        cities_seen
    }

    /// Explores the island of `start`, along roads in either direction, until it finds a danger or the island's end.
    fn explore(&mut self, world: &World, start: CityId, settings: &Settings) -> Mark {
        // If every road joins an even city to an odd one, aliens that move at once can meet only those of their side.
        let mut sides_stay_apart = settings.rules == Rules::CitiesMove;
        let mut even_aliens = 0;
        let mut odd_aliens = 0;
        self.marks[start as usize] = Mark::Even;
        self.island.push(start);
        let mut explored = 0;
        while let Some(&id) = self.island.get(explored) {
            explored += 1;
            let city = &world.cities[id as usize];
            if city.open_roads().is_empty() {
                return Mark::InDanger;
            }
            let side = self.marks[id as usize];
            let (aliens_on_side, other_side) =
                if side == Mark::Even { (&mut even_aliens, Mark::Odd) } else { (&mut odd_aliens, Mark::Even) };
            *aliens_on_side += city.aliens();

            let leading_here = world.one_way.leading_to(id).map(|road| road.from);
            let standing = leading_here.filter(|&from| !world.cities[from as usize].is_ruin());
            for neighbour in city.open_roads().iter().copied().chain(standing) {
                match self.marks[neighbour as usize] {
                    Mark::Unseen => {
                        self.marks[neighbour as usize] = other_side;
                        self.island.push(neighbour);
                    }
                    Mark::InDanger => return Mark::InDanger,
                    mark => sides_stay_apart &= mark != side,
                }
            }
            let largest_meeting = if sides_stay_apart { even_aliens.max(odd_aliens) } else { even_aliens + odd_aliens };
            if largest_meeting >= settings.fight_at {
                return Mark::InDanger;
            }
        }
        Mark::Safe
    }
}

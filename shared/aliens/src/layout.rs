//! Places a map's cities on a grid, for drawing.
//!
//! Each connected part is walked outwards from its first city, one step for each road. A city whose spot is taken
//! waits until the others are placed, and then takes a free one nearby. The parts are packed in rows.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;

use foldhash::HashSet;
use serde::Serialize;
use utoipa::ToSchema;

use crate::cancel::{Cancelled, check_cancel};
use crate::map::Map;
use crate::roads::{CityId, Direction, OneWayRoads};

/// Spots tried around a taken one (five rings), before settling for any free spot. It keeps the work linear.
const NEARBY_SPOTS: usize = 11 * 11;

/// Empty spots between two parts.
const GAP: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Layout {
    pub width: u32,
    pub height: u32,
    /// In the map's order.
    pub cities: Vec<Place>,
}

/// A city on a spot of its own. x grows eastwards and y southwards, both from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Place {
    pub name: String,
    pub x: u32,
    pub y: u32,
    /// Where its roads north, east, south and west lead, as written, by index in the layout's `cities`.
    pub roads: [Option<u32>; 4],
}

type Spot = (i32, i32);

/// A connected part, with spots counted from its north-western corner.
struct Part {
    cities: Vec<(CityId, Spot)>,
    width: u32,
    height: u32,
}

impl Map {
    /// Where the roads form a grid, each is one step long and points its own way.
    pub fn layout(&self) -> Layout {
        self.layout_cancellable(&AtomicBool::new(false)).expect("the flag is never set")
    }

    /// As [`layout`](Self::layout), but stops soon after `cancel` is set.
    pub fn layout_cancellable(&self, cancel: &AtomicBool) -> Result<Layout, Cancelled> {
        let exits = self.network.exits();
        let one_way = OneWayRoads::find(exits);
        let mut placed = vec![false; exits.len()];
        let mut parts = Vec::new();
        for city in 0..self.cities() {
            if !placed[city as usize] {
                parts.push(Part::new(self.walk(city, &one_way, &mut placed, cancel)?));
            }
        }
        let mut places = Vec::with_capacity(exits.len());
        for (name, exits) in self.names.iter().zip(exits) {
            check_cancel(cancel)?;
            let roads = Direction::ALL.map(|direction| exits.get(direction));
            places.push(Place { name: name.to_owned(), x: 0, y: 0, roads });
        }
        Ok(pack(parts, places))
    }

    /// Places every city that is connected to `first`, which goes on (0, 0).
    fn walk(
        &self,
        first: CityId,
        one_way: &OneWayRoads,
        placed: &mut [bool],
        cancel: &AtomicBool,
    ) -> Result<Vec<(CityId, Spot)>, Cancelled> {
        let mut cities = Vec::new();
        let mut taken = HashSet::default();
        let mut anywhere = spiral();
        let mut next = VecDeque::from([(first, (0, 0))]);
        let mut displaced = VecDeque::new();
        loop {
            check_cancel(cancel)?;
            // Displaced cities wait until no other is left, so that they take no spot that a road leads to.
            let may_shift = next.is_empty();
            let Some((city, wanted)) = next.pop_front().or_else(|| displaced.pop_front()) else { return Ok(cities) };
            if placed[city as usize] {
                continue;
            }
            if !may_shift && taken.contains(&wanted) {
                displaced.push_back((city, wanted));
                continue;
            }
            let nearby = spiral().take(NEARBY_SPOTS).map(|(dx, dy)| (wanted.0 + dx, wanted.1 + dy));
            let (x, y) = take_first_free(nearby.chain(&mut anywhere), &mut taken);
            placed[city as usize] = true;
            cities.push((city, (x, y)));
            let inward = one_way.leading_to(city).map(|road| (road.direction.opposite(), road.from));
            for (direction, neighbour) in self.network.exits()[city as usize].iter().chain(inward) {
                if !placed[neighbour as usize] {
                    let (dx, dy) = direction.step();
                    next.push_back((neighbour, (x + dx, y + dy)));
                }
            }
        }
    }
}

/// Adds the first of `candidates` that is free to `taken`, and gives it.
fn take_first_free(candidates: impl Iterator<Item = Spot>, taken: &mut HashSet<Spot>) -> Spot {
    for spot in candidates {
        if taken.insert(spot) {
            return spot;
        }
    }
    unreachable!("a spiral has no end")
}

/// Every spot, ring by ring from (0, 0).
fn spiral() -> impl Iterator<Item = Spot> {
    let ring = |r: i32| (1 - r..=r).flat_map(move |n| [(n, -r), (r, n), (-n, r), (-r, -n)]);
    std::iter::once((0, 0)).chain((1..).flat_map(ring))
}

impl Part {
    fn new(mut cities: Vec<(CityId, Spot)>) -> Self {
        // The first city is at (0, 0).
        let (left, top, right, bottom) =
            cities.iter().fold((0, 0, 0, 0), |(left, top, right, bottom), &(_, (x, y))| {
                (x.min(left), y.min(top), x.max(right), y.max(bottom))
            });
        for (_, (x, y)) in &mut cities {
            *x -= left;
            *y -= top;
        }
        Self { cities, width: right.abs_diff(left) + 1, height: bottom.abs_diff(top) + 1 }
    }
}

/// Sets the parts in rows, tallest first, to fill something near a square.
fn pack(mut parts: Vec<Part>, cities: Vec<Place>) -> Layout {
    parts.sort_by_key(|part| std::cmp::Reverse(part.height));
    let area: u64 = parts.iter().map(|part| u64::from(part.width + GAP) * u64::from(part.height + GAP)).sum();
    let row_width = parts.iter().map(|part| part.width).fold(area.isqrt() as u32, u32::max);
    let mut layout = Layout { width: 0, height: 0, cities };
    let mut left = 0;
    let mut top = 0;
    for part in parts {
        if left + part.width > row_width {
            left = 0;
            top = layout.height + GAP;
        }
        for (city, (x, y)) in part.cities {
            let place = &mut layout.cities[city as usize];
            place.x = left + x as u32;
            place.y = top + y as u32;
        }
        layout.width = layout.width.max(left + part.width);
        layout.height = layout.height.max(top + part.height);
        left += part.width + GAP;
    }
    layout
}

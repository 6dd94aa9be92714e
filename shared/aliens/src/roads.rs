//! Directions, and the roads that leave a city.

/// A city's number: its place in the map's order.
pub type CityId = u32;

/// Stands where a city is expected and there is none.
pub const NOWHERE: CityId = CityId::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    /// Clockwise, which is the order that an alien counts its roads in.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn name(self) -> &'static str {
        let label = self.label();
        &label[1..label.len() - 1]
    }

    /// What is written between two names.
    #[inline]
    pub fn label(self) -> &'static str {
        [" north=", " east=", " south=", " west="][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// The change in x and y, with y growing southwards.
    pub fn step(self) -> (i32, i32) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }
}

/// Where each direction leads from one city.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub struct Exits(pub [CityId; 4]);

impl Exits {
    pub const NONE: Self = Self([NOWHERE; 4]);

    #[inline]
    pub fn get(&self, direction: Direction) -> Option<CityId> {
        Some(self.0[direction as usize]).filter(|&to| to != NOWHERE)
    }

    pub fn iter(self) -> impl Iterator<Item = (Direction, CityId)> {
        Direction::ALL.into_iter().zip(self.0).filter(|&(_, to)| to != NOWHERE)
    }

    /// The directions that lead to `city`, a bit each.
    #[inline]
    pub fn towards(&self, city: CityId) -> u32 {
        (0..4).map(|bit| u32::from(self.0[bit] == city) << bit).sum()
    }
}

/// Every city's roads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Network {
    exits: Vec<Exits>,
    /// For each city, its directions in the order of their adding: three bits each, the oldest highest.
    order: Vec<u16>,
    roads: u32,
}

impl Network {
    /// Marks the three bits of a direction in `order` as being in use.
    const LISTED: u16 = 0b100;

    pub fn exits(&self) -> &[Exits] {
        &self.exits
    }

    pub fn roads(&self) -> u32 {
        self.roads
    }

    /// Adds cities without roads.
    pub fn extend_to(&mut self, cities: usize) {
        self.exits.resize(cities, Exits::NONE);
        self.order.resize(cities, 0);
    }

    /// Adds a road if its direction is free. Otherwise gives the city that the existing road leads to.
    #[inline]
    pub fn add(&mut self, from: CityId, direction: Direction, to: CityId) -> Option<CityId> {
        let exits = &mut self.exits[from as usize];
        let order = &mut self.order[from as usize];
        let earlier = exits.get(direction);
        if earlier.is_none() {
            exits.0[direction as usize] = to;
            *order = *order << 3 | Self::LISTED | direction as u16;
            self.roads += 1;
        }
        earlier
    }

    /// A city's roads, in the order that they were added.
    #[inline]
    pub fn roads_in_written_order(&self, city: CityId) -> impl Iterator<Item = (Direction, CityId)> {
        let exits = &self.exits[city as usize];
        let order = self.order[city as usize];
        let listed = (0..4).rev().map(move |n| order >> (3 * n)).filter(|bits| bits & Self::LISTED != 0);
        listed.map(|bits| usize::from(bits & 0b11)).map(|n| (Direction::ALL[n], exits.0[n]))
    }

    /// Gives each road with no road back one in the opposite direction, if that is free. Earlier cities go first.
    pub fn add_return_roads(&mut self) {
        for from in 0..self.exits.len() as CityId {
            for (direction, to) in self.exits[from as usize].iter() {
                if self.exits[to as usize].towards(from) == 0 {
                    self.add(to, direction.opposite(), from);
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Road {
    pub from: CityId,
    pub direction: Direction,
    pub to: CityId,
}

/// The roads that have no road back. With a city's own exits, they tell all that lead into it.
pub struct OneWayRoads(Vec<Road>);

impl OneWayRoads {
    pub fn find(exits: &[Exits]) -> Self {
        let mut roads = Vec::new();
        for (from, own) in (0..).zip(exits) {
            for (direction, to) in own.iter() {
                if exits[to as usize].towards(from) == 0 {
                    roads.push(Road { from, direction, to });
                }
            }
        }
        roads.sort_unstable_by_key(|road| (road.to, road.from, road.direction as u8));
        Self(roads)
    }

    pub fn all(&self) -> &[Road] {
        &self.0
    }

    pub fn leading_to(&self, city: CityId) -> impl Iterator<Item = &Road> {
        self.0[self.0.partition_point(|road| road.to < city)..].iter().take_while(move |road| road.to == city)
    }
}

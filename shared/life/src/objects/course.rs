//! Where an object can be from now on, and whether two can ever meet.
//!
//! The answers err on the safe side: objects that only pass close by are said to be able to meet, until they have passed.

use std::collections::BTreeMap;

use super::groups::INTERACTION_DISTANCE;
use crate::point::{Area, Point};

/// A box that moves smoothly, by `step` every `period` generations, and always holds its object.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    area: Area,
    step: Point,
    period: u64,
}

impl Course {
    /// `first_period` holds the object throughout the period that starts now.
    pub fn new(first_period: Area, step: Point, period: u64) -> Self {
        // By the end of that period the box has moved one step, so it starts out a step longer at the back.
        Self { area: first_period.union(first_period.moved(step * -1)), step, period }
    }

    pub fn may_meet(self, other: Self) -> bool {
        // Seen from `other`, this moves by `speed` in each unit of time.
        let speed = |own: i32, others: i32| {
            i128::from(own) * i128::from(other.period) - i128::from(others) * i128::from(self.period)
        };
        let target = other.area.widened(INTERACTION_DISTANCE);
        let nearest = target.low - self.area.high;
        let furthest = target.high - self.area.low;
        let across = Times::of_overlap(nearest.x, furthest.x, speed(self.step.x, other.step.x));
        let down = Times::of_overlap(nearest.y, furthest.y, speed(self.step.y, other.step.y));
        across
            .zip(down)
            .is_some_and(|(across, down)| across.starts_before_end_of(down) && down.starts_before_end_of(across))
    }

    /// The step and the period in lowest terms.
    pub fn velocity(self) -> (Point, u64) {
        let lengths = [self.step.x, self.step.y].map(|length| u64::from(length.unsigned_abs()));
        let divisor = lengths.into_iter().fold(self.period, greatest_common_divisor);
        (Point { x: self.step.x / divisor as i32, y: self.step.y / divisor as i32 }, self.period / divisor)
    }
}

/// The times from `first / speed` to `last / speed`. With a speed of 0, that is all time.
#[derive(Clone, Copy)]
struct Times {
    first: i128,
    last: i128,
    speed: i128,
}

impl Times {
    /// The times at which `speed` times the time is from `least` to `most`. `None` if there are none from now on.
    fn of_overlap(least: i32, most: i32, speed: i128) -> Option<Self> {
        let (first, last) = if speed < 0 { (-most, -least) } else { (least, most) };
        let never_arrives = speed == 0 && first > 0;
        (last >= 0 && !never_arrives).then(|| Self { first: first.into(), last: last.into(), speed: speed.abs() })
    }

    fn starts_before_end_of(self, other: Self) -> bool {
        self.speed == 0 || other.speed == 0 || self.first * other.speed <= other.last * self.speed
    }
}

/// Whether any two of the objects can meet, given that they have been watched for `generations` and kept apart.
pub(crate) fn any_may_meet(courses: impl Iterator<Item = Course>, generations: u64) -> bool {
    let mut by_velocity = BTreeMap::<_, Vec<Course>>::new();
    for course in courses {
        by_velocity.entry(course.velocity()).or_default().push(course);
    }
    let fleets: Vec<Vec<Course>> = by_velocity.into_values().collect();
    fleets.iter().enumerate().any(|(index, fleet)| {
        may_meet_within(fleet, generations) || fleets[..index].iter().any(|other| may_meet_between(fleet, other))
    })
}

/// For objects of one velocity. Once they have been seen in every combination of phases, they can do nothing new.
fn may_meet_within(fleet: &[Course], generations: u64) -> bool {
    let pair_may_meet = |a: Course, b: Course| least_common_multiple(a.period, b.period) > generations && a.may_meet(b);
    // The trail of an object that stays in place is whole after one period, whatever the others do.
    let stays_in_place = fleet[0].step == Point::ZERO;
    let common_period = fleet.iter().map(|course| course.period).fold(1, least_common_multiple);
    if stays_in_place || common_period <= generations {
        return false;
    }
    fleet.iter().enumerate().any(|(index, &a)| fleet[..index].iter().any(|&b| pair_may_meet(a, b)))
}

fn may_meet_between(fleet: &[Course], others: &[Course]) -> bool {
    // Most objects are clear of the box around a whole fleet, which spares comparing every pair.
    let area = others.iter().map(|other| other.area).fold(Area::EMPTY, Area::union);
    let all_others = Course { area, ..others[0] };
    let mut suspects = fleet.iter().filter(|course| course.may_meet(all_others));
    suspects.any(|course| others.iter().any(|&other| course.may_meet(other)))
}

pub(crate) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Saturates.
pub(crate) fn least_common_multiple(a: u64, b: u64) -> u64 {
    (a / greatest_common_divisor(a, b)).saturating_mul(b)
}

//! The figures of a run, and the two ratios that can be compared between machines.

use std::fmt;
use std::time::Duration;

use indicatif::HumanCount;
use serde::Serialize;

use crate::terminal::{self, counted};

/// Each event takes a proposal to the ledger, and the sealed event from it.
pub const MESSAGES_PER_EVENT: u32 = 2;

/// In milliseconds.
#[derive(Clone, Copy, Serialize)]
pub struct Percentiles {
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

impl Percentiles {
    /// Uses the nearest-rank method. `times` must not be empty.
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort_unstable();
        let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1].as_nanos() as f64 / 1e6;
        Self { p50: at(50), p90: at(90), p99: at(99), max: at(100) }
    }
}

impl fmt::Display for Percentiles {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { p50, p90, p99, max } = self;
        write!(formatter, "p50 {p50:.2} ms, p90 {p90:.2}, p99 {p99:.2}, max {max:.2}")
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GameFigures {
    pub games: u64,
    pub events: u64,
    pub in_flight: u16,
    pub seconds: f64,
    pub games_per_second: f64,
    pub events_per_second: f64,
    pub game_ms: Percentiles,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BrokerFigures {
    pub message_bytes: usize,
    pub messages: u64,
    pub messages_per_second: f64,
    /// From publishing one message until it is both confirmed and consumed.
    pub hop_ms: Percentiles,
}

/// What `--json` prints. A figure that was not measured is null.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    events_per_game: u32,
    load: GameFigures,
    lone_game_ms: Percentiles,
    broker: Option<BrokerFigures>,
    fsync_ms: Option<Percentiles>,
    /// Events a second, divided by the messages a second that the broker manages by itself (its "ceiling").
    share_of_ceiling: Option<f64>,
    /// The least time that a game could take: two messages and an fsync for each event, at their median times.
    floor_ms: Option<f64>,
    /// The median time of a game that is played alone, divided by `floor_ms`.
    lone_game_over_floor: Option<f64>,
}

impl Report {
    pub fn new(
        events_per_game: u32,
        load: GameFigures,
        lone_game_ms: Percentiles,
        broker: Option<BrokerFigures>,
        fsync_ms: Option<Percentiles>,
    ) -> Self {
        let share_of_ceiling = broker.as_ref().map(|broker| load.events_per_second / broker.messages_per_second);
        let floor_ms = broker.as_ref().zip(fsync_ms).map(|(broker, fsync)| {
            let event_ms = f64::from(MESSAGES_PER_EVENT) * broker.hop_ms.p50 + fsync.p50;
            event_ms * f64::from(events_per_game)
        });
        let lone_game_over_floor = floor_ms.map(|floor_ms| lone_game_ms.p50 / floor_ms);
        Self { events_per_game, load, lone_game_ms, broker, fsync_ms, share_of_ceiling, floor_ms, lone_game_over_floor }
    }

    pub fn print(&self) -> anyhow::Result<()> {
        let GameFigures { games, in_flight, seconds, .. } = self.load;
        let events = self.events_per_game;
        let whole = |rate: f64| HumanCount(rate.round() as u64);
        let game_rate = whole(self.load.games_per_second);
        let event_rate = whole(self.load.events_per_second);
        let games = counted(games, "game", "games");
        let mut facts = vec![
            ("Played", format!("{games} of {events} events in {seconds:.2} s, {in_flight} in flight")),
            ("Throughput", format!("{game_rate} games and {event_rate} events a second")),
            ("Game under load", self.load.game_ms.to_string()),
            ("Lone game", self.lone_game_ms.to_string()),
        ];
        if let Some(BrokerFigures { message_bytes, messages_per_second, hop_ms, .. }) = self.broker {
            let rate = whole(messages_per_second);
            facts.push(("Broker's ceiling", format!("{rate} confirmed messages of {message_bytes} bytes a second")));
            facts.push(("Bare hop", hop_ms.to_string()));
        }
        if let Some(fsync) = self.fsync_ms {
            facts.push(("Fsync", fsync.to_string()));
        }
        if let Some(share) = self.share_of_ceiling {
            facts.push(("Events over ceiling", format!("{:.1}% (the target is 30% or more)", share * 100.0)));
        }
        if let Some((ratio, floor)) = self.lone_game_over_floor.zip(self.floor_ms) {
            let floor = format!("{floor:.2} ms of {} hops and {events} fsyncs", MESSAGES_PER_EVENT * events);
            facts.push(("Lone game over floor", format!("{ratio:.2} times the {floor} (the target is 2 or less)")));
        }
        terminal::print_facts(&facts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let of = |count| Percentiles::of((1..=count).rev().map(Duration::from_millis).collect()).to_string();
        assert_eq!(of(200), "p50 100.00 ms, p90 180.00, p99 198.00, max 200.00");
        assert_eq!(of(3), "p50 2.00 ms, p90 3.00, p99 3.00, max 3.00");
        assert_eq!(of(1), "p50 1.00 ms, p90 1.00, p99 1.00, max 1.00");
    }
}

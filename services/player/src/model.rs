//! What the events of a game add up to.

use serde_json::Value;
use warren_api::three::{Score, Seat, Seats, ThreeApi, ThreeEvent, ThreeSettings, service_of};
use warren_events::{Problem, Status, deserialize};
use warren_game::{Model, TurnPlan};
use warren_protocol::GameSummary;
use warren_three::Player;

use crate::state::State;

/// The Game of Three, as one of its two players sees it.
pub struct Three {
    pub me: Player,
}

impl Model for Three {
    type Api = ThreeApi;
    type State = State;
    type Checkpoint = ();

    fn begin(first: &ThreeEvent) -> Result<(State, Status), Problem> {
        // The seats are unknown only when a chain of format 1 is checked without its summary, where they do not matter.
        let seats = first.seats.map_or([Seat::Auto; 2], |seats| [seats.player1, seats.player2]);
        let state = State { last: first.played, start: first.played.move_value, moves: 0, seats };
        let status = state.status();
        Ok((state, status))
    }

    fn evolve(state: &mut State, _: Status, event: &ThreeEvent) -> Status {
        state.last = event.played;
        state.moves += 1;
        state.status()
    }

    fn settings(state: &State, (): &()) -> ThreeSettings {
        ThreeSettings { value: state.start, player1: state.seat(Player::One), player2: state.seat(Player::Two) }
    }

    fn result(state: &State, (): &()) -> Score {
        state.score()
    }

    fn next_turn(state: &State, (): &()) -> TurnPlan {
        TurnPlan::of(service_of(state.last.player.opponent()))
    }

    fn read_format_1(state: &Value, _: &GameSummary) -> Result<(State, ()), Problem> {
        Ok((deserialize(state)?, ()))
    }

    fn complete_format_1(event: ThreeEvent, summary: &GameSummary) -> Vec<ThreeEvent> {
        // Settings that cannot be read give no seats. Verification then finds that they differ from the game's.
        let settings = summary.settings_as::<ThreeSettings>().ok();
        let seats = settings.map(|ThreeSettings { player1, player2, .. }| Seats { format: 1, player1, player2 });
        vec![ThreeEvent { seats, ..event }]
    }
}

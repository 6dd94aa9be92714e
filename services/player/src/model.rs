//! What the events of a game add up to.

use serde_json::Value;
use warren_api::three::{Score, Seat, Setup, ThreeApi, ThreeEvent, ThreeSettings, service_of};
use warren_events::{Problem, Status, deserialize};
use warren_game::{Model, Pace, TurnPlan};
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
        let seats = first.setup.map_or([Seat::Auto; 2], |setup| [setup.player1, setup.player2]);
        let interval_ms = first.setup.and_then(|setup| setup.interval_ms);
        let state = State { last: first.played, start: first.played.move_value, moves: 0, seats, interval_ms };
        let status = state.status();
        Ok((state, status))
    }

    fn evolve(state: &mut State, _: Status, event: &ThreeEvent) -> Status {
        state.last = event.played;
        state.moves += 1;
        state.status()
    }

    fn settings(state: &State, (): &()) -> ThreeSettings {
        let [player1, player2] = state.seats;
        ThreeSettings { value: state.start, player1, player2, interval_ms: state.interval_ms }
    }

    fn result(state: &State, (): &()) -> Score {
        state.score()
    }

    fn next_turn(state: &State, (): &()) -> TurnPlan {
        let pace = state.interval_ms.map_or(Pace::AtOnce, Pace::AfterPause);
        TurnPlan { pace, ..TurnPlan::of(service_of(state.last.player.opponent())) }
    }

    fn describe(event: &ThreeEvent) -> String {
        event.played.to_string()
    }

    fn read_format_1(state: &Value, _: &GameSummary) -> Result<(State, ()), Problem> {
        Ok((deserialize(state)?, ()))
    }

    fn complete_format_1(event: ThreeEvent, summary: &GameSummary) -> Vec<ThreeEvent> {
        // Settings that cannot be read give no seats. Verification then finds that they differ from the game's.
        let settings = summary.settings_as::<ThreeSettings>().ok();
        let setup = settings.map(|ThreeSettings { player1, player2, .. }| Setup {
            format: 1,
            player1,
            player2,
            interval_ms: None,
        });
        vec![ThreeEvent { setup, ..event }]
    }
}

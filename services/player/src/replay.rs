//! Checks a game's recorded moves against the rules.

use async_trait::async_trait;
use warren_api::FORMAT;
use warren_api::three::ThreeEvent;
use warren_events::Problem;
use warren_game::{Context, Depth, Game, GameError, Replay};
use warren_three::{Move, Refusal};

use crate::commands::check_interval;
use crate::model::Three;
use crate::refusal::refused;

pub struct ThreeReplay {
    last: Move,
    depth: Depth,
}

impl ThreeReplay {
    pub(crate) fn new(first: &ThreeEvent, depth: Depth) -> Result<Self, Problem> {
        if first.setup.is_some_and(|setup| setup.format != FORMAT) {
            return Err(Problem::bad_input(format!("`format` is not {FORMAT}, the latest that this Warren reads")));
        }
        check_interval(first.setup.and_then(|setup| setup.interval_ms))?;
        if depth != Depth::EventsOnly {
            first.played.check_alone().map_err(refused)?;
        }
        Ok(Self { last: first.played, depth })
    }
}

#[async_trait]
impl Replay<Three> for ThreeReplay {
    fn check_event(&mut self, event: &ThreeEvent) -> Result<(), GameError> {
        if event.setup.is_some() {
            return Err(Problem::bad_input("only a game's first event names its seats").into());
        }
        if self.depth != Depth::EventsOnly {
            // A client may leave the previous value out of what it posts, but Warren always records it.
            if event.played.previous_move_value == 0 {
                return Err(refused(Refusal::WrongPrevious(self.last.move_value)).into());
            }
            self.last.accept(&event.played).map_err(refused)?;
        }
        self.last = event.played;
        Ok(())
    }

    /// This game has no checkpoint.
    async fn check_checkpoint(&mut self, _: &Game<Three>, _: &Context) -> Result<(), GameError> {
        Ok(())
    }
}

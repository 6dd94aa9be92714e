//! The one list of games. Queues, readiness, inboxes, creation routes and both documents follow from it.

use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use warren_events::Payload;

use crate::description::{FileSettings, GameApi, GameInfo};
use crate::study::StudyApi;
use crate::{aliens, census, life, three, trials};

/// Rust has no list of types, so this writes the same list twice: as values, and as calls.
macro_rules! list_games {
    (games: [$($game:ty),* $(,)?], studies: [$($study:ty),* $(,)?] $(,)?) => {
        pub const GAMES: &[GameInfo] = &[$(<$game>::INFO,)* $(<$study>::INFO,)*];

        /// Gives `visitor` the types of each game, in the order of [`GAMES`].
        pub fn visit_games(visitor: &mut impl GameVisitor) {
            $(visitor.visit_game::<$game>();)*
            $(visitor.visit_study::<$study>();)*
        }
    };
}

list_games! {
    games: [
        three::ThreeApi,
        life::LifeApi,
        aliens::AliensApi,
    ],
    studies: [
        census::CensusApi,
        trials::TrialsApi,
    ],
}

/// What the gateway needs in order to offer a game to other programs.
pub trait ListedGame:
    GameApi<Command: ToSchema, Query: ToSchema, Event: ToSchema, Settings: ToSchema, Result: ToSchema>
{
    /// What a request for a new game says.
    type NewGame: FileSettings + ToSchema + IntoParams + Send;
    /// What such a request does, in a line.
    const PURPOSE: &'static str;
    /// Its id in the OpenAPI document, which is its name in a generated client.
    const CREATE_OPERATION: &'static str;
    /// What the game's inbox takes, with an example. It ends the reason for a dead letter, after "Send".
    const INBOX_HINT: &'static str;

    fn create(settings: Self::NewGame, file: Option<Payload>) -> Self::Command;

    /// Requests for a new game, each with a title, for `/docs` to offer. Without any, it offers `NewGame`'s example.
    fn example_requests() -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// A game's first event and a later one, without their envelopes, as examples for the documents.
    fn example_events() -> [Value; 2];
}

/// Code that is the same for every game, but needs each game's types.
pub trait GameVisitor {
    fn visit_game<Api: ListedGame>(&mut self);

    fn visit_study<Api: ListedGame + StudyApi<WholeResult: ToSchema>>(&mut self) {
        self.visit_game::<Api>();
    }
}

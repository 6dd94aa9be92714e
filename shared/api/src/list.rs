//! The one list of games. Queues, readiness, inboxes, creation routes and both documents follow from it.

use utoipa::ToSchema;

use crate::description::{GameApi, GameInfo, ListedGame};
use crate::study::StudyApi;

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
        crate::three::ThreeApi,
        crate::life::LifeApi,
        crate::aliens::AliensApi,
    ],
    studies: [
        crate::census::CensusApi,
        crate::trials::TrialsApi,
    ],
}

/// Code that is the same for every game, but needs each game's types.
pub trait GameVisitor {
    fn visit_game<Api: ListedGame>(&mut self);

    fn visit_study<Api: ListedGame + StudyApi<WholeResult: ToSchema>>(&mut self) {
        self.visit_game::<Api>();
    }
}

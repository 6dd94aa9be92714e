//! The `{id}` of a route.

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use utoipa::IntoParams;
use warren_api::classic::DEFAULT_GAME;
use warren_events::{Problem, excerpt};
use warren_protocol::GameId;

use crate::failure::Failure;

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct GameInPath(
    /// The `gameId` that the game's creation answered with.
    #[param(value_type = uuid::Uuid)]
    pub GameId,
);

/// Any game but the classic default game, for a route that changes it.
pub struct OrdinaryGame(pub GameId);

impl<State: Send + Sync> FromRequestParts<State> for GameInPath {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &State) -> Result<Self, Failure> {
        let text = Path::<String>::from_request_parts(parts, state).await.map(|path| path.0).unwrap_or_default();
        let refusal = |_| Problem::bad_input(format!("`{}` is not a game's id, which is a UUID", excerpt(&text, 60)));
        Ok(Self(text.parse().map_err(refusal)?))
    }
}

impl<State: Send + Sync> FromRequestParts<State> for OrdinaryGame {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &State) -> Result<Self, Failure> {
        let GameInPath(game_id) = GameInPath::from_request_parts(parts, state).await?;
        refuse_default_game(game_id)?;
        Ok(Self(game_id))
    }
}

/// Any other change would leave the game and its queue of states at odds.
pub fn refuse_default_game(game_id: GameId) -> Result<(), Problem> {
    if game_id.0 == DEFAULT_GAME {
        return Err(Problem::conflict(
            "that is the default game of Life, which is controlled only by POST /start, /stop and /reset",
        ));
    }
    Ok(())
}

//! Verifies a saved game with the same code as a server would.

use std::ops::Not;
use std::sync::Arc;

use futures::executor::block_on;
use serde::Serialize;
use warren_alien_sim::{Aliens, TrialsGame};
use warren_api::{GAMES, aliens, census, life, three, trials};
use warren_events::{Flaw, Problem, Verification, excerpt};
use warren_game::study::StudyRules;
use warren_game::{Context, Depth, verify, verify_links};
use warren_host::Host;
use warren_life_worker::{CensusGame, Life};
use warren_player::Three;
use warren_protocol::GameId;
use warren_three::Player;

use super::archive::SavedArchive;
use super::game::SavedGame;

/// A game's name comes from the file, so no more than this of it is shown.
const NAME_CHARS: usize = 40;

/// What was found of one game.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub game_id: Option<GameId>,
    pub game: Option<String>,
    #[serde(flatten)]
    pub verification: Verification,
    /// Whether the rules were replayed, beside the check of links and hashes.
    pub replayed: bool,
    /// Of a study, only a sample was played again.
    #[serde(skip_serializing_if = "Not::not")]
    pub sampled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_replayed_because: Option<String>,
}

/// Whether a replay of this kind of game, at this depth, leaves out some of its work.
pub fn is_sampled(game: &str, depth: Depth) -> bool {
    matches!(depth, Depth::Replay) && GAMES.iter().any(|known| known.name == game && known.is_study)
}

/// An error means that the check could not be made.
pub fn check(game: &Arc<SavedGame>, depth: Depth) -> Result<Finding, Problem> {
    let archive = Arc::new(SavedArchive::new(game.clone()));
    let context = Context::new(game.game_id.unwrap_or_default(), Host::offline(), archive.clone());
    let shown_name = game.name.as_deref().map(|name| excerpt(name, NAME_CHARS));
    let replayed = match block_on(replay(game, depth, &context))? {
        // Events alone never come with blobs. In an export, a missing blob is a flaw.
        Some(_) if archive.missed_a_blob() && game.manifest.is_none() => {
            Err("the file lacks the game's first board or map, which `warren export` includes".to_owned())
        }
        Some(verification) => Ok(verification),
        None => Err(format!("this Warren has no game called `{}`", shown_name.as_deref().unwrap_or_default())),
    };
    let (mut verification, not_replayed_because) = match replayed {
        Ok(verification) => (verification, None),
        Err(cause) => (block_on(verify_links(game.manifest.as_ref(), &context))?, Some(cause)),
    };
    if verification.valid {
        verification.flaw = flaw_in_blobs(game);
        verification.valid = verification.flaw.is_none();
    }
    let replayed = not_replayed_because.is_none();
    let sampled = replayed && game.name.as_deref().is_some_and(|name| is_sampled(name, depth));
    Ok(Finding { game_id: game.game_id, game: shown_name, verification, replayed, sampled, not_replayed_because })
}

/// `None` for a game whose rules are not here.
async fn replay(game: &SavedGame, depth: Depth, context: &Context) -> Result<Option<Verification>, Problem> {
    let manifest = game.manifest.as_ref();
    let verification = match game.name.as_deref() {
        Some(three::GAME) => verify(&Three { me: Player::One }, manifest, depth, context).await?,
        Some(life::GAME) => verify(&Life::offline(), manifest, depth, context).await?,
        Some(aliens::GAME) => verify(&Aliens::offline(), manifest, depth, context).await?,
        Some(census::GAME) => verify(&StudyRules::offline(CensusGame), manifest, depth, context).await?,
        Some(trials::GAME) => verify(&StudyRules::offline(TrialsGame::offline()), manifest, depth, context).await?,
        _ => return Ok(None),
    };
    Ok(Some(verification))
}

/// A replay reads only the blobs that it needs, and an import takes all that the manifest lists.
fn flaw_in_blobs(game: &SavedGame) -> Option<Flaw> {
    let manifest = game.manifest.as_ref()?;
    let problem = manifest.blobs.iter().find_map(|id| game.check_blob(id).err())?;
    Some(Flaw { sequence: manifest.summary.sequence, reason: problem.detail })
}

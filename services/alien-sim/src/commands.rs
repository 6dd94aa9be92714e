//! Creating an invasion, and cancelling one.

use warren_aliens::{Error, Rules, Settings};
use warren_api::aliens::{InvasionEvent, NewInvasion};
use warren_events::{Payload, Problem, Status};
use warren_game::{Context, Decision, Game};

use crate::load::Loader;
use crate::model::Aliens;
use crate::new_map::NewMap;
use crate::state::Checkpoint;
use crate::{error, events};

pub async fn create(
    aliens: &Aliens,
    wanted: &NewInvasion,
    file: Option<Payload>,
    context: &Context,
) -> Result<Decision<Aliens>, Problem> {
    let settings = settings(wanted, aliens, context)?;
    let new_map = NewMap::receive(file, context).await?;
    let loader = Loader { threads: aliens.threads, context };
    let map = loader.uploaded_map(&new_map.text, aliens.limits).await?;
    let loaded = loader.before_landing(map, settings).await?;
    let warnings = context.compute(|| loaded.invasion.warnings()).await;
    let map_id = new_map.store(context).await?;
    Ok(Decision {
        events: vec![InvasionEvent::StartGame(events::opening(map_id, settings, &loaded.invasion))],
        checkpoint: Checkpoint { warnings, fights: None, saved: None },
    })
}

pub fn cancel(game: &Game<Aliens>, context: &Context) -> Result<Decision<Aliens>, Problem> {
    if game.status == Status::Finished {
        return Err(Problem::conflict(format!("game {} has already finished", context.game_id)));
    }
    let ending = InvasionEvent::EndGame(events::cancelled(game.state.counts));
    Ok(Decision { events: vec![ending], checkpoint: game.checkpoint.clone() })
}

/// Fills in the defaults, and applies the service's limits.
fn settings(wanted: &NewInvasion, aliens: &Aliens, context: &Context) -> Result<Settings, Problem> {
    let problem = |error: Error| error::from_engine(error, &context.cancel);
    let count = wanted.aliens.ok_or_else(|| Problem::bad_input("say how many `aliens` land"))?;
    let rules = match wanted.rules {
        Some(number) => Rules::try_from(number).map_err(problem)?,
        None => Rules::default(),
    };
    let seed = match wanted.seed {
        Some(seed) => seed.0,
        None => context.host.random.value(),
    };
    let defaults = Settings::new(count.0, rules, seed);
    let settings = Settings {
        fight_at: wanted.fight_at.unwrap_or(defaults.fight_at),
        max_moves: wanted.max_moves.unwrap_or(defaults.max_moves),
        ..defaults
    };
    settings.validate(&aliens.limits).map_err(problem)?;
    Ok(settings)
}

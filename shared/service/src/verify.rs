//! Verification: the links and hashes of a chain, and that the rules give these very events.

use serde::Serialize;
use warren_events::{ChainCheck, Flaw, GameEvent, Problem, ProblemKind, Verification};

use crate::game::{Context, Game};

/// An error means that the check could not be made, not that the chain is bad.
pub fn verify<G: Game>(game: &G, context: &Context) -> Result<Verification, Problem> {
    let mut so_far = G::Replay::default();
    check(context, |event| game.replay(&mut so_far, event, context))
}

/// For a chain whose inputs are not at hand.
pub fn verify_links(context: &Context) -> Result<Verification, Problem> {
    check(context, |_| Ok(()))
}

/// For a game's `replay`: refuses a recorded event that is not the computed one, and names a field that differs.
pub fn agree<Body: Serialize>(recorded: &Body, computed: &Body) -> Result<(), Problem> {
    warren_game::check_same(recorded, computed)
}

fn check(
    context: &Context,
    mut replay: impl FnMut(&GameEvent) -> Result<(), Problem>,
) -> Result<Verification, Problem> {
    let mut chain = ChainCheck::default();
    let mut events = 0;
    for json in context.stored_events(0, None) {
        let flaw = match chain.push(json?).map(|event| if event.is_from_ledger() { Ok(()) } else { replay(event) }) {
            Ok(Ok(())) => {
                events += 1;
                continue;
            }
            Ok(Err(problem)) if problem.is_retryable() || problem.kind == ProblemKind::PastLimit => {
                return Err(problem);
            }
            Ok(Err(problem)) => Flaw { sequence: events, reason: problem.detail },
            Err(flaw) => flaw,
        };
        return Ok(Verification { valid: false, events, flaw: Some(flaw) });
    }
    Ok(Verification { valid: true, events, flaw: None })
}

//! Verification. It checks three things, and names the first event at which one of them fails:
//!
//! 1. the links and hashes of the chain;
//! 2. that the rules give these very events;
//! 3. that the events lead to the stored status, settings, result, state and checkpoint.

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;
use warren_events::{ChainCheck, FAIL, Flaw, GameEvent, Problem, ProblemKind, RETRY, Status, Verification, excerpt};
use warren_protocol::{GameManifest, limits};

use crate::game::json;
use crate::{Context, Depth, Event, Game, GameError, Replay, Rules};

/// Memory for a page of events and its parsed form.
const PAGE_MEMORY_BYTES: u64 = 8 << 20;

/// Why a verification stopped before its end.
enum Stop {
    Flaw(Flaw),
    /// The check could not be made.
    Error(GameError),
}

/// Without a manifest, only the events are checked. An error means that the check could not be made.
pub async fn verify<R: Rules>(
    rules: &R,
    manifest: Option<&GameManifest>,
    depth: Depth,
    context: &Context,
) -> Result<Verification, Problem> {
    let _memory = context.reserve(PAGE_MEMORY_BYTES).await?;
    let verify_once = |context: Context| async move {
        let stored = manifest.map(|manifest| Game::read(&manifest.state, &manifest.summary));
        let mut verifier = Verifier { chain: Chain::new(manifest), manifest, stored, so_far: None };
        let outcome = verifier.run(rules, depth, &context).await;
        verifier.chain.conclude(outcome)
    };
    context.with_enough_memory(verify_once).await
}

/// For a chain whose rules or first board are not at hand.
pub async fn verify_links(manifest: Option<&GameManifest>, context: &Context) -> Result<Verification, Problem> {
    let verify_once = |context: Context| async move {
        let mut chain = Chain::new(manifest);
        let outcome = chain.check_links_only(manifest, &context).await;
        chain.conclude(outcome)
    };
    context.with_enough_memory(verify_once).await
}

/// Refuses a recorded value that is not the computed one, and names a field in which they differ.
pub fn check_same<T: Serialize>(recorded: &T, computed: &T) -> Result<(), Problem> {
    let (recorded, computed) = (json(recorded), json(computed));
    let Some((name, recorded, computed)) = first_difference(&recorded, &computed) else { return Ok(()) };
    Err(Problem::bad_input(format!("`{name}` is {recorded}, but the rules give {computed}")))
}

/// The name of a field in which two objects differ, and the start of each value.
fn first_difference(left: &Value, right: &Value) -> Option<(String, String, String)> {
    let shown = |value: &Value| excerpt(&value.to_string(), 400);
    let mut names = [right, left].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
    let name = names.find(|&name| left[name] != right[name])?;
    Some((excerpt(name, 60), shown(&left[name]), shown(&right[name])))
}

/// Reads a chain page by page, and checks its links.
struct Chain {
    links: ChainCheck,
    last: Option<GameEvent>,
    /// How many events have been found sound.
    sound_events: u64,
    next_page: Option<u64>,
    /// A running game may get more events than its manifest has seen. Those are not read.
    last_sequence: u64,
}

impl Chain {
    fn new(manifest: Option<&GameManifest>) -> Self {
        let last_sequence = manifest.map_or(u64::MAX, |manifest| manifest.summary.sequence);
        Self { links: ChainCheck::default(), last: None, sound_events: 0, next_page: Some(0), last_sequence }
    }

    async fn read_page(&mut self, context: &Context) -> Result<Option<Vec<Box<RawValue>>>, Stop> {
        let Some(from) = self.next_page.filter(|&from| from <= self.last_sequence) else { return Ok(None) };
        let mut page = context.stored_events(from, None).await.map_err(|problem| Stop::Error(problem.into()))?;
        self.next_page = page.next;
        let wanted = (self.last_sequence - from).saturating_add(1);
        page.events.truncate(wanted.try_into().unwrap_or(usize::MAX));
        Ok(Some(page.events))
    }

    fn link(&mut self, json: &RawValue) -> Result<GameEvent, Stop> {
        let value = serde_json::from_str(json.get()).unwrap_or_default();
        let event = self.links.push(value).map_err(Stop::Flaw)?.clone();
        self.last = Some(event.clone());
        Ok(event)
    }

    async fn check_links_only(&mut self, manifest: Option<&GameManifest>, context: &Context) -> Result<(), Stop> {
        while let Some(page) = self.read_page(context).await? {
            for json in &page {
                self.link(json)?;
                self.sound_events += 1;
            }
        }
        manifest.map_or(Ok(()), |manifest| self.check_end(manifest))
    }

    fn check_end(&self, manifest: &GameManifest) -> Result<(), Stop> {
        manifest.check_last_event(self.last.as_ref()).map_err(Stop::Flaw)?;
        manifest.check().map_err(|problem| flaw_at(self.last_sequence, problem.into()))
    }

    fn conclude(&self, outcome: Result<(), Stop>) -> Result<Verification, GameError> {
        let flaw = match outcome {
            Ok(()) => None,
            Err(Stop::Flaw(flaw)) => Some(flaw),
            Err(Stop::Error(error)) => return Err(error),
        };
        Ok(Verification { valid: flaw.is_none(), events: self.sound_events, flaw })
    }
}

/// Tells a fault of the game from a check that could not be made.
fn flaw_at(sequence: u64, error: GameError) -> Stop {
    match error {
        GameError::Problem(problem) if !problem.is_retryable() && problem.kind != ProblemKind::PastLimit => {
            Stop::Flaw(Flaw { sequence, reason: problem.detail })
        }
        other => Stop::Error(other),
    }
}

struct Verifier<'a, R: Rules> {
    chain: Chain,
    manifest: Option<&'a GameManifest>,
    /// The manifest's game. If it cannot be read, that is reported once the events have been checked.
    stored: Option<Result<Game<R>, Problem>>,
    /// Absent before the first event.
    so_far: Option<SoFar<R>>,
}

/// The game after the events that have been checked.
struct SoFar<R: Rules> {
    replay: R::Replay,
    is_format_1: bool,
    state: R::State,
    status: Status,
    reason: Option<String>,
}

impl<R: Rules> Verifier<'_, R> {
    async fn run(&mut self, rules: &R, depth: Depth, context: &Context) -> Result<(), Stop> {
        while let Some(page) = self.chain.read_page(context).await? {
            let mut events = page.iter();
            if self.so_far.is_none()
                && let Some(first) = events.next()
            {
                let first = self.chain.link(first)?;
                self.begin(rules, &first, depth, context).await.map_err(|error| flaw_at(0, error))?;
                self.chain.sound_events += 1;
            }
            context.compute(|| events.try_for_each(|event| self.check_later_event(event))).await?;
        }
        let Some(manifest) = self.manifest else { return Ok(()) };
        self.chain.check_end(manifest)?;
        self.check_stored_game(manifest, context).await.map_err(|error| flaw_at(manifest.summary.sequence, error))
    }

    async fn begin(&mut self, rules: &R, first: &GameEvent, depth: Depth, context: &Context) -> Result<(), GameError> {
        let is_format_1 = !first.fields.contains_key("format");
        let body: Event<R> = first.body()?;
        let stored = self.stored.as_ref().and_then(|stored| stored.as_ref().ok());
        let replay = rules.start_replay(&body, stored, depth, context).await?;
        let events = complete_if_format_1::<R>(body, self.manifest.filter(|_| is_format_1));
        let (state, status) = R::begin(&events[0])?;
        self.so_far = Some(SoFar { replay, is_format_1, state, status, reason: None });
        Ok(())
    }

    fn check_later_event(&mut self, json: &RawValue) -> Result<(), Stop> {
        let event = self.chain.link(json)?;
        let so_far = self.so_far.as_mut().expect("the first event has been checked");
        so_far.apply(&event, self.manifest).map_err(|error| flaw_at(event.sequence, error))?;
        self.chain.sound_events += 1;
        Ok(())
    }

    async fn check_stored_game(&mut self, manifest: &GameManifest, context: &Context) -> Result<(), GameError> {
        let stored = self.stored.take().expect("there is a manifest")?;
        let mut so_far = self.so_far.take().expect("the chain has reached its manifest's last event");
        let folded = Game::<R> {
            status: so_far.status,
            sequence: stored.sequence,
            state: so_far.state,
            checkpoint: stored.checkpoint.clone(),
        };
        check_summary(manifest, &folded, so_far.reason)?;
        check_part("state", &json(&stored.state), &json(&folded.state))?;
        if let Some(missing) = folded.blobs().iter().find(|id| !manifest.blobs.contains(id)) {
            return Err(Problem::bad_input(format!("the blob {missing} is missing")).into());
        }
        so_far.replay.check_checkpoint(&stored, context).await
    }
}

impl<R: Rules> SoFar<R> {
    fn apply(&mut self, event: &GameEvent, manifest: Option<&GameManifest>) -> Result<(), GameError> {
        match event.kind.as_str() {
            FAIL => {
                self.status = Status::Failed;
                self.reason = event.fields.get("reason").and_then(Value::as_str).map(String::from);
            }
            RETRY => {
                self.status = Status::Running;
                self.reason = None;
            }
            _ => {
                let body: Event<R> = event.body()?;
                self.replay.check_event(&body)?;
                self.reason = R::pause_reason(&body);
                for event in complete_if_format_1::<R>(body, manifest.filter(|_| self.is_format_1)) {
                    self.status = R::evolve(&mut self.state, self.status, &event);
                }
            }
        }
        Ok(())
    }
}

/// `format_1` is the manifest of a game that release 0.1.0 created.
fn complete_if_format_1<R: Rules>(event: Event<R>, format_1: Option<&GameManifest>) -> Vec<Event<R>> {
    match format_1 {
        Some(manifest) => R::complete_format_1(event, &manifest.summary),
        None => vec![event],
    }
}

fn check_summary<R: Rules>(manifest: &GameManifest, folded: &Game<R>, reason: Option<String>) -> Result<(), Problem> {
    #[derive(Serialize)]
    struct Overview<'a> {
        status: Status,
        reason: Option<String>,
        turn: Option<&'a str>,
    }

    let summary = &manifest.summary;
    let shortened = |reason: Option<String>| reason.map(|reason| excerpt(&reason, limits::REASON_CHARS));
    let stored = Overview {
        status: summary.status,
        reason: shortened(summary.reason.clone()),
        turn: manifest.turn.as_ref().map(|turn| turn.service.as_str()),
    };
    let has_turn = matches!(folded.status, Status::Running | Status::Failed);
    let expected = Overview {
        status: folded.status,
        reason: shortened(reason),
        turn: has_turn.then(|| R::next_turn(&folded.state, &folded.checkpoint).service),
    };
    check_part("game", &json(&stored), &json(&expected))?;
    let mut settings = folded.settings_json();
    if let Value::Object(fields) = &mut settings {
        fields.retain(|name, _| summary.settings.get(name).is_some() || !R::LATER_SETTINGS.contains(&name.as_str()));
    }
    check_part("settings", &summary.settings, &settings)?;
    check_part("result", &summary.result, &folded.result_json())
}

fn check_part(part: &str, stored: &Value, expected: &Value) -> Result<(), Problem> {
    let Some((name, stored, expected)) = first_difference(stored, expected) else { return Ok(()) };
    Err(Problem::bad_input(format!("`{name}` of the stored {part} is {stored}, but the events give {expected}")))
}

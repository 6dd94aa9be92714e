//! Checks an invasion's events and its checkpoint, by playing it again or from the events alone.

use async_trait::async_trait;
use warren_api::aliens::{Ending, InvasionEvent, Opening, Rounds};
use warren_events::{BlobId, Problem};
use warren_game::{Context, Depth, Game, GameError, Replay, check_same};
use warren_host::Cancel;

use crate::listed_fights::ListedFights;
use crate::load::{LoadedInvasion, Loader, play_until};
use crate::model::Aliens;
use crate::state::{Checkpoint, End, SavedInvasion};
use crate::{error, events, reports, warnings};

pub struct InvasionReplay {
    method: Method,
    /// What the stored checkpoint should be, as far as that is known yet.
    expected: Checkpoint,
    /// Where the stored game says that it was saved. The replay saves there too, to compare.
    saved_round: Option<u32>,
    has_ended: bool,
    cancel: Cancel,
}

enum Method {
    PlayAgain(Box<LoadedInvasion>),
    BelieveEvents(ListedFights),
}

impl InvasionReplay {
    /// Reads the map at either depth, since nothing else can vouch for the warnings.
    pub(crate) async fn start(
        aliens: &Aliens,
        first: &InvasionEvent,
        stored: Option<&Game<Aliens>>,
        depth: Depth,
        context: &Context,
    ) -> Result<Self, Problem> {
        let InvasionEvent::StartGame(opening) = first else { return Err(error::out_of_order()) };
        let loader = Loader { threads: aliens.threads, context };
        let map = loader.stored_map(&opening.map).await?;
        let cities = map.map.clone();
        let loaded = loader.before_landing(map, opening.settings).await?;
        let computed = events::opening(opening.map.clone(), opening.settings, &loaded.invasion);
        // Format 1 has no `format`.
        check_same(opening, &Opening { format: opening.format.and(computed.format), ..computed })?;

        let recorded = stored.map_or(&[][..], |game| &game.checkpoint.warnings);
        let warnings = context.compute(|| warnings::expected(loaded.invasion.warnings(), recorded, &cities)).await;
        let method = match depth {
            Depth::Replay | Depth::ReplayAll => Method::PlayAgain(Box::new(loaded)),
            Depth::EventsOnly => Method::BelieveEvents(ListedFights::default()),
        };
        Ok(Self {
            method,
            expected: Checkpoint { warnings, fights: None, saved: None },
            saved_round: stored.and_then(|game| game.checkpoint.saved.as_ref()).map(|saved| saved.round),
            has_ended: false,
            cancel: context.cancel.clone(),
        })
    }

    fn check_rounds(&mut self, recorded: &Rounds) -> Result<(), Problem> {
        let invasion = match &mut self.method {
            Method::PlayAgain(loaded) => &mut loaded.invasion,
            Method::BelieveEvents(fights) => return fights.add(recorded, &self.cancel),
        };
        let fights_told = invasion.outcome().destroyed;
        let end = recorded.rounds.saturating_add(1);
        if let Some(round) = self.saved_round
            && round <= end
            && self.expected.saved.is_none()
        {
            play_until(invasion, round, &self.cancel)?;
            let blob = BlobId::of(&invasion.save());
            self.expected.saved = Some(SavedInvasion { round: invasion.next_round(), blob });
        }
        play_until(invasion, end, &self.cancel)?;
        check_same(recorded, &events::rounds(invasion, fights_told))
    }

    fn check_ending(&mut self, recorded: &Ending) -> Result<(), Problem> {
        self.has_ended = true;
        let Method::PlayAgain(loaded) = &mut self.method else {
            if recorded.cancelled == recorded.map.is_some() {
                return Err(Problem::bad_input("an END_GAME either has a `map` or is `cancelled`"));
            }
            return Ok(());
        };
        let invasion = &mut loaded.invasion;
        if recorded.cancelled {
            return check_same(recorded, &events::cancelled(invasion.outcome()));
        }
        play_until(invasion, u32::MAX, &self.cancel)?;
        self.expected.saved = None;
        self.expected.fights = Some(BlobId::of(&reports::fight_lines(invasion.fights_after(0), &self.cancel)?));
        let map = BlobId::of(&reports::map_text(invasion, &self.cancel)?);
        check_same(recorded, &events::played_out(invasion.outcome(), map))
    }
}

#[async_trait]
impl Replay<Aliens> for InvasionReplay {
    fn check_event(&mut self, event: &InvasionEvent) -> Result<(), GameError> {
        let checked = match event {
            InvasionEvent::Rounds(rounds) if !self.has_ended => self.check_rounds(rounds),
            InvasionEvent::EndGame(ending) if !self.has_ended => self.check_ending(ending),
            _ => Err(error::out_of_order()),
        };
        Ok(checked?)
    }

    async fn check_checkpoint(&mut self, stored: &Game<Aliens>, context: &Context) -> Result<(), GameError> {
        if let Method::BelieveEvents(listed) = &self.method {
            // Only playing can check a saved invasion. An import drops it instead.
            self.expected.saved = stored.checkpoint.saved.clone();
            if matches!(stored.state.ending, Some(End::PlayedOut { .. })) {
                let Some(id) = &stored.checkpoint.fights else {
                    return Err(Problem::bad_input("the stored `fights` are missing").into());
                };
                let file = context.load(id).await?;
                context.compute(|| listed.check_file(&file, &context.cancel)).await?;
                self.expected.fights = Some(id.clone());
            }
        }
        Ok(check_same(&stored.checkpoint, &self.expected)?)
    }
}

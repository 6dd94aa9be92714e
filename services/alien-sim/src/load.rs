//! Sets up the engine's maps and invasions, within the process's budget of memory and threads.

use std::sync::Arc;

use tracing::warn;
use warren_aliens::{Error, Invasion, Limits, Map, Settings};
use warren_events::{BlobId, Problem};
use warren_game::Context;
use warren_host::{Cancel, Reservation};

use crate::error;
use crate::state::{SavedInvasion, State};

// What an invasion takes at its peak, including the files that are written when it is saved or ends.
const BYTES_PER_TEXT_BYTE: u64 = 3;
pub(crate) const BYTES_PER_CITY: u64 = 120;
const BYTES_PER_ALIEN: u64 = 32;

/// The lines of a longer text take more than a millisecond to count.
const SHORT_TEXT_BYTES: usize = 1 << 20;
/// Allows for a few cities that have no line of their own.
const SPARE_CITIES: usize = 1_000;
/// If the lines are shorter than this on average, many of them are probably blank.
const SHORTEST_USUAL_LINE_BYTES: usize = 16;

pub struct LoadedMap {
    pub map: Arc<Map>,
    memory: Reservation,
}

pub struct LoadedInvasion {
    pub invasion: Invasion,
    _memory: Reservation,
}

#[derive(Clone, Copy)]
enum Source {
    /// Read strictly.
    Upload,
    /// Read as every release has read it.
    Stored,
}

#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub threads: usize,
    pub context: &'a Context,
}

impl Loader<'_> {
    pub async fn uploaded_map(self, text: &[u8], limits: Limits) -> Result<LoadedMap, Problem> {
        self.parse(text, Source::Upload, limits).await
    }

    pub async fn stored_map(self, id: &BlobId) -> Result<LoadedMap, Problem> {
        let text = self.context.load(id).await?;
        self.parse(&text, Source::Stored, Limits::MAX).await
    }

    pub async fn before_landing(self, map: LoadedMap, settings: Settings) -> Result<LoadedInvasion, Problem> {
        self.invasion(map, settings, None).await
    }

    /// The game's invasion at `round` or earlier: from `saved` if that is early enough, and otherwise before landing.
    pub async fn at_or_before(
        self,
        round: u32,
        state: &State,
        saved: Option<&SavedInvasion>,
    ) -> Result<LoadedInvasion, Problem> {
        let map = self.stored_map(&state.map).await?;
        self.invasion(map, state.settings, saved.filter(|saved| saved.round <= round)).await
    }

    async fn invasion(
        self,
        LoadedMap { map, mut memory }: LoadedMap,
        settings: Settings,
        saved: Option<&SavedInvasion>,
    ) -> Result<LoadedInvasion, Problem> {
        let context = self.context;
        let problem = |error| error::from_engine(error, &context.cancel);
        settings.validate(&Limits::MAX).map_err(problem)?;
        memory.grow(BYTES_PER_ALIEN * settings.aliens).await?;
        if let Some(saved) = saved {
            match self.restore(map.clone(), settings, saved).await {
                Ok(invasion) => return Ok(LoadedInvasion { invasion, _memory: memory }),
                Err(cause) if cause.is_retryable() => return Err(cause),
                // A saved invasion only saves time, so losing one need not fail the game.
                Err(cause) => warn!(game_id = %context.game_id, %cause, "playing the invasion again from its landing"),
            }
        }
        let invasion = context.compute(|| Invasion::new(map, settings, &Limits::MAX, self.threads)).await;
        Ok(LoadedInvasion { invasion: invasion.map_err(problem)?, _memory: memory })
    }

    async fn restore(self, map: Arc<Map>, settings: Settings, saved: &SavedInvasion) -> Result<Invasion, Problem> {
        let bytes = self.context.load(&saved.blob).await?;
        let restored = self.context.compute(|| Invasion::restore(map, settings, &bytes, self.threads)).await;
        let invasion = restored.map_err(Problem::internal)?;
        if invasion.next_round() != saved.round {
            return Err(Problem::internal("the saved invasion is from another round"));
        }
        Ok(invasion)
    }

    /// Memory must be reserved before the number of cities is known. So this guesses, lets the parser read no more
    /// cities than that, and doubles the guess if there are more.
    async fn parse(self, text: &[u8], source: Source, limits: Limits) -> Result<LoadedMap, Problem> {
        let context = self.context;
        let cancel = context.cancel.flag();
        let most_cities = limits.cities.min(Limits::MAX.cities);
        let mut cities = self.guess_cities(text).await.min(most_cities);
        loop {
            let bytes = BYTES_PER_TEXT_BYTE * text.len() as u64 + BYTES_PER_CITY * u64::from(cities);
            let memory = context.reserve(bytes).await?;
            let limits = Limits { cities, ..limits };
            let parse = || match source {
                Source::Upload => Map::parse_upload_cancellable(text, &limits, self.threads, cancel),
                Source::Stored => Map::parse_cancellable(text, &limits, self.threads, cancel),
            };
            match context.compute(parse).await {
                Ok(map) => return Ok(LoadedMap { map: Arc::new(map), memory }),
                Err(Error::Limit { what: "cities", .. }) if cities < most_cities => {
                    cities = (2 * cities).min(most_cities);
                }
                Err(error) => return Err(error::from_engine(error, &context.cancel)),
            }
        }
    }

    async fn guess_cities(self, text: &[u8]) -> u32 {
        let count_lines = || memchr::memchr_iter(b'\n', text).count();
        let lines =
            if text.len() <= SHORT_TEXT_BYTES { count_lines() } else { self.context.compute(count_lines).await };
        let cities = lines.min(text.len() / SHORTEST_USUAL_LINE_BYTES) + SPARE_CITIES;
        u32::try_from(cities).unwrap_or(u32::MAX)
    }
}

/// Plays on until `round` is the next one, or the invasion is over.
pub fn play_until(invasion: &mut Invasion, round: u32, cancel: &Cancel) -> Result<(), Problem> {
    let rounds = round.saturating_sub(invasion.next_round());
    invasion.advance(rounds, cancel.flag()).map_err(|_| cancel.problem())
}

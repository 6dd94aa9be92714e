//! An invasion that is played on a server. Its moves and fights are fetched once it is over.

use std::io::{self, Write};
use std::iter::Peekable;
use std::ops::ControlFlow;

use anyhow::{Context, ensure};
use serde::Deserialize;
use warren_aliens::{Fight, Move, Outcome, Settings};
use warren_api::Decimal;
use warren_api::aliens::NewInvasion;

use super::source::InvasionSource;
use crate::server::{PagedItems, RemoteGame, Server};
use crate::terminal::printable;

/// The most moves or fights that a gateway returns at once.
pub const MAX_PAGE_SIZE: u64 = 100_000;

pub fn create_game(server: &Server, map: Vec<u8>, settings: Settings) -> anyhow::Result<RemoteGame<'_>> {
    let query = NewInvasion {
        map: None,
        aliens: Some(Decimal(settings.aliens)),
        rules: Some(settings.rules.into()),
        fight_at: Some(settings.fight_at),
        max_moves: Some(settings.max_moves),
        seed: Some(Decimal(settings.seed)),
    };
    RemoteGame::create(server, server.post("/aliens?body=file").query(&query).body(map))
}

/// The `result` in an invasion's summary.
#[derive(Deserialize)]
struct InvasionResult {
    #[serde(flatten)]
    counts: Outcome,
    #[serde(default)]
    cancelled: bool,
}

fn read_result(game: &RemoteGame) -> anyhow::Result<InvasionResult> {
    game.result().context("cannot read the invasion's result")
}

/// The part of the `settings` in an invasion's summary that the client does not know already.
#[derive(Default, Deserialize)]
struct InvasionSettings {
    warnings: Vec<String>,
}

pub struct RemoteInvasion<'a> {
    game: RemoteGame<'a>,
    moves: Peekable<PagedItems<'a, Move>>,
    fights: Peekable<PagedItems<'a, Fight>>,
    next_round: u32,
    /// The server has no counts for earlier rounds, so these are added up from the moves and fights that are read.
    counts_so_far: Outcome,
    /// The server's counts, which are final once `wait_until_readable` has returned.
    final_counts: Outcome,
}

impl<'a> RemoteInvasion<'a> {
    /// The server replays the invasion for each page of moves, so `moves_per_page` should be about as many as will be
    /// read, up to [`MAX_PAGE_SIZE`].
    pub fn new(game: RemoteGame<'a>, moves_per_page: u64) -> anyhow::Result<Self> {
        let counts = read_result(&game)?.counts;
        let fights_path = format!("/aliens/{}/fights?limit={MAX_PAGE_SIZE}", game.id());
        Ok(Self {
            moves: paged_moves(&game, moves_per_page).peekable(),
            fights: game.server.paged_items(fights_path).peekable(),
            game,
            next_round: 0,
            counts_so_far: counts,
            final_counts: counts,
        })
    }

    fn count_move(&mut self, alien_move: &Move) {
        let counts = &mut self.counts_so_far;
        if alien_move.to.is_none() {
            counts.trapped += 1;
            counts.survivors = counts.survivors.saturating_sub(1);
        } else if alien_move.from.is_some() {
            counts.moves += 1;
        }
    }

    fn count_fight(&mut self, fight: &Fight) {
        let counts = &mut self.counts_so_far;
        counts.destroyed += 1;
        counts.survivors = counts.survivors.saturating_sub(fight.aliens.len() as u32);
    }
}

impl InvasionSource for RemoteInvasion<'_> {
    fn is_live(&self) -> bool {
        false
    }

    fn warnings(&self) -> Vec<String> {
        let settings: InvasionSettings = self.game.settings().unwrap_or_default();
        settings.warnings.iter().map(printable).collect()
    }

    fn wait_until_readable(&mut self, mut on_progress: impl FnMut(&Outcome)) -> anyhow::Result<()> {
        self.game.wait_while_running(|game| {
            // A failure here only means that one progress update is missed.
            if let Ok(result) = game.fetch_latest().and_then(|latest| read_result(&latest)) {
                on_progress(&result.counts);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let result = read_result(&self.game)?;
        ensure!(!result.cancelled, "the invasion was cancelled on the server");
        self.final_counts = result.counts;
        Ok(())
    }

    fn counts(&self) -> Outcome {
        if self.is_finished() { self.final_counts } else { self.counts_so_far }
    }

    fn next_round(&self) -> u32 {
        self.next_round
    }

    fn is_finished(&self) -> bool {
        self.next_round > self.final_counts.rounds
    }

    fn read_round(&mut self, mut on_move: impl FnMut(Move) -> io::Result<()>) -> anyhow::Result<()> {
        let round = self.next_round;
        while let Some(alien_move) = next_if(&mut self.moves, |alien_move| alien_move.round <= round)? {
            self.count_move(&alien_move);
            on_move(alien_move)?;
        }
        self.counts_so_far.rounds = round;
        self.next_round += 1;
        Ok(())
    }

    fn skip_towards(&mut self, _last_round: u32) -> anyhow::Result<()> {
        self.next_round = self.final_counts.rounds + 1;
        Ok(())
    }

    fn read_new_fights(&mut self, mut on_fight: impl FnMut(Fight) -> io::Result<()>) -> anyhow::Result<()> {
        let next_round = self.next_round;
        while let Some(fight) = next_if(&mut self.fights, |fight| fight.round < next_round)? {
            self.count_fight(&fight);
            on_fight(fight)?;
        }
        Ok(())
    }

    fn write_final_map(&self, out: &mut dyn Write) -> io::Result<()> {
        let server = self.game.server;
        server.copy(server.get(&format!("/aliens/{}/map", self.game.id())), out)
    }

    fn replay_all_moves<E>(&self, on_move: impl FnMut(anyhow::Result<Move>) -> Result<(), E>) -> Result<(), E> {
        paged_moves(&self.game, MAX_PAGE_SIZE).try_for_each(on_move)
    }
}

fn paged_moves<'a>(game: &RemoteGame<'a>, page_size: u64) -> PagedItems<'a, Move> {
    game.server.paged_items(format!("/aliens/{}/moves?limit={page_size}", game.id()))
}

/// Like [`Peekable::next_if`], for items that may be errors. An error is always returned.
fn next_if<T>(
    items: &mut Peekable<impl Iterator<Item = anyhow::Result<T>>>,
    is_wanted: impl Fn(&T) -> bool,
) -> anyhow::Result<Option<T>> {
    match items.peek() {
        Some(Ok(item)) if !is_wanted(item) => Ok(None),
        _ => items.next().transpose(),
    }
}

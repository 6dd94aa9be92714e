//! An invasion that is played in this process, as its rounds are read.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use warren_aliens::{Fight, Invasion, Limits, Map, Move, Outcome, Settings};

use super::source::InvasionSource;

/// The most moves that are played between two updates of the progress line: some tens of milliseconds.
const MOVES_PER_SLICE: u32 = 4_000_000;

/// Ctrl-C ends the whole process, so this flag is never set.
static NEVER_CANCELLED: AtomicBool = AtomicBool::new(false);

pub struct LocalInvasion {
    invasion: Invasion,
    fights_read: u32,
    // The engine does not store moves. These three start the same invasion again, to replay them.
    map: Arc<Map>,
    settings: Settings,
    threads: usize,
}

impl LocalInvasion {
    pub fn new(map: Map, settings: Settings, threads: usize) -> anyhow::Result<Self> {
        let map = Arc::new(map);
        let invasion = Invasion::new(map.clone(), settings, &Limits::MAX, threads)?;
        Ok(Self { invasion, fights_read: 0, map, settings, threads })
    }
}

impl InvasionSource for LocalInvasion {
    fn is_live(&self) -> bool {
        true
    }

    fn warnings(&self) -> Vec<String> {
        self.invasion.warnings()
    }

    fn wait_until_readable(&mut self, _on_progress: impl FnMut(&Outcome)) -> anyhow::Result<()> {
        Ok(())
    }

    fn counts(&self) -> Outcome {
        self.invasion.outcome()
    }

    fn next_round(&self) -> u32 {
        self.invasion.next_round()
    }

    fn is_finished(&self) -> bool {
        self.invasion.is_finished()
    }

    fn read_round(&mut self, mut on_move: impl FnMut(Move) -> io::Result<()>) -> anyhow::Result<()> {
        let round = self.invasion.next_round();
        for alien_move in self.invasion.moves(round..round + 1, &NEVER_CANCELLED) {
            on_move(alien_move?)?;
        }
        Ok(())
    }

    fn skip_towards(&mut self, last_round: u32) -> anyhow::Result<()> {
        let rounds_left = (last_round - self.invasion.next_round()).saturating_add(1);
        let rounds = self.invasion.rounds_within(MOVES_PER_SLICE).min(rounds_left);
        Ok(self.invasion.advance(rounds, &NEVER_CANCELLED)?)
    }

    fn read_new_fights(&mut self, mut on_fight: impl FnMut(Fight) -> io::Result<()>) -> anyhow::Result<()> {
        for fight in self.invasion.fights_after(self.fights_read) {
            self.fights_read += 1;
            on_fight(fight)?;
        }
        Ok(())
    }

    fn write_final_map(&self, out: &mut dyn Write) -> io::Result<()> {
        self.invasion.write_map(out)
    }

    fn replay_all_moves<E>(&self, mut on_move: impl FnMut(anyhow::Result<Move>) -> Result<(), E>) -> Result<(), E> {
        let mut replay = match Invasion::new(self.map.clone(), self.settings, &Limits::MAX, self.threads) {
            Ok(replay) => replay,
            Err(error) => return on_move(Err(error.into())),
        };
        for alien_move in replay.moves(0..u32::MAX, &NEVER_CANCELLED) {
            on_move(alien_move.map_err(Into::into))?;
        }
        Ok(())
    }
}

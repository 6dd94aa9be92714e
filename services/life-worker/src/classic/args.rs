//! The default game's flags.

use std::time::Duration;

use anyhow::Context as _;
use clap::Args;
use warren_api::Decimal;
use warren_events::Problem;
use warren_host::Random;
use warren_life::{BoardSize, Grid, Limits, Pattern, Rule};
use warren_messaging::Profile;
use warren_text::parse_count;

use crate::error::problem;
use crate::soup;

const USUAL_INTERVAL_MS: u32 = 2_000;
const TEST_INTERVAL_MS: u32 = 20;
const TEST_SEED: u64 = 1;
/// Keeps a state, at 16 bytes a cell, well within the largest message.
const MOST_CELLS: u64 = 250_000;

#[derive(Args, Clone)]
pub struct DefaultGameArgs {
    /// The size of the default game's random board, from its next reset
    #[arg(long, env = "WARREN_DEFAULT_BOARD", default_value = "10x10", value_name = "WxH")]
    default_board: BoardSize,
    /// The default game's rule. Without a grid, it plays on a torus of the board's size
    #[arg(long, env = "WARREN_DEFAULT_RULE", default_value = "B3/S23", value_name = "RULE")]
    default_rule: Rule,
    /// The time between its generations [default: 2000; 20 in the test profile]
    #[arg(long, env = "WARREN_DEFAULT_INTERVAL_MS", value_name = "MS", value_parser = clap::value_parser!(u32).range(10..))]
    default_interval_ms: Option<u32>,
    /// The seed of its board [default: a new one at each reset; 1 in the test profile]
    #[arg(long, env = "WARREN_DEFAULT_SEED", value_name = "SEED")]
    #[arg(value_parser = parse_count::<u64>)]
    default_seed: Option<u64>,
}

impl DefaultGameArgs {
    pub fn interval(&self, profile: Profile) -> Duration {
        Duration::from_millis(self.interval_ms(profile).into())
    }

    /// A newly seeded board.
    pub fn pattern(&self, profile: Profile) -> Result<Pattern, Problem> {
        let soup = soup::describe(self.default_board, None, self.seed(profile), &Random::unseeded());
        Pattern::random(self.default_board, soup.density.0, soup.seed.0, self.rule(), &Limits::default())
            .map_err(problem)
    }

    pub(crate) fn check(&self, profile: Profile) -> anyhow::Result<()> {
        let (width, height) = self.rule().grid.size();
        anyhow::ensure!(
            (1..=MOST_CELLS).contains(&width.saturating_mul(height)),
            "the default game needs a finite grid of at most {MOST_CELLS} cells (WARREN_DEFAULT_BOARD, WARREN_DEFAULT_RULE)"
        );
        self.pattern(profile).context("WARREN_DEFAULT_BOARD does not suit WARREN_DEFAULT_RULE")?;
        Ok(())
    }

    pub(super) fn size(&self) -> BoardSize {
        self.default_board
    }

    pub(super) fn interval_ms(&self, profile: Profile) -> u32 {
        let usual = if profile == Profile::Test { TEST_INTERVAL_MS } else { USUAL_INTERVAL_MS };
        self.default_interval_ms.unwrap_or(usual)
    }

    pub(super) fn seed(&self, profile: Profile) -> Option<Decimal<u64>> {
        self.default_seed.or((profile == Profile::Test).then_some(TEST_SEED)).map(Decimal)
    }

    pub(super) fn rule(&self) -> Rule {
        let BoardSize { width, height } = self.default_board;
        match self.default_rule.grid {
            Grid::Unbounded => {
                Rule { grid: Grid::Torus { width, height, shift_x: 0, shift_y: 0 }, ..self.default_rule }
            }
            _ => self.default_rule,
        }
    }
}

//! The flags and variables of this service alone.

use clap::Args;
use warren_text::parse_count;

#[derive(Args, Clone)]
pub struct AlienArgs {
    /// The most cities on a map, read or generated
    #[arg(long, env = "WARREN_MAX_CITIES", default_value_t = 10_000_000, value_name = "CITIES")]
    #[arg(value_parser = parse_count::<u32>)]
    pub max_cities: u32,
    /// The most aliens in an invasion
    #[arg(long, env = "WARREN_MAX_ALIENS", default_value_t = 10_000_000, value_name = "ALIENS")]
    #[arg(value_parser = parse_count::<u32>)]
    pub max_aliens: u32,
}

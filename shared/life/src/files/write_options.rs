//! The choices in writing a pattern.

use std::time::Duration;

use crate::engine::Options;
use crate::limits::Limits;

/// How to write a pattern.
#[derive(Debug, Clone)]
pub struct WriteOptions {
    pub limits: Limits,
    pub gzip: bool,
    /// Pixels along a cell's side in a picture. By default small patterns are enlarged and huge ones reduced.
    pub scale: Option<u32>,
    /// How many generations a GIF goes on for, in at most 300 frames. By default 60, which most periods divide.
    pub generations: u128,
    /// The time from one frame of a GIF to the next.
    pub frame_interval: Duration,
    /// For computing a GIF's frames. Its `cancel` flag ends the writing of any format.
    pub engine: Options,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            gzip: false,
            scale: None,
            generations: 60,
            frame_interval: Duration::from_millis(100),
            engine: Options::default(),
        }
    }
}

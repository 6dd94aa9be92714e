//! The choices in writing a board under any rule.

use super::format::Format;
use super::notes::Notes;
use super::write_options::WriteOptions;
use crate::rect::Rect;

/// How to write a [`Universe`](crate::Universe).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Export {
    pub format: Format,
    pub options: WriteOptions,
    /// Written only if [`writes_notes`](Self::writes_notes).
    pub notes: Notes,
    /// A picture shows exactly this rectangle, and any other format has only the cells inside it.
    pub area: Option<Rect>,
    /// Generations from one frame of a GIF to the next. By default, as few as keep it to 300 frames.
    pub step: Option<u128>,
    /// Whether a GIF of an oscillator or a spaceship is one period, whatever `options.generations` says.
    pub loops: bool,
}

impl Export {
    pub fn new(format: Format, options: WriteOptions) -> Self {
        Self { format, options, notes: Notes::default(), area: None, step: None, loops: false }
    }

    /// Notes are about the whole pattern, so a part of it gets none. Pictures and JSON cannot hold them.
    pub fn writes_notes(&self) -> bool {
        self.area.is_none() && !matches!(self.format, Format::Png | Format::Gif | Format::Json)
    }
}

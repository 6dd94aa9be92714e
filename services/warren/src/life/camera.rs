//! Renders part of a board as lines of characters, scaled to fit a screen.

use anstyle::{RgbColor, Style};
use warren_life::{Bitmap, Error, Rect, Universe, Viewport};

/// In characters.
#[derive(Clone, Copy, PartialEq)]
pub struct ScreenSize {
    pub columns: u32,
    pub rows: u32,
}

#[derive(Clone, Copy)]
pub struct Camera {
    view: Viewport,
    glyphs: Glyphs,
    screen_size: ScreenSize,
}

impl Camera {
    /// A camera that fills the screen, with `area` in the middle and as large as it can be.
    pub fn fitting(area: Rect, screen_size: ScreenSize) -> Self {
        let ScreenSize { columns, rows } = screen_size;
        let fits_half_blocks = area.width <= columns.into() && area.height <= (2 * rows).into();
        let glyphs = if fits_half_blocks { Glyphs::HalfBlocks } else { Glyphs::Braille };
        let width = columns * glyphs.pixels_across();
        let height = rows * glyphs.pixels_down();
        let tight = Viewport::fitting(area, width, height);
        let margin_in_cells = |spare_pixels: u32| i128::from(spare_pixels / 2).saturating_mul(1 << tight.zoom);
        let x = tight.x.saturating_sub(margin_in_cells(width - tight.width));
        let y = tight.y.saturating_sub(margin_in_cells(height - tight.height));
        Self { view: Viewport { x, y, width, height, zoom: tight.zoom }, glyphs, screen_size }
    }

    pub fn screen_size(&self) -> ScreenSize {
        self.screen_size
    }

    /// A pixel stands for a square whose side is 2^zoom cells.
    pub fn zoom(&self) -> u32 {
        self.view.zoom
    }

    /// With `has_colors`, a rule that has colours is shown in them.
    pub fn lines(&self, board: &Universe, has_colors: bool) -> Result<Vec<String>, Error> {
        let bitmap = self.view.render(board.cells.live())?;
        let Some(colors) = board.rule.colors().filter(|_| has_colors) else {
            return Ok(self.glyphs.lines(&bitmap, |x, y| self.glyphs.character_at(&bitmap, x, y).to_string()));
        };
        let states = self.view.render_states(&board.cells)?;
        let color_at = |x: u32, y: u32| {
            let [red, green, blue] = colors[usize::from(states[(y * bitmap.width + x) as usize])];
            RgbColor(red, green, blue)
        };
        Ok(self.glyphs.lines(&bitmap, |x, y| self.glyphs.colored_at(&bitmap, x, y, color_at)))
    }

    /// Whether all of `area` is in the picture.
    pub fn shows(&self, area: Rect) -> bool {
        let Viewport { x, y, width, height, zoom } = self.view;
        let pixels = Rect { x: x >> zoom, y: y >> zoom, width: width.into(), height: height.into() };
        let right = area.x + area.width as i128 - 1;
        let bottom = area.y + area.height as i128 - 1;
        pixels.contains(area.x >> zoom, area.y >> zoom) && pixels.contains(right >> zoom, bottom >> zoom)
    }
}

/// Characters that hold several pixels each. Both kinds make pixels about square.
#[derive(Clone, Copy)]
enum Glyphs {
    HalfBlocks,
    Braille,
}

/// For each bit of a Braille character, the column and row of its dot. The first two also serve for half blocks.
const DOT_POSITIONS: [(u32, u32); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
const HALF_BLOCKS: [char; 4] = [' ', '▀', '▄', '█'];
const FIRST_BRAILLE_CHARACTER: u32 = 0x2800;

impl Glyphs {
    fn pixels_across(self) -> u32 {
        match self {
            Self::HalfBlocks => 1,
            Self::Braille => 2,
        }
    }

    fn pixels_down(self) -> u32 {
        match self {
            Self::HalfBlocks => 2,
            Self::Braille => 4,
        }
    }

    fn lines(self, bitmap: &Bitmap, text_at: impl Fn(u32, u32) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        for y in (0..bitmap.height).step_by(self.pixels_down() as usize) {
            let columns = (0..bitmap.width).step_by(self.pixels_across() as usize);
            let line: String = columns.map(|x| text_at(x, y)).collect();
            lines.push(line.trim_end().to_owned());
        }
        lines
    }

    /// As [`Self::character_at`], on the colour of state 0. A Braille character has one colour for all its dots.
    fn colored_at(self, bitmap: &Bitmap, x: u32, y: u32, color_at: impl Fn(u32, u32) -> RgbColor) -> String {
        let (character, front, back) = match self {
            Self::HalfBlocks => ('▀', color_at(x, y), color_at(x, y + 1)),
            Self::Braille => {
                let dots = DOT_POSITIONS.map(|(column, row)| (x + column, y + row));
                let color_of_first = |is_live| {
                    let (x, y) = dots.into_iter().find(|&(x, y)| bitmap.get(x, y) == is_live).unwrap_or((x, y));
                    color_at(x, y)
                };
                (self.character_at(bitmap, x, y), color_of_first(true), color_of_first(false))
            }
        };
        let style = Style::new().fg_color(Some(front.into())).bg_color(Some(back.into()));
        format!("{style}{character}{style:#}")
    }

    /// The character whose top left pixel is at `x`, `y`.
    fn character_at(self, bitmap: &Bitmap, x: u32, y: u32) -> char {
        let pixels = (self.pixels_across() * self.pixels_down()) as usize;
        let mut bits = 0;
        for (bit, (column, row)) in DOT_POSITIONS[..pixels].iter().enumerate() {
            bits |= u32::from(bitmap.get(x + column, y + row)) << bit;
        }
        match self {
            Self::HalfBlocks => HALF_BLOCKS[bits as usize],
            // A space, unlike the empty Braille character, is trimmed from the end of a line.
            Self::Braille if bits == 0 => ' ',
            Self::Braille => {
                char::from_u32(FIRST_BRAILLE_CHARACTER + bits).expect("the Braille block has 256 characters")
            }
        }
    }
}

//! Part of a board as lines of characters, scaled to fit a screen.

use warren_life::{Bitmap, Cells, Error, Rect, Viewport};

#[derive(Clone, Copy)]
pub struct Camera {
    view: Viewport,
    glyphs: Glyphs,
}

impl Camera {
    /// Fills a screen of `columns` by `rows` characters, with `area` in the middle and as large as it can be.
    pub fn on(area: Rect, (columns, rows): (u32, u32)) -> Self {
        let fits_blocks = area.width <= columns.into() && area.height <= (2 * rows).into();
        let glyphs = if fits_blocks { Glyphs::HalfBlocks } else { Glyphs::Braille };
        let (width, height) = (columns * glyphs.size().0, rows * glyphs.size().1);
        let tight = Viewport::fitting(area, width, height);
        let margin = |whole: u32, used: u32| i128::from((whole - used) / 2).saturating_mul(1 << tight.zoom);
        let x = tight.x.saturating_sub(margin(width, tight.width));
        let y = tight.y.saturating_sub(margin(height, tight.height));
        Self { view: Viewport { x, y, width, height, zoom: tight.zoom }, glyphs }
    }

    /// A pixel stands for a square of 2^this cells a side.
    pub fn zoom(&self) -> u32 {
        self.view.zoom
    }

    pub fn lines(&self, cells: &Cells) -> Result<Vec<String>, Error> {
        Ok(self.glyphs.lines(&self.view.render(cells)?))
    }

    pub fn shows(&self, area: Rect) -> bool {
        let Viewport { x, y, width, height, zoom } = self.view;
        let pixels = Rect { x: x >> zoom, y: y >> zoom, width: width.into(), height: height.into() };
        let (right, bottom) = (area.x + area.width as i128 - 1, area.y + area.height as i128 - 1);
        pixels.contains(area.x >> zoom, area.y >> zoom) && pixels.contains(right >> zoom, bottom >> zoom)
    }
}

/// Characters that hold several pixels each. Both kinds make pixels about square.
#[derive(Clone, Copy)]
enum Glyphs {
    HalfBlocks,
    Braille,
}

/// The pixel that each bit of a Braille character stands for.
const BRAILLE_DOTS: [(u32, u32); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];

impl Glyphs {
    /// The pixels across and down one character.
    fn size(self) -> (u32, u32) {
        match self {
            Self::HalfBlocks => (1, 2),
            Self::Braille => (2, 4),
        }
    }

    fn lines(self, bitmap: &Bitmap) -> Vec<String> {
        let (across, down) = self.size();
        let glyph = |x, y| {
            let dots = (0..).zip(&BRAILLE_DOTS[..(across * down) as usize]);
            let bits = dots.fold(0, |bits, (bit, (dx, dy))| bits | u32::from(bitmap.get(x + dx, y + dy)) << bit);
            match self {
                Self::Braille if bits != 0 => {
                    char::from_u32(0x2800 + bits).expect("the Braille block has 256 characters")
                }
                _ => [' ', '▀', '▄', '█'][bits as usize],
            }
        };
        let line = |y| (0..bitmap.width).step_by(across as usize).map(|x| glyph(x, y)).collect::<String>();
        (0..bitmap.height).step_by(down as usize).map(|y| line(y).trim_end().into()).collect()
    }
}

//! Part of a board as one bit a pixel, at a cost in proportion to the pixels, however large the pattern.

use crate::bits::set_bits;
use crate::cells::Cells;
use crate::error::Error;
use crate::node::{MAX_LEVEL, Node, quarter_corner};
use crate::rect::Rect;

/// The most pixels in a bitmap or a picture: a 16,384x16,384 board at a cell a pixel, which is 32 MiB.
pub(crate) const MAX_PIXELS: u128 = 1 << 28;

/// A window on a board, in which a pixel stands for a square of 2^`zoom` cells a side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Viewport {
    /// A cell of the top left pixel. Pixels start at multiples of their side, so both are rounded down to one.
    pub x: i128,
    pub y: i128,
    /// In pixels.
    pub width: u32,
    pub height: u32,
    pub zoom: u32,
}

/// Rows of pixels, each padded to whole bytes, with the leftmost pixel in a byte's highest bit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    pub bytes: Vec<u8>,
}

impl Bitmap {
    /// Whether any cell of a pixel is alive. False outside the bitmap.
    pub fn get(&self, x: u32, y: u32) -> bool {
        x < self.width && y < self.height && self.bytes[self.byte_of(x, y)] & 0x80 >> (x % 8) != 0
    }

    fn byte_of(&self, x: u32, y: u32) -> usize {
        y as usize * self.width.div_ceil(8) as usize + x as usize / 8
    }
}

impl Viewport {
    /// At this zoom, one pixel is the whole universe.
    pub const MAX_ZOOM: u32 = MAX_LEVEL;

    /// The closest view of all of `area` that has at most `width` by `height` pixels. Each counts as at least 2, since
    /// no pixel lies across an axis.
    pub fn fitting(area: Rect, width: u32, height: u32) -> Self {
        let span = |start: i128, length: u128, zoom: u32| {
            let last = start.saturating_add_unsigned(length.saturating_sub(1));
            u32::try_from((last >> zoom).abs_diff(start >> zoom).saturating_add(1)).unwrap_or(u32::MAX)
        };
        let at = |zoom| {
            let x = area.x >> zoom << zoom;
            let y = area.y >> zoom << zoom;
            Self { x, y, width: span(area.x, area.width, zoom), height: span(area.y, area.height, zoom), zoom }
        };
        let fits = |view: &Self| view.width <= width.max(2) && view.height <= height.max(2);
        (0..MAX_LEVEL).map(at).find(fits).unwrap_or_else(|| at(MAX_LEVEL))
    }

    /// Sets each pixel that has a live cell.
    pub fn render(&self, cells: &Cells) -> Result<Bitmap, Error> {
        let Self { width, height, .. } = *self;
        self.check()?;
        let mut bitmap = Bitmap { width, height, bytes: vec![0; width.div_ceil(8) as usize * height as usize] };
        if let Some(root) = cells.root() {
            self.paint(&mut bitmap, root, cells.corner(), cells.corner(), cells.level());
        }
        Ok(bitmap)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { width, height, zoom, .. } = *self;
        if zoom > Self::MAX_ZOOM {
            return Err(Error::Invalid(format!("the zoom must be from 0 to {MAX_LEVEL}, not {zoom}")));
        }
        if u128::from(width).next_multiple_of(8) * u128::from(height) > MAX_PIXELS {
            return Err(Error::Limit(format!("a view of {width}x{height} is past the limit of {MAX_PIXELS} pixels")));
        }
        Ok(())
    }

    pub(crate) fn pixel_of(&self, x: i128, y: i128) -> (i128, i128) {
        ((x >> self.zoom).saturating_sub(self.x >> self.zoom), (y >> self.zoom).saturating_sub(self.y >> self.zoom))
    }

    fn paint(&self, bitmap: &mut Bitmap, node: &Node, x: i128, y: i128, level: u32) {
        let reach = (1 << level) - 1;
        let first = self.pixel_of(x, y);
        let last = self.pixel_of(x + reach, y + reach);
        if last.0 < 0 || last.1 < 0 || first.0 >= self.width.into() || first.1 >= self.height.into() {
            return;
        }
        let mut set = |x: i128, y: i128| {
            if (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y) {
                let byte = bitmap.byte_of(x as u32, y as u32);
                bitmap.bytes[byte] |= 0x80 >> (x % 8);
            }
        };
        if first == last {
            set(first.0, first.1);
        } else if let Some(rows) = node.rows() {
            for (y, band) in (first.1..).zip(rows.chunks(1 << self.zoom)) {
                let columns = band.iter().fold(0, |all, row| all | row);
                set_bits(columns).for_each(|column| set(first.0 + i128::from(column >> self.zoom), y));
            }
        } else {
            for (index, child) in node.children().iter().enumerate() {
                let (x, y) = quarter_corner(x, y, level, index);
                if let Some(child) = child {
                    self.paint(bitmap, child, x, y, level - 1);
                }
            }
        }
    }
}

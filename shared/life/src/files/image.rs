//! Pictures of patterns: PNG for one generation, animated GIF for several.

use std::io;

use super::{Output, WriteOptions};
use crate::viewport::MAX_PIXELS;
use crate::{Cells, Error, Grid, Pattern, Rect, Viewport};

/// Dead, then alive, as red, green and blue.
const PALETTE: [u8; 6] = [0xfa, 0xfa, 0xf7, 0x1c, 0x24, 0x30];

/// Without a scale, cells grow until the picture is about this many pixels on its longer side, or they are
/// [`LARGEST_CELL_PIXELS`] wide.
const COMFORTABLE_SIDE_PIXELS: u32 = 800;
const LARGEST_CELL_PIXELS: u32 = 24;

/// Without a scale, a larger pattern is reduced to this many pixels a side, which viewers open with ease.
const PNG_SIDE_PIXELS: u32 = 4096;

/// The longest side of any picture, in pixels. It is the GIF format's.
const MAX_SIDE_PIXELS: u128 = 65_535;

/// From this scale on, a line of background parts neighbouring cells.
const GAP_SCALE: u32 = 5;

/// Which cells a picture shows, and how large.
struct Layout {
    view: Viewport,
    scale: u32,
    width: u32,
    height: u32,
}

impl Layout {
    fn new(grid: Grid, bounds: Option<Rect>, scale: Option<u32>, longest_side: u32) -> Result<Self, Error> {
        let with_margin = |it: Rect| Rect { x: it.x - 1, y: it.y - 1, width: it.width + 2, height: it.height + 2 };
        let frame = grid.frame(bounds.map(with_margin));
        if let Some(scale) = scale {
            let [width, height] = [frame.width, frame.height].map(|side| side.saturating_mul(scale.into()));
            if scale == 0 {
                return Err(Error::Invalid("the scale must be at least 1 pixel a cell".into()));
            }
            if width.max(height) > MAX_SIDE_PIXELS || width * height > MAX_PIXELS {
                return Err(Error::Limit(format!(
                    "at scale {scale} the picture would be {width}x{height}, past the limit of {MAX_SIDE_PIXELS} \
                     pixels a side and {MAX_PIXELS} in all; without a scale it is made to fit"
                )));
            }
        }
        let side = if scale.is_some() { u32::MAX } else { longest_side };
        let view = Viewport::fitting(frame, side, side);
        let comfortable = (COMFORTABLE_SIDE_PIXELS / view.width.max(view.height)).clamp(1, LARGEST_CELL_PIXELS);
        let scale = scale.unwrap_or(comfortable);
        Ok(Self { view, scale, width: view.width * scale, height: view.height * scale })
    }

    /// Gives each row of the picture to `visit`, as a palette index for each pixel.
    fn draw(&self, cells: &Cells, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> Result<(), Error> {
        let bitmap = self.view.render(cells)?;
        let inked = self.scale - u32::from(self.scale >= GAP_SCALE);
        let blank = vec![0; self.width as usize];
        let mut row = blank.clone();
        for y in 0..self.view.height {
            for (x, cell) in (0..).zip(row.chunks_mut(self.scale as usize)) {
                cell[..inked as usize].fill(bitmap.get(x, y).into());
            }
            (0..self.scale).try_for_each(|line| visit(if line < inked { &row } else { &blank }))?;
        }
        Ok(())
    }
}

pub(super) fn write_png(pattern: &Pattern, options: &WriteOptions, out: &mut Output) -> Result<(), Error> {
    let layout = Layout::new(pattern.rule.grid, pattern.cells.bounds(), options.scale, PNG_SIDE_PIXELS)?;
    let mut packed = Vec::new();
    layout.draw(&pattern.cells, |row| {
        packed
            .extend(row.chunks(8).map(|pixels| (0..).zip(pixels).fold(0, |byte, (x, pixel)| byte | pixel << (7 - x))));
        Ok(())
    })?;
    let mut encoder = png::Encoder::new(out, layout.width, layout.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(&PALETTE[..]);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    Ok(writer.write_image_data(&packed).and_then(|()| writer.finish()).map_err(io::Error::from)?)
}

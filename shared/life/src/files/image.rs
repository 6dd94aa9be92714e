//! Pictures of patterns: PNG for one generation, animated GIF for several.

use std::io::{self, Write};

use super::output::Output;
use super::write_options::WriteOptions;
use crate::cells::Cells;
use crate::engine::jump;
use crate::error::Error;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::viewport::{MAX_PIXELS, Viewport};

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
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, layout.width, layout.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(&PALETTE[..]);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    writer.write_image_data(&packed).map_err(io::Error::from)?;
    writer.finish().map_err(io::Error::from)?;
    Ok(out.write_all(&file)?)
}

/// The most frames in a GIF: half a minute at the usual pace. A longer animation leaves generations out evenly.
const MAX_FRAMES: u128 = 300;

/// As [`PNG_SIDE_PIXELS`], but lower, since it is paid for in every frame.
const GIF_SIDE_PIXELS: u32 = 1024;

pub(super) fn write_gif(pattern: &Pattern, options: &WriteOptions, out: &mut Output) -> Result<(), Error> {
    // Computing the frames twice costs less memory than keeping them until their extent is known.
    let mut bounds: Option<Rect> = None;
    if matches!(pattern.rule.grid.size(), (0, _) | (_, 0)) {
        for_each_frame(pattern, options, |cells| {
            bounds = [bounds, cells.bounds()].into_iter().flatten().reduce(union);
            Ok(())
        })?;
    }
    let layout = Layout::new(pattern.rule.grid, bounds, options.scale, GIF_SIDE_PIXELS)?;
    let width = layout.width as u16;
    let height = layout.height as u16;
    options.limits.check_memory(u128::from(width) * u128::from(height))?;
    // In hundredths of a second. Browsers slow down anything under 2.
    let delay = (options.frame_interval.as_millis() / 10).clamp(2, u16::MAX.into()) as u16;

    let mut encoder = gif::Encoder::new(out, width, height, &PALETTE).map_err(gif_error)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
    let mut pixels = Vec::new();
    for_each_frame(pattern, options, |cells| {
        pixels.clear();
        layout.draw(cells, |row| pixels.write_all(row))?;
        let frame = gif::Frame { width, height, delay, buffer: pixels.as_slice().into(), ..Default::default() };
        encoder.write_frame(&frame).map_err(gif_error)
    })?;
    encoder.into_inner().map(drop).map_err(gif_error)
}

fn for_each_frame(
    first: &Pattern,
    options: &WriteOptions,
    mut visit: impl FnMut(&Cells) -> Result<(), Error>,
) -> Result<(), Error> {
    // An odd stride keeps blinkers blinking.
    let stride = options.generations.div_ceil(MAX_FRAMES - 1) | 1;
    let mut pattern = first.clone();
    let mut left = options.generations;
    visit(&pattern.cells)?;
    while left > 0 {
        pattern = jump(&pattern, stride.min(left), &options.engine, &mut |_| ())?;
        left = left.saturating_sub(stride);
        visit(&pattern.cells)?;
    }
    Ok(())
}

fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    let width = (a.x.abs_diff(x) + a.width).max(b.x.abs_diff(x) + b.width);
    let height = (a.y.abs_diff(y) + a.height).max(b.y.abs_diff(y) + b.height);
    Rect { x, y, width, height }
}

fn gif_error(error: gif::EncodingError) -> Error {
    Error::Io(if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) })
}

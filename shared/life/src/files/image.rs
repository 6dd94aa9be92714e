//! Pictures of patterns: PNG for one generation, animated GIF for several.

use std::io::{self, Write};

use super::export::Export;
use super::frames::{Frames, Shift};
use super::output::Output;
use crate::error::Error;
use crate::rect::Rect;
use crate::rules::{Automaton, Color};
use crate::universe::Universe;
use crate::viewport::{MAX_PIXELS, Viewport};

/// Dead, then alive, for a rule that has no colours of its own.
const TWO_COLORS: [Color; 2] = [[0xfa, 0xfa, 0xf7], [0x1c, 0x24, 0x30]];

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
    /// `bounds` are those of the live cells.
    fn new(rule: &Automaton, bounds: Option<Rect>, export: &Export, longest_side: u32) -> Result<Self, Error> {
        let with_margin = |it: Rect| Rect { x: it.x - 1, y: it.y - 1, width: it.width + 2, height: it.height + 2 };
        let frame = export.area.unwrap_or_else(|| rule.grid().frame(bounds.map(with_margin)));
        if frame.width.min(frame.height) == 0 {
            return Err(Error::Invalid("a picture must be at least one cell wide and high".into()));
        }
        let scale = export.options.scale;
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

    /// Gives each row of the picture, moved by `shift`, to `visit`, as a state for each pixel.
    fn draw(
        &self,
        board: &Universe,
        shift: Shift,
        mut visit: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> Result<(), Error> {
        let [left, top] = shift.fractions.map(|fraction| (fraction * f64::from(self.scale)) as u32);
        let view = Viewport {
            x: self.view.x.saturating_add(shift.cells[0]),
            y: self.view.y.saturating_add(shift.cells[1]),
            width: self.view.width + u32::from(left > 0),
            height: self.view.height + u32::from(top > 0),
            ..self.view
        };
        let bitmap = view.render(board.cells.live())?;
        let states = board.cells.has_many_states().then(|| view.render_states(&board.cells)).transpose()?;
        let state_at = |x: u32, y: u32| match &states {
            Some(states) => states[y as usize * view.width as usize + x as usize],
            None => bitmap.get(x, y).into(),
        };
        let inked = self.scale - u32::from(self.scale >= GAP_SCALE);
        let blank = vec![0; (view.width * self.scale) as usize];
        let mut row = blank.clone();
        for pixel_y in top..top + self.height {
            let (y, line) = (pixel_y / self.scale, pixel_y % self.scale);
            if line == 0 || pixel_y == top {
                for (x, cell) in (0..).zip(row.chunks_mut(self.scale as usize)) {
                    cell[..inked as usize].fill(state_at(x, y));
                }
            }
            let pixels = if line < inked { &row } else { &blank };
            visit(&pixels[left as usize..][..self.width as usize])?;
        }
        Ok(())
    }
}

fn palette(rule: &Automaton) -> &[u8] {
    rule.colors().unwrap_or(&TWO_COLORS).as_flattened()
}

pub(super) fn write_png(board: &Universe, export: &Export, out: &mut Output) -> Result<(), Error> {
    let layout = Layout::new(&board.rule, board.cells.bounds(), export, PNG_SIDE_PIXELS)?;
    let has_states = board.rule.states() > 2;
    if has_states {
        export.options.limits.check_memory(2 * u128::from(layout.width) * u128::from(layout.height))?;
    }
    let mut packed = Vec::new();
    layout.draw(board, Shift::default(), |row| {
        let eight_in_a_byte = |pixels: &[u8]| (0..).zip(pixels).fold(0, |byte, (x, pixel)| byte | pixel << (7 - x));
        if has_states {
            packed.extend(row)
        } else {
            packed.extend(row.chunks(8).map(eight_in_a_byte))
        }
        Ok(())
    })?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, layout.width, layout.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(if has_states { png::BitDepth::Eight } else { png::BitDepth::One });
    encoder.set_palette(palette(&board.rule));
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    writer.write_image_data(&packed).map_err(io::Error::from)?;
    writer.finish().map_err(io::Error::from)?;
    Ok(out.write_all(&file)?)
}

/// As [`PNG_SIDE_PIXELS`], but lower, since it is paid for in every frame.
const GIF_SIDE_PIXELS: u32 = 1024;

pub(super) fn write_gif(first: &Universe, export: &Export, out: &mut Output) -> Result<(), Error> {
    let options = &export.options;
    let frames = Frames::new(first, export)?;
    // Computing the frames twice costs less memory than keeping them until their extent is known.
    let mut bounds: Option<Rect> = None;
    if export.area.is_none() && matches!(first.rule.grid().size(), (0, _) | (_, 0)) {
        frames.for_each(|board, Shift { cells: [dx, dy], .. }| {
            let in_picture = board.cells.bounds().map(|it| Rect { x: it.x - dx, y: it.y - dy, ..it });
            bounds = [bounds, in_picture].into_iter().flatten().reduce(union);
            Ok(())
        })?;
    }
    let layout = Layout::new(&first.rule, bounds, export, GIF_SIDE_PIXELS)?;
    let width = layout.width as u16;
    let height = layout.height as u16;
    options.limits.check_memory(u128::from(width) * u128::from(height))?;
    // In hundredths of a second. Browsers slow down anything under 2.
    let delay = (options.frame_interval.as_millis() / 10).clamp(2, u16::MAX.into()) as u16;

    let mut encoder = gif::Encoder::new(out, width, height, palette(&first.rule)).map_err(gif_error)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
    let mut pixels = Vec::new();
    frames.for_each(|board, shift| {
        pixels.clear();
        layout.draw(board, shift, |row| pixels.write_all(row))?;
        let frame = gif::Frame { width, height, delay, buffer: pixels.as_slice().into(), ..Default::default() };
        encoder.write_frame(&frame).map_err(gif_error)
    })?;
    encoder.into_inner().map(drop).map_err(gif_error)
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

//! The classic game state: `{"population", "generation", "grid": [[{"alive"}]]}`.

use std::fmt;
use std::io::{self, BufReader, Read, Write};

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::metadata::Metadata;
use super::output::Output;
use super::rows;
use super::source::Source;
use crate::canvas::Canvas;
use crate::error::Error;
use crate::limits::Limits;
use crate::quote::quoted;
use crate::states::CellStates;
use crate::universe::Universe;
use crate::viewport::Viewport;

/// A board as the classic routes exchange it. Deserialising refuses a ragged grid and a wrong population.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct GameState {
    population: u64,
    generation: u64,
    grid: Vec<Vec<CellState>>,
}

/// One cell of a [`GameState`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct CellState {
    alive: bool,
}

/// The most that a cell takes up in the file.
const CELL_TEXT: &str = r#"{"alive":false},"#;

#[derive(Deserialize)]
struct Unchecked {
    population: Option<Count>,
    generation: Option<Count>,
    grid: Vec<Vec<CellState>>,
}

/// A count, which may be written as `5`, `5.0`, `"5"` or `"5e3"`.
struct Count(u64);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CountVisitor).map(Self)
    }
}

struct CountVisitor;

impl Visitor<'_> for CountVisitor {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number, 0 or more")
    }

    fn visit_u64<E>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<u64, E> {
        let is_exact = number.fract() == 0.0 && (0.0..2f64.powi(53)).contains(&number);
        if is_exact { Ok(number as u64) } else { Err(E::invalid_value(Unexpected::Float(number), &self)) }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<u64, E> {
        warren_text::parse_count(text).map_err(|_| E::invalid_value(Unexpected::Other(&quoted(text)), &self))
    }
}

fn population_of(grid: &[Vec<CellState>]) -> u64 {
    grid.iter().flatten().filter(|cell| cell.alive).count() as u64
}

impl TryFrom<Unchecked> for GameState {
    type Error = String;

    fn try_from(Unchecked { population: stated, generation, grid }: Unchecked) -> Result<Self, String> {
        let width = grid.first().map_or(0, Vec::len);
        if let Some((number, row)) = (1..).zip(&grid).find(|(_, row)| row.len() != width) {
            return Err(format!("the grid is ragged: row 1 has {width} cells and row {number} has {}", row.len()));
        }
        let population = population_of(&grid);
        if let Some(Count(stated)) = stated
            && stated != population
        {
            return Err(format!("population is {stated}, but the grid has {population} live cells"));
        }
        let generation = generation.map_or(0, |Count(generation)| generation);
        Ok(Self { population, generation, grid })
    }
}

impl GameState {
    /// Of the board's [frame](Universe::frame).
    pub(crate) fn of_universe(pattern: &Universe, limits: &Limits) -> Result<Self, Error> {
        let frame = pattern.frame();
        limits.check_file(frame.width.saturating_mul(frame.height).saturating_mul(CELL_TEXT.len() as u128))?;
        limits.check_memory((frame.width + size_of::<Vec<CellState>>() as u128).saturating_mul(frame.height))?;
        let generation = u64::try_from(pattern.generation)
            .map_err(|_| Error::Limit("a game state's generation must be below 2^64".into()))?;
        let side = |cells| u32::try_from(cells).unwrap_or(u32::MAX);
        let view = Viewport { x: frame.x, y: frame.y, width: side(frame.width), height: side(frame.height), zoom: 0 };
        let bitmap = view.render(pattern.cells.live())?;
        let row = |y| (0..view.width).map(|x| CellState { alive: bitmap.get(x, y) }).collect();
        let grid: Vec<_> = (0..view.height).map(row).collect();
        Ok(Self { population: population_of(&grid), generation, grid })
    }

    fn draw(&self, metadata: &mut Metadata) -> Result<CellStates, Error> {
        metadata.generation = self.generation.into();
        let mut canvas = Canvas::new(metadata.budget);
        for (y, row) in (0..).zip(&self.grid) {
            for (x, cell) in (0..).zip(row) {
                canvas.draw(x, y, cell.alive.into())?;
            }
        }
        metadata.place(&canvas.finish()?.into(), self.grid.first().map_or(0, Vec::len) as u128, self.grid.len() as u128)
    }
}

/// How much of the JSON parser's message is kept, in characters. It quotes a wrong string in full.
const MESSAGE_CHARS: usize = 120;

/// What a row costs in memory besides its cells, in bytes.
const ROW_COST_BYTES: usize = 80;

/// JSON text that fails before the parser's rows and strings could pass the memory limit.
struct MemoryLimited<R> {
    text: R,
    limits: Limits,
    bytes: u128,
}

impl<R: Read> Read for MemoryLimited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.bytes += (length + ROW_COST_BYTES * memchr::memchr_iter(b'[', &buffer[..length]).count()) as u128;
        self.limits.check_memory(self.bytes).map_err(io::Error::other)?;
        Ok(length)
    }
}

pub(super) fn read(source: &mut Source, metadata: &mut Metadata) -> Result<CellStates, Error> {
    let (first_line, _) = source.position();
    let text = BufReader::new(MemoryLimited { text: source, limits: metadata.budget.limits, bytes: 0 });
    let unchecked: Unchecked = serde_json::from_reader(text).map_err(|error| {
        if error.is_io() {
            return io::Error::from(error).downcast().unwrap_or_else(Error::Io);
        }
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = format!("not a game state: {}", String::from_iter(cause.chars().take(MESSAGE_CHARS)));
        Error::File { line: first_line + (error.line() as u64).max(1) - 1, column: error.column().max(1) as u64, cause }
    })?;
    GameState::try_from(unchecked).map_err(Error::Invalid)?.draw(metadata)
}

pub(super) fn write(pattern: &Universe, limits: &Limits, out: &mut Output) -> Result<(), Error> {
    let state = GameState::of_universe(pattern, limits).map_err(rows::suggest_macrocell)?;
    serde_json::to_writer(&mut *out, &state).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

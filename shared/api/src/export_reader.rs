//! Reads an export one line at a time, so that its size does not matter.

use std::cell::Cell;
use std::io::{self, BufReader, Read};
use std::rc::Rc;

use serde_json::de::IoRead;
use serde_json::{StreamDeserializer, Value};
use warren_events::{Binary, BlobId, Problem, from_value};
use warren_protocol::GameManifest;

use crate::export_format::{ExportLine, VERSION, unreadable_json};

/// Room for the largest event when it is pretty-printed.
const LINE_BYTES: usize = 4 << 20;

/// One JSON value after another, on a line each or pretty-printed.
pub struct JsonValues<Text: Read> {
    values: StreamDeserializer<'static, IoRead<BufReader<Limited<Text>>>, Value>,
    /// Shared with the reader inside `values`.
    bytes_left: Rc<Cell<usize>>,
    value_bytes: usize,
}

/// Ends early once `bytes_left` is used up.
struct Limited<Text> {
    text: Text,
    bytes_left: Rc<Cell<usize>>,
}

impl<Text: Read> Read for Limited<Text> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = buffer.len().min(self.bytes_left.get());
        let read = self.text.read(&mut buffer[..wanted])?;
        self.bytes_left.update(|left| left - read);
        Ok(read)
    }
}

impl<Text: Read> JsonValues<Text> {
    /// Refuses a value that is too large to be a line of an export.
    pub fn of_export(text: Text) -> Self {
        Self { value_bytes: LINE_BYTES, ..Self::of_any_size(text) }
    }

    pub fn of_any_size(text: Text) -> Self {
        let bytes_left = Rc::new(Cell::new(0));
        let limited = BufReader::new(Limited { text, bytes_left: bytes_left.clone() });
        Self { values: serde_json::Deserializer::from_reader(limited).into_iter(), bytes_left, value_bytes: usize::MAX }
    }
}

impl<Text: Read> Iterator for JsonValues<Text> {
    type Item = Result<Value, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        self.bytes_left.set(self.value_bytes);
        let value = self.values.next();
        if self.bytes_left.get() == 0 {
            return Some(Err(Problem::past_limit(format!("a line of an export is at most {} MiB", LINE_BYTES >> 20))));
        }
        value.map(|value| value.map_err(unreadable_json))
    }
}

/// A part of a game in an export. Nothing in it has been checked.
#[derive(Debug)]
pub enum ExportItem {
    /// The blobs and events that follow, up to the next manifest, are of this game.
    Manifest(Box<GameManifest>),
    BlobChunk {
        id: BlobId,
        data: Binary,
    },
    Event(Value),
    /// The latest game has no more parts.
    EndOfGames,
}

/// Checks that the lines are in order and that none is missing. Takes exports that have been joined end to end, too.
pub struct ExportReader<Values> {
    values: Values,
    line_number: u64,
    /// Between a header and its end mark: how many games there have been.
    games: Option<u64>,
}

impl<Values: Iterator<Item = Result<Value, Problem>>> ExportReader<Values> {
    pub fn new(values: Values) -> Self {
        Self { values, line_number: 0, games: None }
    }

    pub fn next_item(&mut self) -> Result<Option<ExportItem>, Problem> {
        while let Some(value) = self.values.next() {
            self.line_number += 1;
            let number = self.line_number;
            let line = from_value(value?).map_err(|cause| Problem::bad_input(format!("line {number}: {cause}")))?;
            if let Some(item) = self.accept(line)? {
                return Ok(Some(item));
            }
        }
        match self.games {
            Some(_) => Err(Problem::bad_input("it is cut off: the export has no end mark")),
            None => Ok(None),
        }
    }

    fn accept(&mut self, line: ExportLine) -> Result<Option<ExportItem>, Problem> {
        let refusal = match (line, self.games) {
            (ExportLine::WarrenExport { version: VERSION }, None) => {
                self.games = Some(0);
                return Ok(None);
            }
            (ExportLine::Manifest(manifest), Some(games)) => {
                self.games = Some(games + 1);
                return Ok(Some(ExportItem::Manifest(manifest)));
            }
            (ExportLine::Blob { id, data, .. }, Some(1..)) => return Ok(Some(ExportItem::BlobChunk { id, data })),
            (ExportLine::Event(event), Some(1..)) => return Ok(Some(ExportItem::Event(event))),
            (ExportLine::End { games: written }, Some(read)) if written == read => {
                self.games = None;
                return Ok(Some(ExportItem::EndOfGames));
            }
            (ExportLine::End { games: written }, Some(read)) => {
                format!("the end mark counts {written} games, but the export holds {read}")
            }
            (ExportLine::WarrenExport { version }, None) => {
                format!("the export has format {version}, and this Warren reads format {VERSION}")
            }
            _ => format!("line {} is out of place in an export", self.line_number),
        };
        Err(Problem::bad_input(refusal))
    }
}

//! Opens a file as people save it: plain or gzipped, in UTF-8 or UTF-16, as JSON or as a captured event stream.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// How much of a file is looked at to tell what it is.
const PREVIEW_BYTES: u64 = 4 << 10;
/// How an export begins, without white space.
const EXPORT_START: &[u8] = br#"{"warrenExport""#;

/// A stream of JSON values in UTF-8.
pub enum JsonText {
    Export(Box<dyn Read>),
    /// Events, or arrays of them.
    Events(Box<dyn Read>),
}

/// `-` is standard input.
pub fn open(path: &Path) -> io::Result<JsonText> {
    let input: Box<dyn Read> = if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let (start, mut input) = preview(input)?;
    if start.starts_with(&GZIP_MAGIC) {
        input = Box::new(MultiGzDecoder::new(BufReader::new(input)));
    }
    let (mut start, text) = preview(Box::new(warren_text::decode_reader(input)?))?;
    start.retain(|byte| !byte.is_ascii_whitespace());
    if start.starts_with(EXPORT_START) {
        return Ok(JsonText::Export(text));
    }
    Ok(JsonText::Events(Box::new(WithoutStreamFields { text: BufReader::new(text), line: Cursor::default() })))
}

/// The first bytes of `input`, and a reader that still gives all of it.
fn preview(mut input: Box<dyn Read>) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    input.by_ref().take(PREVIEW_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}

/// Leaves only the data of a captured event stream. Plain JSON passes unchanged, since none of its lines starts as a
/// stream's fields do. Lines keep their numbers, for error messages.
struct WithoutStreamFields<Text> {
    text: Text,
    /// What is left of the latest line.
    line: Cursor<Vec<u8>>,
}

impl<Text: BufRead> Read for WithoutStreamFields<Text> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.line.fill_buf()?.is_empty() {
            let mut line = Vec::new();
            if self.text.read_until(b'\n', &mut line)? == 0 {
                return Ok(0);
            }
            self.line = Cursor::new(data_of(line));
        }
        self.line.read(buffer)
    }
}

fn data_of(line: Vec<u8>) -> Vec<u8> {
    if let Some(data) = line.strip_prefix(b"data:") {
        return data.to_vec();
    }
    let is_other_field = line.starts_with(b"id:") || line.starts_with(b":");
    if is_other_field { b"\n".to_vec() } else { line }
}

//! Reading chains as people save them: an export, an array, JSON lines or a captured event stream; pretty-printed,
//! gzipped, or in UTF-16. An export is read a game at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use serde_json::Value;
use warren_api::decode_text;
use warren_api::export::{Line, VERSION};
use warren_events::from_value;

use super::chain::Chain;

const HEADER_KEY: &str = "warrenExport";

pub fn for_each_chain(path: &Path, mut on_chain: impl FnMut(Chain) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let text = BufReader::new(open(path).context("cannot be read")?);
    let values = serde_json::Deserializer::from_reader(text).into_iter::<Value>();
    let mut values = values.map(|value| value.map_err(unreadable)).peekable();
    if values.peek().is_some_and(|first| first.as_ref().is_ok_and(|first| first.get(HEADER_KEY).is_some())) {
        return read_export(values, on_chain);
    }
    let mut chain = Chain::default();
    for value in values {
        match value? {
            Value::Array(page) => chain.events.extend(page),
            event => chain.events.push(event),
        }
    }
    let is_event = |value: &Value| value.get("eventId").is_some();
    ensure!(chain.events.iter().any(is_event), "it holds no events; expected an export, a JSON array or JSON lines");
    on_chain(chain)
}

fn unreadable(error: serde_json::Error) -> anyhow::Error {
    match error.classify() {
        serde_json::error::Category::Eof => anyhow!("it is cut off at line {}", error.line()),
        serde_json::error::Category::Io => anyhow!("cannot be read: {error}"),
        _ => anyhow!("it is not JSON: {error}"),
    }
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let mut input: Box<dyn BufRead> =
        if path == Path::new("-") { Box::new(io::stdin().lock()) } else { Box::new(BufReader::new(File::open(path)?)) };
    if input.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        input = Box::new(BufReader::new(MultiGzDecoder::new(input)));
    }
    if matches!(input.fill_buf()?, [b'{' | b'[', 1..=u8::MAX, ..]) {
        return Ok(input);
    }
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    Ok(Box::new(Cursor::new(without_stream_fields(&decode_text(&bytes)))))
}

/// Leaves only the data of a captured event stream. No line of JSON starts as its fields do, and lines keep their numbers.
fn without_stream_fields(text: &[u8]) -> Vec<u8> {
    let data = text.split(|&byte| byte == b'\n').map(|line| match line.strip_prefix(b"data:") {
        Some(data) => data,
        None if line.starts_with(b"id:") || line.starts_with(b":") => &[],
        None => line,
    });
    data.collect::<Vec<_>>().join(&b'\n')
}

/// Takes exports that have been joined end to end, too.
fn read_export(
    values: impl Iterator<Item = anyhow::Result<Value>>,
    mut on_chain: impl FnMut(Chain) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // Between a header and its end mark: the games so far, and the one in hand.
    let (mut games, mut chain) = (None::<u64>, None::<Chain>);
    for (number, value) in (1u64..).zip(values) {
        let line = from_value(value?).with_context(|| format!("line {number}"))?;
        match (line, &mut games, &mut chain) {
            (Line::WarrenExport { version }, None, _) => {
                ensure!(version == VERSION, "the export has format {version}, and this Warren reads format {VERSION}");
                games = Some(0);
            }
            (Line::Record(record), Some(games), _) => {
                *games += 1;
                chain.replace(Chain::of(record.summary)).map_or(Ok(()), &mut on_chain)?;
            }
            (Line::Blob { id, data, .. }, _, Some(chain)) => chain.blobs.entry(id).or_default().extend(data.0),
            (Line::Event(event), _, Some(chain)) => chain.events.push(event),
            (Line::End { games: written }, &mut Some(read), _) => {
                chain.take().map_or(Ok(()), &mut on_chain)?;
                ensure!(read == written, "the end mark counts {written} games, but the export holds {read}");
                games = None;
            }
            _ => bail!("line {number} is out of place in an export"),
        }
    }
    ensure!(games.is_none(), "it is cut off: the export has no end mark");
    Ok(())
}

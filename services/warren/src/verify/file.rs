//! Reading chains as people save them: an export, an array, JSON lines or a captured event stream; pretty-printed,
//! gzipped, or in UTF-16. An export is read a game at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use flate2::bufread::MultiGzDecoder;
use serde_json::Value;
use warren_api::{decode_text, export};

use super::chain::Chain;

const HEADER_KEY: &str = "warrenExport";

pub fn for_each_chain(path: &Path, mut on_chain: impl FnMut(Chain) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let text = BufReader::new(open(path).context("cannot be read")?);
    let mut values = export::json_values(text).peekable();
    if values.peek().is_some_and(|first| first.as_ref().is_ok_and(|first| first.get(HEADER_KEY).is_some())) {
        return export::read(values, |game| on_chain(game.into()));
    }
    let mut chain = Chain::default();
    for value in values {
        match value? {
            Value::Array(page) => chain.events.extend(page),
            event => chain.events.push(event),
        }
    }
    let is_event = |value: &Value| value.get("eventId").is_some();
    ensure!(chain.events.iter().any(is_event), "it holds no export and no events");
    on_chain(chain)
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

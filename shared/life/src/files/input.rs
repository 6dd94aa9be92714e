//! Opens a pattern file as a stream of UTF-8: unpacks gzip, refuses what is not text, and enforces the budget.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

use crate::budget::Budget;
use crate::error::Error;

pub(super) const ZIP_MAGIC: [u8; 4] = *b"PK\x03\x04";
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Bytes that are enough to recognise a kind of file by.
const MAGIC_BYTES: u64 = 4;

type Reader<'a> = Box<dyn Read + 'a>;

pub(super) struct Input<'a> {
    /// UTF-8, except for any malformed bytes that the file has.
    text: Reader<'a>,
    pub is_gzip: bool,
}

impl<'a> Input<'a> {
    pub fn open(file: Reader<'a>, budget: Budget<'a>) -> Result<Self, Error> {
        let (mut start, mut file) = peek(file)?;
        let is_gzip = start.starts_with(&GZIP_MAGIC);
        let to_error = if is_gzip { gzip_error } else { read_error };
        if is_gzip {
            // Empty gzip blocks unpack to nothing, so the flag must be polled on the packed side as well.
            let unpacked = MultiGzDecoder::new(Cancellable { inner: file, budget });
            (start, file) = peek(Box::new(unpacked)).map_err(to_error)?;
        }
        if let Some(kind) = other_kind_of_file(&start) {
            return Err(Error::Invalid(format!("this is {kind}, not a pattern file")));
        }
        let limited = SizeLimited { inner: Cancellable { inner: file, budget }, budget, bytes_read: 0 };
        let text = warren_text::decode_reader(limited).map_err(to_error)?;
        Ok(Self { text: Box::new(text), is_gzip })
    }

    /// Appends `length` bytes to `buffer`, or fewer at the end of the file, and gives their number.
    pub fn append_to(&mut self, buffer: &mut Vec<u8>, length: usize) -> Result<usize, Error> {
        let to_error = if self.is_gzip { gzip_error } else { read_error };
        self.text.by_ref().take(length as u64).read_to_end(buffer).map_err(to_error)
    }
}

/// The first bytes, and a reader that still starts with them.
pub(super) fn peek(mut reader: Reader<'_>) -> io::Result<(Vec<u8>, Reader<'_>)> {
    let mut start = Vec::new();
    reader.by_ref().take(MAGIC_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(reader))))
}

/// Names the files that people send by mistake.
fn other_kind_of_file(start: &[u8]) -> Option<&'static str> {
    match start {
        _ if start == ZIP_MAGIC => Some("a zip archive inside another archive (unpack it first)"),
        [0x89, b'P', b'N', b'G'] | [b'G', b'I', b'F', b'8'] | [0xff, 0xd8, 0xff, _] => Some("a picture"),
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => Some("UTF-32 text (save it as UTF-8)"),
        _ => None,
    }
}

/// Unwraps the [`Error`] that one of the readers below has put inside an `io::Error`.
fn read_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::Io)
}

fn gzip_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => {
            Error::Invalid(format!("the gzip data is damaged or cut short: {error}"))
        }
        _ => read_error(error),
    }
}

/// Fails once the work is cancelled.
struct Cancellable<'a, R> {
    inner: R,
    budget: Budget<'a>,
}

impl<R: Read> Read for Cancellable<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.budget.check_cancel().map_err(io::Error::other)?;
        self.inner.read(buffer)
    }
}

/// Fails once the file has passed the limit on its size.
struct SizeLimited<'a, R> {
    inner: R,
    budget: Budget<'a>,
    bytes_read: u128,
}

impl<R: Read> Read for SizeLimited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.bytes_read += length as u128;
        self.budget.limits.check_file(self.bytes_read).map_err(io::Error::other)?;
        Ok(length)
    }
}

//! The ways to read a map: as stored, as a new file, or as the body of a request.
//!
//! `docs/aliens.md` describes a map for those who write one. Beyond that, directions may be in any case and have spaces
//! around their `=`, a repeated road counts once, and lines may be indented and end in LF, CRLF or CR. In a name, a run
//! of spaces is one space, accents are composed (NFC), and invisible characters are dropped.

mod delimiters;
mod line;
mod parser;
mod text;
mod utf16;

use std::sync::atomic::AtomicBool;

use self::parser::parse_decoded;
pub use self::utf16::from_utf16;
use self::utf16::stored_from_utf16;
use crate::error::Error;
use crate::limits::Limits;
use crate::map::Map;

impl Map {
    /// Reads a map in any of its forms, exactly as every release has read it.
    ///
    /// This is the reading for stored maps. For new ones, [`parse_file`](Self::parse_file) and
    /// [`parse_upload`](Self::parse_upload) refuse more, and give the same map for whatever they accept.
    pub fn parse(bytes: &[u8], limits: &Limits, threads: usize) -> Result<Self, Error> {
        Self::parse_cancellable(bytes, limits, threads, &AtomicBool::new(false))
    }

    /// As [`parse`](Self::parse), but gives [`Error::Cancelled`] soon after `cancel` is set.
    pub fn parse_cancellable(
        bytes: &[u8],
        limits: &Limits,
        threads: usize,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        parse_decoded(&stored_from_utf16(bytes), limits, threads, cancel)
    }

    /// As [`parse_cancellable`](Self::parse_cancellable), for a new map. A zero byte at the start of a map that is not
    /// UTF-16 is refused with its line.
    pub fn parse_file(bytes: &[u8], limits: &Limits, threads: usize, cancel: &AtomicBool) -> Result<Self, Error> {
        parse_decoded(&from_utf16(bytes), limits, threads, cancel)
    }

    /// As [`parse_file`](Self::parse_file), for the body of a request, whose line ends `curl -d` may have removed.
    ///
    /// A map without line ends is accepted only if each name is one capitalised word, where a join would show.
    pub fn parse_upload(bytes: &[u8], limits: &Limits, threads: usize) -> Result<Self, Error> {
        Self::parse_upload_cancellable(bytes, limits, threads, &AtomicBool::new(false))
    }

    /// As [`parse_upload`](Self::parse_upload), but gives [`Error::Cancelled`] soon after `cancel` is set.
    pub fn parse_upload_cancellable(
        bytes: &[u8],
        limits: &Limits,
        threads: usize,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        let map = Self::parse_file(bytes, limits, threads, cancel);
        if bytes.is_empty() || bytes.iter().any(text::is_line_end) {
            return map;
        }
        let is_one_word = |name: &str| {
            let mut letters = name.chars();
            letters.next().is_some_and(char::is_uppercase) && letters.all(|c| c.is_lowercase() || c == '-')
        };
        match map {
            Ok(map) if !bytes.contains(&b'#') && map.names.iter().all(is_one_word) => Ok(map),
            Ok(_) => Err(Error::JoinedLines(None)),
            Err(error @ (Error::Limit { .. } | Error::Cancelled)) => Err(error),
            Err(error) => Err(Error::JoinedLines(Some(error.into()))),
        }
    }
}

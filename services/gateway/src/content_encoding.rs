//! Unpacks a body that was sent with `Content-Encoding: gzip`, a little at a time, so that its limits can be checked
//! before it has grown.

use std::io::{self, Write};

use axum::http::{HeaderMap, StatusCode, header};
use bytes::{Buf, Bytes};
use flate2::write::MultiGzDecoder;
use warren_events::{Problem, excerpt};

use crate::failure::Failure;

pub struct Gunzip {
    decoder: MultiGzDecoder<Vec<u8>>,
    /// What has arrived, and has not been unpacked yet.
    packed: Bytes,
}

impl Gunzip {
    /// `None` for a body that is not encoded. Any encoding but gzip is refused.
    pub fn for_headers(headers: &HeaderMap) -> Result<Option<Self>, Failure> {
        let values = headers.get_all(header::CONTENT_ENCODING).iter();
        let listed: Vec<_> = values.map(|value| String::from_utf8_lossy(value.as_bytes())).collect();
        let listed = listed.join(",").to_ascii_lowercase();
        let encodings: Vec<_> =
            listed.split(',').map(str::trim).filter(|name| !matches!(*name, "" | "identity")).collect();
        match encodings[..] {
            [] => Ok(None),
            ["gzip" | "x-gzip"] => Ok(Some(Self { decoder: MultiGzDecoder::new(Vec::new()), packed: Bytes::new() })),
            _ => {
                let detail = format!("Content-Encoding is `gzip`, or left out, not `{}`", excerpt(&listed, 40));
                Err(Failure::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, detail))
            }
        }
    }

    pub fn needs_input(&self) -> bool {
        self.packed.is_empty()
    }

    /// Call it only when [`Self::needs_input`].
    pub fn feed(&mut self, packed: Bytes) {
        self.packed = packed;
    }

    /// The next piece, which may be empty. One write to the decoder gives no more than its buffer of 32 KiB.
    pub fn unpack_some(&mut self) -> Result<Bytes, Problem> {
        let used = self.decoder.write(&self.packed).map_err(not_gzip)?;
        self.packed.advance(used);
        Ok(std::mem::take(self.decoder.get_mut()).into())
    }

    /// The last piece. Fails if the body was cut short, or its checksum is wrong.
    pub fn finish(self) -> Result<Bytes, Problem> {
        Ok(self.decoder.finish().map_err(not_gzip)?.into())
    }
}

fn not_gzip(error: io::Error) -> Problem {
    Problem::bad_input(format!("Content-Encoding is gzip, but the body cannot be unpacked: {error}"))
}

//! The answer to a query.

use std::io::{self, Write};

use bytes::Bytes;
use serde::Serialize;
use warren_events::{BlobId, Problem};
use warren_host::{Cancel, Reservation};

use crate::Context;

const PIECE_BYTES: usize = 1 << 20;

pub enum Answer {
    /// The reservation is held until the pieces have been sent.
    Bytes { media_type: &'static str, pieces: Vec<Bytes>, reservation: Option<Reservation> },
    /// Something that the ledger already has.
    Stored { media_type: &'static str, blob: BlobId },
}

impl Answer {
    pub const CSV: &str = "text/csv; charset=utf-8";

    /// Runs `write` within the budget of threads and memory.
    pub async fn written(
        media_type: &'static str,
        context: &Context,
        write: impl FnOnce(&mut AnswerWriter) -> io::Result<()>,
    ) -> Result<Self, Problem> {
        let mut writer = AnswerWriter::new(context);
        let written = context.compute(|| write(&mut writer)).await;
        writer.check()?;
        written.map_err(Problem::internal)?;
        Ok(writer.finish(media_type))
    }

    /// For a value that is known to be small. Use an [`AnswerWriter`] for any other.
    pub fn small_json(value: &impl Serialize) -> Self {
        let json = serde_json::to_vec(value).expect("an answer is JSON");
        Self::Bytes { media_type: "application/json", pieces: vec![json.into()], reservation: None }
    }
}

/// Collects an answer of any size. Writing fails once the work is cancelled, or the memory budget has no more room.
pub struct AnswerWriter {
    full_pieces: Vec<Bytes>,
    piece: Vec<u8>,
    reservation: Reservation,
    cancel: Cancel,
    /// Why writing failed. Whatever does the writing sees only an `io::Error`, and may not pass on more than that.
    refusal: Option<Problem>,
}

impl AnswerWriter {
    pub fn new(context: &Context) -> Self {
        let reservation = context.host.memory.empty_reservation(context.purpose());
        Self { full_pieces: Vec::new(), piece: Vec::new(), reservation, cancel: context.cancel.clone(), refusal: None }
    }

    pub fn json(mut self, value: &impl Serialize) -> Result<Answer, Problem> {
        let written = serde_json::to_writer(&mut self, value);
        self.check()?;
        written.map_err(Problem::internal)?;
        Ok(self.finish("application/json"))
    }

    /// Gives the reason if this writer has refused any bytes.
    pub fn check(&self) -> Result<(), Problem> {
        self.refusal.clone().map_or(Ok(()), Err)
    }

    pub fn finish(mut self, media_type: &'static str) -> Answer {
        self.full_pieces.push(self.piece.into());
        Answer::Bytes { media_type, pieces: self.full_pieces, reservation: Some(self.reservation) }
    }

    fn start_next_piece(&mut self) -> Result<(), Problem> {
        self.cancel.check()?;
        self.reservation.try_grow(PIECE_BYTES as u64)?;
        let full = std::mem::replace(&mut self.piece, Vec::with_capacity(PIECE_BYTES));
        self.full_pieces.push(full.into());
        Ok(())
    }
}

impl Write for AnswerWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.piece.len() == PIECE_BYTES
            && let Err(refusal) = self.start_next_piece()
        {
            self.refusal = Some(refusal.clone());
            return Err(io::Error::other(refusal));
        }
        let length = bytes.len().min(PIECE_BYTES - self.piece.len());
        self.piece.extend_from_slice(&bytes[..length]);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

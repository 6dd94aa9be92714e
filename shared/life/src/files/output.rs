//! The stream that every format is written to.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::Ordering;

use super::write_options::WriteOptions;
use crate::error::Error;

/// Where writers write: a concrete type, so that small writes are inlined.
pub(super) type Output<'a> = BufWriter<&'a mut dyn Write>;

/// Fails, with an [`Error`] inside the `io::Error`, once a file grows past its limit or the work is cancelled.
pub(super) struct LimitedWriter<'a> {
    output: &'a mut dyn Write,
    options: &'a WriteOptions,
    written: u128,
}

impl<'a> LimitedWriter<'a> {
    pub fn new(output: &'a mut dyn Write, options: &'a WriteOptions) -> Self {
        Self { output, options, written: 0 }
    }
}

impl Write for LimitedWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.options.engine.cancel.load(Ordering::Relaxed) {
            return Err(io::Error::other(Error::Cancelled));
        }
        self.written += bytes.len() as u128;
        self.options.limits.check_file(self.written).map_err(io::Error::other)?;
        self.output.write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

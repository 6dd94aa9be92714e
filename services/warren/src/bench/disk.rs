//! Measures an fsync, which the ledger waits for in every commit.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::report::Percentiles;
use crate::terminal::printable;

const MAX_SAMPLES: usize = 200;
/// The size of a page of the database.
const PAGE_BYTES: usize = 4096;

pub fn measure_fsync(folder: &Path, time_limit: Duration) -> anyhow::Result<Percentiles> {
    let times =
        time_fsyncs(folder, time_limit).with_context(|| format!("cannot write in {}", printable(folder.display())))?;
    Ok(Percentiles::of(times))
}

/// Overwrites one page and waits for the disk, as a commit to a reused write-ahead log does. Takes at least one sample.
fn time_fsyncs(folder: &Path, time_limit: Duration) -> io::Result<Vec<Duration>> {
    let mut file = tempfile::tempfile_in(folder)?;
    let deadline = Instant::now() + time_limit;
    let mut times = Vec::new();
    for sample in 0..MAX_SAMPLES {
        let started_at = Instant::now();
        file.rewind()?;
        file.write_all(&[sample as u8; PAGE_BYTES])?;
        file.sync_all()?;
        times.push(started_at.elapsed());
        if Instant::now() >= deadline {
            break;
        }
    }
    Ok(times)
}

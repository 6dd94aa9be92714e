//! Checks a stored file of fights against the events alone, for when the invasion is not played again.

use warren_aliens::Fight;
use warren_api::aliens::Rounds;
use warren_events::{BlobId, Problem};
use warren_host::Cancel;

use crate::reports;

/// The fights that the events have listed so far.
#[derive(Default)]
pub struct ListedFights(Vec<Listing>);

/// The fights of one event. Only their hash is kept, so that a long chain takes little memory.
struct Listing {
    listed: usize,
    left_out: usize,
    hash_of_lines: BlobId,
}

impl ListedFights {
    pub fn add(&mut self, event: &Rounds, cancel: &Cancel) -> Result<(), Problem> {
        if event.fights.is_empty() && event.fights_left_out == 0 {
            return Ok(());
        }
        let hash_of_lines = BlobId::of(&reports::fight_lines(event.fights.iter(), cancel)?);
        self.0.push(Listing { listed: event.fights.len(), left_out: event.fights_left_out as usize, hash_of_lines });
        Ok(())
    }

    /// Where the events left fights out, the file must have that many, but they can be any fights.
    pub fn check_file(&self, file: &[u8], cancel: &Cancel) -> Result<(), Problem> {
        let mismatch = || Problem::bad_input("the stored `fights` are not those of the events");
        let mut lines = reports::split_lines(file);
        for listing in &self.0 {
            let listed: Vec<&[u8]> = lines.by_ref().take(listing.listed).collect();
            if BlobId::of(&listed.concat()) != listing.hash_of_lines {
                return Err(mismatch());
            }
            for _ in 0..listing.left_out {
                cancel.check()?;
                let line = lines.next().ok_or_else(mismatch)?;
                serde_json::from_slice::<Fight>(line).map_err(|_| mismatch())?;
            }
        }
        if lines.next().is_some() {
            return Err(mismatch());
        }
        Ok(())
    }
}

//! The two files that are stored when an invasion has been played out: the surviving map, and the fights.

use std::borrow::Borrow;
use std::io::{self, Write};

use warren_aliens::{Fight, Invasion};
use warren_events::Problem;
use warren_host::Cancel;

pub fn map_text(invasion: &Invasion, cancel: &Cancel) -> Result<Vec<u8>, Problem> {
    let mut text = CancellableBuffer { bytes: Vec::new(), cancel };
    let written = invasion.write_map(&mut text);
    cancel.check()?;
    written.map_err(Problem::internal)?;
    Ok(text.bytes)
}

/// One JSON object on each line.
pub fn fight_lines(fights: impl Iterator<Item: Borrow<Fight>>, cancel: &Cancel) -> Result<Vec<u8>, Problem> {
    let mut lines = Vec::new();
    for fight in fights {
        cancel.check()?;
        serde_json::to_writer(&mut lines, fight.borrow()).map_err(Problem::internal)?;
        lines.push(b'\n');
    }
    Ok(lines)
}

/// The lines of a file of fights, each with its line end.
pub fn split_lines(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    file.split_inclusive(|&byte| byte == b'\n')
}

struct CancellableBuffer<'a> {
    bytes: Vec<u8>,
    cancel: &'a Cancel,
}

impl Write for CancellableBuffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

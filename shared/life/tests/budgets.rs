//! Cancelling the making and reading of patterns, and knowing what they cost.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use flate2::Compression;
use flate2::write::GzEncoder;
use warren_life::{BoardSize, EngineError, Error, Limits, Pattern, PatternFile, ReadOptions, Rule, Universe, read};

fn read_cancellable(input: impl Read, cancel: &AtomicBool) -> Result<PatternFile, Error> {
    let mut options = ReadOptions::new(Limits::default());
    options.cancel = cancel;
    PatternFile::read(input, &options)
}

/// A file that sets the flag when its end is read, so that only the work after that can notice.
struct CancelsAtEnd<'a> {
    rest: &'a [u8],
    cancel: &'a AtomicBool,
}

impl Read for CancelsAtEnd<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.rest.is_empty() {
            self.cancel.store(true, Ordering::Relaxed);
        }
        self.rest.read(buffer)
    }
}

#[test]
fn expanding_a_small_file_can_be_cancelled() {
    for file in ["x = 0, y = 0\n99999999o$99999999o!", "[M2]\n*$\n4 1 1 1 1\n5 2 2 2 2\n6 3 3 3 3\n7 4 4 4 4\n"] {
        let cancel = AtomicBool::new(false);
        let input = CancelsAtEnd { rest: file.as_bytes(), cancel: &cancel };
        assert!(matches!(read_cancellable(input, &cancel), Err(Error::Cancelled)));
    }
}

#[test]
fn endless_gzip_can_be_cancelled() {
    /// Repeats a gzip member for ever, and sets the flag after a few.
    struct Endless<'a> {
        member: &'a [u8],
        position: usize,
        cancel: &'a AtomicBool,
    }
    impl Read for Endless<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.cancel.store(self.position > 3 * self.member.len(), Ordering::Relaxed);
            let length = (&self.member[self.position % self.member.len()..]).read(buffer)?;
            self.position += length;
            Ok(length)
        }
    }
    for blank_lines in [0, 100_000] {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&vec![b'\n'; blank_lines]).unwrap();
        let cancel = AtomicBool::new(false);
        let input = Endless { member: &encoder.finish().unwrap(), position: 0, cancel: &cancel };
        assert!(matches!(read_cancellable(input, &cancel), Err(Error::Cancelled)));
    }
}

#[test]
fn a_soup_can_be_cancelled_even_if_it_is_empty() {
    let size = BoardSize { width: 60_000, height: 60_000 };
    for density in [0.0, 0.5] {
        let soup = Universe::random(size, density, 1, &Rule::LIFE.into(), &Limits::default(), &AtomicBool::new(true));
        assert!(matches!(soup, Err(Error::Cancelled)));
    }
}

#[test]
fn a_full_soup_needs_exactly_its_stated_memory() {
    for (width, height) in [(1, 1), (64, 64), (129, 2), (160, 90), (1000, 777), (5000, 1)] {
        let size = BoardSize { width, height };
        let soup = |memory_bytes| Pattern::random(size, 1.0, 1, Rule::LIFE, &Limits { memory_bytes, file_bytes: 0 });
        assert!(soup(size.memory_bytes()).is_ok(), "{size}");
        assert!(soup(size.memory_bytes() - 1).unwrap_err().is_memory_limit(), "{size}");
    }
    assert_eq!(BoardSize { width: u64::MAX, height: u64::MAX }.memory_bytes(), u64::MAX);
    assert_eq!(BoardSize { width: 0, height: u64::MAX }.memory_bytes(), 0);
}

#[test]
fn only_the_memory_limit_is_called_one() {
    assert!(Error::from(EngineError::Memory { limit_bytes: 1 }).is_memory_limit());
    assert!(!Error::from(EngineError::OutOfRange).is_memory_limit());
    let too_long = read(&b"3o$3o!\n"[..], None, &Limits { file_bytes: 5, ..Limits::default() }).unwrap_err();
    assert!(matches!(too_long, Error::Limit(_)) && !too_long.is_memory_limit());
}

#[test]
fn blank_lines_count_as_rows_and_as_lines() {
    let gap = " \n".repeat(70_000);
    let pattern = read(format!("O\n{gap}O\n").as_bytes(), None, &Limits::default()).unwrap();
    assert_eq!(pattern.cells.iter().collect::<Vec<_>>(), [(0, 0), (0, 70_001)]);
    let error = read(format!("{gap}what?\n").as_bytes(), None, &Limits::default()).unwrap_err();
    assert!(matches!(error, Error::File { line: 70_001, column: 1, .. }));
}

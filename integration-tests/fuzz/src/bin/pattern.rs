//! Any bytes are refused or read, and what is read survives being written and read again.
#![no_main]

use warren_life::{Export, Format, Limits, PatternFile, ReadOptions, Universe, WriteOptions};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let limits = Limits { memory_bytes: 1 << 20, file_bytes: 1 << 18 };
    let Ok(PatternFile { universe, .. }) = PatternFile::read(file, &ReadOptions::new(limits)) else { return };
    assert_eq!(Universe::from_bytes(&universe.to_bytes()).unwrap(), universe);
    for format in [Format::Rle, Format::Macrocell] {
        let mut written = Vec::new();
        if Export::new(format, WriteOptions { limits, ..Default::default() }).write(&universe, &mut written).is_ok() {
            if format == Format::Macrocell {
                written.extend(universe.rule.file().unwrap_or_default().bytes());
            }
            let again = PatternFile::read(&written[..], &ReadOptions::new(Limits::default()));
            assert_eq!(again.unwrap().universe, universe);
        }
    }
});

//! Any bytes are refused or read, and what is read survives being written and read again.
#![no_main]

use warren_life::{Format, Limits, Pattern, WriteOptions};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let limits = Limits { memory_bytes: 1 << 20, file_bytes: 1 << 18 };
    let Ok(pattern) = warren_life::read(file, None, &limits) else { return };
    assert_eq!(Pattern::from_bytes(&pattern.to_bytes()).unwrap(), pattern);
    for format in [Format::Rle, Format::Macrocell] {
        let mut written = Vec::new();
        if warren_life::write(&pattern, format, &WriteOptions { limits, ..Default::default() }, &mut written).is_ok() {
            assert_eq!(warren_life::read(&written[..], None, &Limits::default()).unwrap(), pattern);
        }
    }
});

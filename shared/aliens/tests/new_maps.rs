//! How new maps differ from stored ones, and cancelling the work on either.

mod common;

use std::sync::atomic::AtomicBool;

use common::{NEVER, parse};
use warren_aliens::{Cancelled, Error, Limits, Map};

#[test]
fn a_stray_zero_byte_is_refused_with_its_line() {
    for text in ["A\0 north=Bar\nBar south=A\n\n", "\0A north=Bar\nBar south=A\n\n", "A\0 north=B\nB\n"] {
        let as_file = Map::parse_file(text.as_bytes(), &Limits::MAX, 1, &NEVER);
        for result in [as_file, Map::parse_upload(text.as_bytes(), &Limits::MAX, 1)] {
            let message = result.unwrap_err().to_string();
            assert!(message.starts_with("line 1, ") && message.contains("U+0000"), "{message}");
        }
    }
}

#[test]
fn a_stored_map_with_a_stray_zero_byte_reads_as_it_was_played() {
    assert_eq!(parse("A\0sh\nB"), parse("A\u{6873}\u{420a}"));
}

#[test]
fn new_maps_may_be_utf16_without_a_mark() {
    for text in ["Ash", "Aš", "A東京\n", "A east=東京", "# 地図\r\n東京\r\n"] {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
            assert_eq!(Map::parse_file(&bytes, &Limits::MAX, 1, &NEVER), Ok(parse(text)));
        }
    }
}

#[test]
fn parsing_and_layout_can_be_cancelled() {
    let cancel = AtomicBool::new(true);
    for text in ["Ash\nElm\n", "Ash", "Zu\u{308}rich\u{200b}\n"] {
        assert_eq!(Map::parse_cancellable(text.as_bytes(), &Limits::MAX, 1, &cancel), Err(Error::Cancelled));
        assert_eq!(Map::parse_upload_cancellable(text.as_bytes(), &Limits::MAX, 1, &cancel), Err(Error::Cancelled));
        assert_eq!(parse(text).layout_cancellable(&cancel), Err(Cancelled));
    }
}

//! The three ways to decode agree on sound text, and differ as documented on malformed bytes.

use std::borrow::Cow;
use std::io::Read;

use warren_text::released::ByteEncoding;
use warren_text::{decode, decode_reader, decode_strictly};

fn streamed(bytes: &[u8]) -> Vec<u8> {
    fn sendable(reader: impl Read + Send) -> impl Read {
        reader
    }
    // The first read gives a single byte, as a pipe may.
    let (first, rest) = bytes.split_at(bytes.len().min(1));
    let mut text = Vec::new();
    sendable(decode_reader(first.chain(rest)).unwrap()).read_to_end(&mut text).unwrap();
    text
}

#[test]
fn every_encoding_gives_the_same_text() {
    for text in [String::new(), "a".into(), "Zürich 東京 🐇\n".repeat(2000)] {
        for marked in [text.clone(), format!("\u{feff}{text}")] {
            let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
            for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(decode(&bytes), text);
                assert_eq!(decode_strictly(&bytes).unwrap(), text);
                assert_eq!(streamed(&bytes), text.as_bytes());
            }
        }
    }
}

#[test]
fn valid_utf8_is_borrowed() {
    assert!(matches!(decode("\u{feff}é".as_bytes()), Cow::Borrowed("é")));
}

#[test]
fn malformed_bytes_are_replaced_refused_or_passed_on() {
    assert_eq!(decode(b"Z\xfcrich"), "Z\u{fffd}rich");
    assert_eq!(decode_strictly(b"Z\xfcrich"), None);
    assert_eq!(decode_strictly(b"\xff\xfea\0\0\xd8"), None);
    assert_eq!(streamed(b"Z\xfcrich"), b"Z\xfcrich");
}

#[test]
fn the_first_character_beyond_ascii_decides_on_windows_1252() {
    assert_eq!(ByteEncoding::guess(b"plain"), ByteEncoding::Utf8);
    assert_eq!(ByteEncoding::guess(b"a\xc3\xa9\xfc"), ByteEncoding::Utf8);
    assert_eq!(ByteEncoding::guess(b"a\xfc\xc3\xa9"), ByteEncoding::Windows1252);
    assert_eq!(ByteEncoding::Windows1252.decode(b"\xff\xfe\x80\x81"), "ÿþ€\u{81}");
}

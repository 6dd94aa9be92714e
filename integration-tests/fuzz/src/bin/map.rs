//! Any bytes are refused or read, and a map that is read is the same map once written and read again.
#![no_main]

use std::sync::Arc;

use warren_aliens::{Invasion, Limits, Map, Rules, Settings};

fn written(map: Map) -> Vec<u8> {
    let invasion = Invasion::new(Arc::new(map), Settings::new(1, Rules::AliensMove, 1), &Limits::MAX, 1).unwrap();
    let mut text = Vec::new();
    invasion.write_map(&mut text).unwrap();
    text
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(map) = Map::parse_upload(file, &Limits::MAX, 1) else { return };
    assert_eq!(map.layout().cities.len(), map.cities() as usize);
    let text = written(map);
    let again = written(Map::parse(&text, &Limits::MAX, 1).unwrap());
    assert_eq!(String::from_utf8_lossy(&again), String::from_utf8_lossy(&text));
});

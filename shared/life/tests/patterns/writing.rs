//! What each format keeps, and what it refuses.

use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::Ordering;

use proptest::prelude::*;
use warren_life::{Cells, Error, Format, Limits, Pattern, Rule, WriteOptions};

use crate::{after, any_cells, astronomical, read, seeded, try_write, write};

fn at_origin(cells: &Cells) -> Cells {
    let (left, top) = cells.bounds().map_or((0, 0), |bounds| (bounds.x, bounds.y));
    cells.iter().map(|(x, y)| (x - left, y - top)).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_format_gives_back_what_it_can_hold(cells in any_cells(), generation: u64, far in -1i128 << 100..1 << 100) {
        let pattern = Pattern { rule: "B36/S23".parse().unwrap(), generation: generation.into(), cells };
        let distant = Pattern { cells: pattern.cells.iter().map(|(x, y)| (x + far, y - far)).collect(), ..pattern };
        for pattern in [&pattern, &distant] {
            prop_assert_eq!(&read(write(pattern, Format::Rle)), pattern);
            prop_assert_eq!(&read(write(pattern, Format::Macrocell)), pattern);
            prop_assert_eq!(read(write(pattern, Format::Life106)), Pattern { generation: 0, ..pattern.clone() });
        }
        let cells = at_origin(&pattern.cells);
        let plaintext = Pattern { generation: 0, cells: cells.clone(), ..pattern };
        prop_assert_eq!(read(write(&distant, Format::Plaintext)), plaintext);
        prop_assert_eq!(read(write(&distant, Format::Json)), Pattern { rule: Rule::LIFE, cells, ..pattern });
    }

    #[test]
    fn a_soup_comes_back_in_its_place_on_its_grid(width in 1..300u64, height in 1..70u64, density in 0.0..1.0, seed: u64) {
        let (size, limits) = (warren_life::BoardSize { width, height }, Limits::default());
        let soup = Pattern::random(size, density, seed, Rule::LIFE, &limits).unwrap();
        for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell] {
            prop_assert_eq!(&read(write(&soup, format)), &soup);
        }
        prop_assert!(write(&soup, Format::Rle).split(|&byte| byte == b'\n').all(|line| line.len() <= 70));
        let state = write(&soup, Format::Json);
        prop_assert_eq!(warren_life::read(&state[..], Some(soup.rule), &limits).unwrap(), soup);
    }
}

#[test]
fn files_look_as_other_programs_expect() {
    let pattern = read("#CXRLE Pos=0,1 Gen=7\nb2o2$o!");
    let text = |format| String::from_utf8(write(&pattern, format)).unwrap();
    assert_eq!(text(Format::Rle), "#CXRLE Pos=0,1 Gen=7\nx = 3, y = 3, rule = B3/S23\nb2o2$o!\n");
    assert_eq!(text(Format::Plaintext), "!Rule: B3/S23\n.OO\n...\nO..\n");
    assert_eq!(text(Format::Life106), "#Life 1.06\n1 1\n2 1\n0 3\n");
    let nodes = ".**$$*$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n7 0 0 0 4\n";
    assert_eq!(text(Format::Macrocell), format!("[M2] (warren)\n#R B3/S23\n#G 7\n{nodes}"));
    let state = r#"{"population":1,"generation":0,"grid":[[{"alive":true}]]}"#;
    assert_eq!(write(&read("o!"), Format::Json).trim_ascii(), state.as_bytes());
}

#[test]
fn an_empty_pattern_can_be_written_in_every_format() {
    for format in Format::ALL {
        let file = write(&Pattern::default(), format);
        if format.media_type().starts_with("image") {
            assert!(file.starts_with(b"\x89PNG") || file.starts_with(b"GIF89a"));
        } else {
            assert_eq!(read(file), Pattern::default(), "{format}");
        }
    }
}

#[test]
fn a_huge_pattern_is_refused_before_a_byte_is_written() {
    let pattern = astronomical();
    for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::Json] {
        let mut file = Vec::new();
        let error = warren_life::write(&pattern, format, &WriteOptions::default(), &mut file).unwrap_err();
        assert!(matches!(&error, Error::Limit(cause) if cause.contains(".mc")) && file.is_empty(), "{format}: {error}");
    }
    assert_eq!(read(write(&pattern, Format::Macrocell)), pattern);
}

#[test]
fn writing_heeds_the_file_limit_and_cancellation() {
    let pattern = read("x = 0, y = 0\n500o$500o!");
    let tight = WriteOptions { limits: Limits { file_bytes: 40, ..Limits::default() }, ..WriteOptions::default() };
    let cancelled = WriteOptions::default();
    cancelled.engine.cancel.store(true, Ordering::Relaxed);
    for format in Format::ALL {
        assert!(matches!(try_write(&pattern, format, &tight), Err(Error::Limit(_))), "{format}");
        assert!(matches!(try_write(&pattern, format, &cancelled), Err(Error::Cancelled)), "{format}");
    }
}

#[test]
fn formats_are_known_by_extension() {
    for format in Format::ALL {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
        assert_eq!(Format::of_path(Path::new(&format!("a.b.{}.gz", format.extension().to_uppercase()))), Some(format));
    }
    assert_eq!(Format::of_path(Path::new("a.gz")), None);
}

fn png_of(pattern: &Pattern, scale: Option<u32>) -> (u32, u32, Vec<u8>) {
    let file = try_write(pattern, Format::Png, &WriteOptions { scale, ..WriteOptions::default() }).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bits = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bits).unwrap();
    (frame.width, frame.height, bits)
}

#[test]
fn a_png_shows_the_cells_at_its_scale() {
    let pattern = read("x = 3, y = 2, rule = B3/S23:P3,2\nobo$bo!");
    assert_eq!(png_of(&pattern, Some(2)), (6, 4, vec![0b1100_1100, 0b1100_1100, 0b0011_0000, 0b0011_0000]));
    let (width, height, _) = png_of(&astronomical(), None);
    assert!((2048..=4096).contains(&width) && (2048..=4096).contains(&height));
    let too_large = WriteOptions { scale: Some(30_000), ..WriteOptions::default() };
    assert!(matches!(try_write(&pattern, Format::Png, &too_large), Err(Error::Limit(_))));
}

/// The live cells of each frame, at a pixel a cell.
fn gif_frames(pattern: &Pattern, generations: u128) -> Vec<Cells> {
    let options = WriteOptions { scale: Some(1), generations, ..WriteOptions::default() };
    let decoder = gif::Decoder::new(Cursor::new(try_write(pattern, Format::Gif, &options).unwrap())).unwrap();
    let cells_of = |frame: gif::Frame| {
        let (width, live) = (i128::from(frame.width), (0..).zip(frame.buffer.iter()).filter(|(_, pixel)| **pixel == 1));
        live.map(|(index, _)| (index % width - 1, index / width - 1)).collect()
    };
    decoder.into_iter().map(|frame| cells_of(frame.unwrap())).collect()
}

#[test]
fn a_gif_follows_the_pattern_to_its_last_generation() {
    let glider = read("bo$2bo$3o!");
    assert_eq!(gif_frames(&glider, 8), Vec::from_iter((0..=8).map(|generation| after(&glider, generation).cells)));
    let long = gif_frames(&glider, 1000);
    assert!(long.len() <= 300);
    assert_eq!(long.last(), Some(&after(&glider, 1000).cells));
}

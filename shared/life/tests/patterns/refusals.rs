//! Files that must not open, and what the error must say.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use warren_life::{Error, Format, Limits, Pattern, Rule};

use crate::{cases, gzip, read, seeded, try_read, write};

#[track_caller]
fn check(file: impl AsRef<[u8]>, expected: &str) {
    let error = try_read(file).unwrap_err();
    assert!(matches!(error, Error::File { .. } | Error::Invalid(_)), "{error:?}");
    assert!(error.to_string().contains(expected), "{error}");
}

#[test]
fn errors_give_line_column_and_cause() {
    check(
        "#C é\r\nx = 3, y = 3\r\nbo$2bo$\r\nbobobobobobobobo3?o!",
        "line 4, column 18: expected a count, b, o, $ or !",
    );
    check("x = three, y = 3\no!", r#"line 1, column 5: expected a width, found "three""#);
    check("x = 1, y = 1, rlue = B2/S\no!", "line 1, column 15: expected x, y or rule");
    check("#CXRLE Pos=1,2 Gen=-4\no!", "line 1, column 20: expected a generation");
    check("x = 3, y = 3\n", "no cells follow the RLE header");
    check("x = 2, y = 1\nAB!", "line 2, column 2: a cell has state 2");
    check("x = 2, y = 1\npA!", "a cell has state 25");
    check("x = 2, y = 1, rule = B36/S23History\nAF!", "boundary cells");
    check("!c\n.O.\n.é.\n", "line 3, column 2: expected . for a dead cell");
    check(" O\n  O\nOOO\n", "line 2, column 3: this row is not indented like the first");
    check("#Life 1.06\n1 2\n3 x\n", "line 3, column 3: expected a y coordinate");
    check("[M2]\n*$\n4 1 0 0 2\n", "line 3, column 9: node 2 is used before it is defined");
    check("[M2]\n*$\n5 1 0 0 0\n", "node 1 has level 3, not 4");
    check("[M2]\n*********$\n", "line 2, column 9: a macrocell leaf has at most 8 rows of 8");
    check("xs5_33", "says 5 cells but holds 4");
    check("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "only apgcodes that start with xs, xp or xq");
    check("\n{\"grid\": [\n[{\"alive\": 3}]]}", "line 3, column");
    check(r#"{"generation": 1.5, "grid": []}"#, "expected a whole number");
    check(r#"{"grid": [[{"alive": true}], []]}"#, "ragged");
    check(r#"{"population": 2, "grid": [[{"alive": true}]]}"#, "population is 2, but the grid has 1");
    check("#CXRLE Pos=50,50\nx = 1, y = 1, rule = B3/S23:P8,8\no!", "wholly off the grid");
}

#[test]
fn other_files_are_not_patterns() {
    for prose in
        ["Dear team,\nplease find the pattern attached.", "boo\n", "Oops!\n", "12345\n", "<html>", "a,b\n1,2\n"]
    {
        check(prose, "does not start a pattern");
    }
    check("", "the file is empty");
    check("# Notes\n", "only comments");
    check(b"PK\x03\x04", "zip archive");
}

#[test]
fn damaged_gzip_is_noticed_even_after_the_last_cell() {
    let mut file = gzip(format!("3o!\n{}", "text\n".repeat(50_000)).as_bytes());
    check(&file[..file.len() - 9], "damaged or cut short");
    let checksum = file.len() - 8;
    file[checksum] ^= 1;
    check(file, "damaged or cut short");
}

#[test]
fn rules_and_grids_that_a_pattern_cannot_hold_are_named() {
    for (rule, name) in [
        ("345/2/4", "Generations"),
        ("B2/S/C3", "Generations"),
        ("B2-a/S12", "non-totalistic"),
        ("B3_S23-a4ei6", "non-totalistic"),
        ("B013568/S01", "B0"),
        ("B2/S34H", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("W110", "Wolfram"),
        ("WireWorld", "is no B/S rule"),
        ("B9/S23", "malformed"),
        ("B3/S23:K40*,20", "Klein bottle"),
        ("LifeHistory:S30", "sphere"),
        ("B3/S23:C40,20", "cross-surface"),
        ("B3/S23:T8+1,8+1", "only one"),
        ("B3/S23:P8+1,8", "only a torus"),
        ("B3/S23:T3000000000,8", "longer than"),
    ] {
        check(format!("x = 1, y = 1, rule = {rule}\no!"), name);
    }
    check("#MCell 4.00\n#GAME Generations\n#RULE 345/2/4\n#L A\n", "Generations");
}

#[test]
fn a_file_without_its_line_ends_is_never_misread() {
    for file in samples().iter().filter(|file| str::from_utf8(file).is_ok()) {
        let stripped: Vec<u8> = file.iter().copied().filter(|byte| !b"\r\n".contains(byte)).collect();
        match try_read(&stripped) {
            Ok(pattern) => assert_eq!(pattern, read(file)),
            Err(error) => assert!(error.to_string().contains("--data-binary"), "{error}"),
        }
    }
    check(".O...OOOO", "--data-binary");
}

#[test]
fn errors_quote_little_and_nothing_that_a_terminal_obeys() {
    let text = format!("\x1b[2J\u{202e}{}", "z".repeat(9000));
    for file in [text.clone(), format!("x = 1, y = 1, rule = {text}\no!"), format!("{{\"grid\": {:?}}}", &text[7..])] {
        let message = try_read(file).unwrap_err().to_string();
        assert!(message.len() < 400 && !message.contains(['\x1b', '\u{202e}']), "{message:?}");
    }
}

const TIGHT: Limits = Limits { memory_bytes: 1 << 20, file_bytes: 1 << 20 };

#[test]
fn limits_are_told_from_bad_input() {
    let far = format!("x = 1, y = 1\n{}bo!", "9".repeat(60));
    for file in ["x = 1, y = 1\n99999999999999o!", "99999999999999o!", &far, "[M2]\n200 0 0 0 0\n"] {
        assert!(matches!(try_read(file), Err(Error::Limit(_))), "{file}");
    }
    let scattered = String::from_iter((0..200u128).map(|index| format!("{} 0\n", index << 110)));
    let empty_rows = format!(r#"{{"grid": [{}[]]}}"#, "[],".repeat(100_000));
    for file in [empty_rows.into(), gzip(&vec![b'\n'; 2 << 20]), "o64$".repeat(5000).into(), scattered.into()] {
        assert!(matches!(warren_life::read(&file[..], None, &TIGHT), Err(Error::Limit(_))));
    }
}

/// The sample files, and one of our own in each format.
fn samples() -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = fs::read_dir(cases()).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| !path.ends_with("expected.tsv"));
    paths.sort();
    let soup = Pattern::random("9x9".parse().unwrap(), 0.5, 1, Rule::LIFE, &TIGHT).unwrap();
    let ours = [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell, Format::Json];
    let files = paths.iter().map(|path| fs::read(path).unwrap()).chain(ours.map(|format| write(&soup, format)));
    files.chain([b"xp15_4r4z4r4\n".into(), b"[M2]\n1 1 0 0 1\n2 1 0 0 1\n".into()]).collect()
}

/// Places to cut a file, how much to cut, and what to put there.
fn edits() -> impl Strategy<Value = Vec<(Index, usize, Vec<u8>)>> {
    let extremes = [i128::MAX, i128::MIN, 1 << 125, (1 << 125) - 1, -1 << 125, 1 << 64, 1 << 32, 125, 64, 0];
    let insert = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..3),
        select(b"\n\r $!#*.,=:+-boyzAOTP0123456789".to_vec()).prop_map(|byte| vec![byte]),
        select(extremes.to_vec()).prop_map(|number| number.to_string().into()),
        Just(u128::MAX.to_string().into()),
    ];
    prop::collection::vec((any::<Index>(), 0..3usize, insert), 1..4)
}

fn edited(mut file: Vec<u8>, edits: Vec<(Index, usize, Vec<u8>)>) -> Vec<u8> {
    for (place, cut, insert) in edits {
        let start = place.index(file.len() + 1);
        file.splice(start..file.len().min(start + cut), insert);
    }
    file
}

proptest! {
    #![proptest_config(seeded(30_000))]

    #[test]
    fn a_mangled_file_is_refused_or_read_as_a_sound_pattern(file in select(samples()), edits in edits()) {
        match warren_life::read(&edited(file, edits)[..], None, &TIGHT) {
            Ok(pattern) => prop_assert_eq!(Pattern::from_bytes(&pattern.to_bytes()).unwrap(), pattern),
            Err(error) => prop_assert!(!matches!(error, Error::Io(_)) && !error.to_string().contains(char::is_control)),
        }
    }

    #[test]
    fn a_mangled_snapshot_is_refused_or_read_as_a_sound_pattern(edits in edits()) {
        let snapshot = read("x = 0, y = 0, rule = B3/S23:T400,400\no200bo200$o!").to_bytes();
        if let Ok(pattern) = Pattern::from_bytes(&edited(snapshot, edits)) {
            prop_assert_eq!(pattern.with_rule(pattern.rule), pattern);
        }
    }
}

//! Files that must open, and what they must mean.

use std::fs;

use warren_life::{Cells, Limits, Rect, Rule};

use crate::{after, astronomical, cases, gzip, read};

const GLIDER: [(i128, i128); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

const GLIDER_FILES: [&str; 7] = [
    "#N Glider\n#C é\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "!Name: Glider\n.O.\n..O\nOOO\n",
    ".o\n..o\nooo\n",
    "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2] (test)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    include_str!("../../../../examples/game-state.json"),
];

#[test]
fn the_sample_files_have_their_populations() {
    let table = fs::read_to_string(cases().join("expected.tsv")).unwrap();
    assert_eq!(table.lines().count(), fs::read_dir(cases()).unwrap().count(), "a row for each file");
    for row in table.lines().skip(1) {
        let fields: Vec<&str> = row.split('\t').collect();
        let pattern = read(fs::read(cases().join(fields[0])).unwrap());
        let populations = [&pattern, &after(&pattern, 8)].map(|pattern| pattern.cells.population().to_string());
        assert_eq!(populations, fields[1..3], "{row}");
    }
}

#[test]
fn every_format_survives_what_editors_do() {
    for file in GLIDER_FILES {
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}{}", file.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        let texts = [
            file.to_owned(),
            file.replace('\n', "\r\n"),
            file.replace('\n', "\r"),
            file.replace('\n', "\r\r\n"),
            file.replace('\n', " \t\n"),
            file.replace(' ', "\u{a0}"),
            file.trim_end().to_owned(),
            format!("\u{feff}\n\n{file}\n\n\u{1a}"),
            format!("    {}", file.replace('\n', "\n    ")),
        ];
        let encoded = [
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
            utf16("", u16::to_le_bytes),
            file.chars().map(|char| char as u8).collect(),
            gzip(file.as_bytes()),
            gzip(&utf16("\u{feff}", u16::to_le_bytes)),
        ];
        for variant in texts.map(String::into_bytes).into_iter().chain(encoded) {
            assert_eq!(read(&variant).cells, Cells::from_iter(GLIDER), "{}", variant.escape_ascii());
        }
    }
}

#[test]
fn nothing_depends_on_where_the_stream_is_cut() {
    for padding in 65_500..65_540 {
        let file = format!("!{}\r\n\u{a0}.O\r\r\n\u{a0}..O\r\n\u{a0}OOO\r\n", "-".repeat(padding));
        assert_eq!(read(file).cells, Cells::from_iter(GLIDER), "{padding}");
    }
}

#[test]
fn rle_is_found_inside_a_message() {
    let message = "Dear team,\nhere it is:\n```\n#CXRLE Pos=\u{2212}1, 5 Gen=9\nx = 3, y = 1\n3o!\n```\nThanks";
    let pattern = read(message);
    assert_eq!((pattern.generation, pattern.cells), (9, Cells::from_iter([(-1, 5), (0, 5), (1, 5)])));
}

#[test]
fn blank_rows_count_with_every_kind_of_line_end() {
    for end in ["\n", "\r\n", "\r", "\r\r\n"] {
        let file = "O\n\nO\n\n\n\nO\n".replace('\n', end);
        assert_eq!(read(file).cells, Cells::from_iter([(0, 0), (0, 2), (0, 6)]), "{end:?}");
    }
}

#[test]
fn life_105_needs_no_header() {
    assert_eq!(read("#R 23/36\n#P 4 5\n**\n#P -1 0\n*\n"), read("#Life 1.06\n#R B36/S23\n4 5\n5 5\n-1 0\n"));
}

#[test]
fn a_game_state_takes_counts_as_people_write_them() {
    let pattern = read(r#"{"population": 1.0, "generation": "40", "grid": [[{"alive": true, "x": 0}]]}"#);
    assert_eq!(pattern, read("#CXRLE Gen=40\no!"));
}

#[test]
fn rows_may_be_wider_than_any_buffer() {
    let pattern = read(format!("x = 0, y = 0\n{}999999999999b70000o$o!", "o2b".repeat(50_000)));
    let (soup, far) = ((0..50_000).map(|index| (3 * index, 0)), 150_000 + 999_999_999_999);
    assert_eq!(pattern.cells, soup.chain((far..far + 70_000).map(|x| (x, 0))).chain([(0, 1)]).collect());
}

#[test]
fn apgcodes_hold_their_objects() {
    for (code, rle) in [
        ("xs4_33", "2o$2o!"),
        ("xp2_7/b3s23\n", "o$o$o!"),
        ("xq4_153", "3o$2bo$bo!"),
        ("xs8_33y133", "2o5b2o$2o5b2o!"),
        ("xs12_33w33x33", "2o2b2o3b2o$2o2b2o3b2o!"),
        ("xp15_4r4z4r4", "bo$bo$obo$bo$bo$bo$bo$obo$bo$bo!"),
    ] {
        assert_eq!(read(code), read(rle), "{code}");
    }
}

#[test]
fn macrocell_files_are_never_expanded() {
    let cells = astronomical().cells;
    assert_eq!(cells.population(), num_bigint::BigUint::from(2u8).pow(194));
    let side = (1 << 100) - 7;
    assert_eq!(cells.bounds(), Some(Rect { x: -1 << 99, y: (-1 << 99) + 1, width: side, height: side }));
}

#[test]
fn macrocell_files_may_have_states_and_small_roots() {
    let pattern = read("[M2]\n#R LifeHistory\n1 1 2 4 3\n2 0 0 0 1\n");
    assert_eq!((pattern.rule, pattern.cells), (Rule::LIFE, Cells::from_iter([(0, 1), (1, 2)])));
}

#[test]
fn a_chosen_rule_applies_before_placement() {
    let rule = "B36/S23:T8,8".parse().unwrap();
    let centred = Cells::from_iter(GLIDER.map(|(x, y)| (x - 1, y - 1)));
    for file in ["x = 3, y = 3, rule = B2-a/S12\nbo$2bo$3o!", "bo$2bo$3o!", GLIDER_FILES[1], GLIDER_FILES[6]] {
        let pattern = warren_life::read(file.as_bytes(), Some(rule), &Limits::default()).unwrap();
        assert_eq!((pattern.rule, &pattern.cells), (rule, &centred), "{file}");
    }
}

#[test]
fn rules_are_read_in_every_notation() {
    for (text, canonical) in [
        ("b3s23", "B3/S23"),
        ("S23/B36", "B36/S23"),
        ("s23b3", "B3/S23"),
        ("23/36", "B36/S23"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("B3_S32", "B3/S23"),
        (" HighLife ", "B36/S23"),
        ("Life:t30", "B3/S23:T30,30"),
        ("B3/S23:P0,0", "B3/S23"),
        ("B3/S23:T0,4", "B3/S23:T0,4"),
        ("B3/S23:T30+35,20", "B3/S23:T30+5,20"),
        ("B3/S23:T30, 20-3", "B3/S23:T30,20-3"),
    ] {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical);
    }
}

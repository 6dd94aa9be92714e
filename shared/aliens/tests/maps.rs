//! Maps as people write and save them.

mod common;

use common::{case, generated, parse, rewritten, seeded, square, start, table};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use warren_aliens::{Error, Limits, Map, Rules, Settings};

const CLEAN: &str = "Port Ash north=Zürich east=Qu-ux\nZürich south=Port Ash\nQu-ux\n";

fn refusal(text: impl AsRef<[u8]>) -> Error {
    Map::parse(text.as_ref(), &Limits::MAX, 1).unwrap_err()
}

fn warnings(text: impl AsRef<[u8]>, rules: Rules) -> Vec<String> {
    start(text, Settings::new(1, rules, 0), 1).warnings()
}

#[test]
fn the_cases_read_as_listed() {
    for row in table("maps/expected.tsv") {
        let got = match Map::parse(&case(&format!("maps/{}", row["file"])), &Limits::MAX, 1) {
            Ok(map) => [map.cities().to_string(), map.roads().to_string(), String::new()],
            Err(Error::Line { line, .. }) => [String::new(), String::new(), line.to_string()],
            Err(error) => panic!("{error}"),
        };
        assert_eq!(got, ["cities", "roads", "errorLine"].map(|key| row[key].clone()), "{}", row["file"]);
    }
}

#[test]
fn every_form_gives_the_clean_map() {
    let changes = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\u{2028}"),
        ("\n", " \t\n\n   "),
        ("\n", ",,\n,,\n"),
        ("\n", "\n#1 north=Nowhere\n"),
        ("\n", " # up=Sky\n"),
        ("\n", "\n\u{feff}"),
        (" ", "\t"),
        (" ", "   "),
        (" ", "\u{a0}"),
        (" east", ",east"),
        (" east", "; east"),
        (" east", "\nPort Ash north=Zürich east"),
        ("=", " = "),
        ("=", "\u{200b}=\u{200b}"),
        ("north", "NoRTH"),
        ("ü", "u\u{308}"),
        ("Port Ash", "\"Port Ash\""),
        ("\nQu-ux\n", ""),
    ];
    for (from, to) in changes {
        assert_eq!(rewritten(CLEAN.replace(from, to), Rules::AliensMove), CLEAN, "{from:?} as {to:?}");
    }
}

#[test]
fn every_encoding_gives_the_clean_map() {
    for text in [CLEAN.to_owned(), format!("\u{feff}{CLEAN}")] {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(parse(text.encode_utf16().flat_map(unit).collect::<Vec<_>>()), parse(CLEAN));
        }
    }
    assert_eq!(rewritten(b"Z\xfcrich\n\x8aiauliai\n", Rules::AliensMove), "Zürich\nŠiauliai\n");
    assert!(warnings(b"Z\xfcrich\n", Rules::AliensMove)[0].contains("Windows-1252"));
}

#[test]
fn odd_names_are_kept() {
    let text = "Pier #4 west=Washington, DC north=north\nnorth east=Far east\nWashington, DC\nFar east\nC#\n";
    assert_eq!(rewritten(text, Rules::AliensMove), text);
}

#[test]
fn cities_with_lines_come_first() {
    assert_eq!(
        rewritten("A west=D north=C east=B\nB\nA south=E\n", Rules::AliensMove),
        "A west=D north=C east=B south=E\nB\nD\nC\nE\n"
    );
}

#[test]
fn errors_show_the_place_and_the_line() {
    let cases: [(&[u8], &str); 10] = [
        (b"A\r\n\r\nB up=A", "line 3, column 3: unknown direction `up` (use north, south, east or west), in `B up=A`"),
        (b"A\rB west=", "line 2, column 8: the road west has no destination, in `B west=`"),
        (b"A west= east=B", "line 1, column 8: the road west has no destination, in `A west= east=B`"),
        (b"A west=B\nA west=C", "line 2, column 8: A already has a road west, to B, in `A west=C`"),
        (b"A\nwest=B", "line 2, column 1: the line must start with a city's name, in `west=B`"),
        (b"A west==B", "line 1, column 8: `=` has no direction before it, in `A west==B`"),
        (b"A west=#B", "line 1, column 8: a name cannot start with `#`, which opens a comment, in `A west=#B`"),
        (b"A\nB\x1b[2J", "line 2, column 2: control character U+001B; a map is plain text, in `B\u{fffd}[2J`"),
        (b"\xc3\xa9\nB\xff", "line 2, column 2: a character is damaged; save the map as UTF-8, in `B\u{fffd}`"),
        (b"# only this\n\n", "line 1: the map has no cities; a line looks like `Foo north=Bar west=Baz`"),
    ];
    for (text, message) in cases {
        assert_eq!(refusal(text).to_string(), message);
    }
}

#[test]
fn errors_quote_only_an_excerpt() {
    let long = "é".repeat(100_000);
    for text in [long.clone(), format!("A {long}=B"), format!("{long} up=B {long}")] {
        assert!(refusal(text).to_string().chars().count() < 300);
    }
    assert!(refusal(format!("{long} up=B {long}")).to_string().contains("é up=B é"));
}

#[test]
fn the_limit_counts_every_city() {
    let limits = Limits { cities: 2, ..Limits::MAX };
    assert!(Map::parse(b"A west=B\nB east=A\nA\n", &limits, 1).is_ok());
    for text in ["A\nB\nC\n", "A west=B east=C\n"] {
        assert_eq!(Map::parse(text.as_bytes(), &limits, 1), Err(Error::Limit { what: "cities", limit: 2 }));
    }
}

#[test]
fn threads_change_neither_the_map_nor_the_error() {
    // Without every third line, many cities are only destinations.
    let full = generated(square(300, 1));
    let lines: Vec<&str> = full.lines().enumerate().filter(|(n, _)| n % 3 != 0).map(|(_, line)| line).collect();
    let text = lines.join("\r\n");
    let broken = [&lines[..30_000], &["A west=B west=C"], &lines[30_000..], &["A up=B"]].concat().join("\r\n");
    for threads in [1, 2, 3] {
        assert!(Map::parse(text.as_bytes(), &Limits::MAX, threads).unwrap() == parse(&text));
        assert!(matches!(Map::parse(broken.as_bytes(), &Limits::MAX, threads), Err(Error::Line { line: 30_001, .. })));
    }
    assert_eq!(parse(&text).roads() as usize, text.matches('=').count());
    assert!(rewritten(&text, Rules::AliensMove).lines().take(lines.len()).eq(lines));
}

#[test]
fn joined_lines_are_never_misread() {
    let upload = |text: &str| Map::parse_upload(text.as_bytes(), &Limits::MAX, 1);
    let maps =
        [CLEAN, "Ash north=Birch\nBirch south=Ash\n", "Ash \nBirch\n", "a east=b\nc\n", "# Map\nAsh\n", "Ash #\nElm\n"];
    for text in maps {
        assert_eq!(upload(text), Ok(parse(text)));
        assert!(upload(&text.replace('\n', "")).unwrap_err().to_string().contains("--data-binary"), "{text}");
    }
    assert_eq!(upload("Foo north=Bar south=Qu-ux"), Ok(parse("Foo north=Bar south=Qu-ux")));
}

#[test]
fn each_oddity_gets_one_warning() {
    let text = "Ash north=Birch east=Damson\nBirch south=Cedar\n";
    let one_way = "3 roads are one-way, such as `Ash north=Birch`; \
        rules 1 take roads as written, and rules 2 add the return roads";
    let blocked =
        "1 road is one-way, such as `Ash north=Birch`: no return road can be added, as Birch has another road south";
    assert_eq!(warnings(text, Rules::AliensMove), [one_way]);
    assert_eq!(warnings(text, Rules::CitiesMove), [blocked]);
    assert_eq!(warnings(CLEAN, Rules::CitiesMove), [""; 0]);
    assert_eq!(
        warnings("Ash north:Birch\nBirch south:Ash\nKey West\n", Rules::AliensMove),
        [
            "the map has no roads, so no alien can move; a road is written like `Foo north=Bar`",
            "2 names hold a direction, such as `Ash north:Birch`; a road needs `=`, as in `Foo north=Bar`"
        ]
    );
}

/// Bytes that mean something to the parser, and any others.
fn noise() -> impl Strategy<Value = Vec<u8>> {
    let tokens =
        ["=", "#", "#4", "\n", "\r", " ", "\t", ",", "\"", " west=", "north", "\u{308}", "\u{200b}", "\0", "東"];
    let token = select(tokens.to_vec()).prop_map(Vec::from);
    prop_oneof![6 => token, 1 => vec(any::<u8>(), 0..3), 1 => Just(vec![b'x'; 13])]
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn a_mutated_map_is_refused_safely_or_reads_back(
        utf16 in proptest::bool::weighted(0.1),
        edits in vec((any::<Index>(), 0..6usize, noise()), 1..6),
    ) {
        let mut bytes: Vec<u8> =
            if utf16 { CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { CLEAN.into() };
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        match Map::parse(&bytes, &Limits::MAX, 1) {
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
            Ok(map) => {
                let text = rewritten(&bytes, Rules::AliensMove);
                prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
                prop_assert_eq!(parse(&text).layout(), map.layout());
            }
        }
    }
}

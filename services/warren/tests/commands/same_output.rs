//! A game command prints the same, and writes the same files, with `--server` as without.

use std::fs;

use crate::harness::{ROOT, Server, output, warren};

/// Asserts that a command prints the same with and without the server, apart from the line that names the server's
/// game. Returns the exit status.
#[track_caller]
fn compare(server: &Server, words: &str, stdin: &str) -> i32 {
    let mut remote = output(server.command(words), stdin);
    let was_played_remotely = remote.stderr.contains(&format!(" on {}.\n", server.url));
    let makes_a_game =
        !["aliens generate", "life patterns", "life identify", "life soup"].iter().any(|name| words.starts_with(name));
    assert!(was_played_remotely || remote.code != 0 || !makes_a_game, "{words}: {remote:?}");
    remote.stderr = remote.stderr.split_inclusive('\n').filter(|line| !line.contains(&server.url)).collect();
    assert_eq!(remote, warren(words, stdin), "{words}");
    remote.code
}

#[test]
fn three() {
    let server = Server::start();
    for (words, stdin, code) in [
        ("56", "", 0),
        ("0x7ffffffe --json", "", 0),
        ("14 --interval-ms 300", "", 0),
        ("1 --player2 manual", "", 0),
        ("56 --player2 manual", "0\nx\n+1\n0\n", 0),
        ("14 --player1 manual --player2 manual --json", "1\n1\n1\n", 0),
        ("56 --player1 manual", "", 2),
        ("0", "", 2),
    ] {
        assert_eq!(compare(&server, &format!("three play {words}"), stdin), code, "{words}");
    }
}

#[test]
fn life() {
    let server = Server::start();
    for (words, stdin, code) in [
        ("run r-pentomino", "", 0),
        ("run examples/diehard.cells --json", "", 0),
        ("run examples/glider-on-torus.rle --unbounded", "", 0),
        ("run gosper-gun --generations 100 --format rle", "", 0),
        ("run --random 40x30 --density 0.3 --seed 7 --json", "", 0),
        ("run --random 10x10 --seed 7 --rule B36/S23:T40,30 --generations 50 --format rle", "", 0),
        ("run --random 20x20 --seed 7 --unbounded --generations 50 --json", "", 0),
        ("run glider --watch --interval-ms 0", "", 0),
        ("run --json", "x = 0, y = 0\n!", 0),
        ("run -", "x = 1, y = 1, rule = nonsense\no!", 2),
        ("jump gosper-gun 2^70 --json", "", 0),
        ("jump glider 0", "", 0),
        ("jump xq4_153 1e9 --format rle", "", 0),
        ("patterns", "", 0),
        ("patterns --json", "", 0),
    ] {
        assert_eq!(compare(&server, &format!("life {words}"), stdin), code, "{words}");
    }
}

#[test]
fn an_endless_run_passes_dead_ends_and_its_chain_replays() {
    let server = Server::start();
    for words in [
        "glider --generations 1000 --json",
        "diehard --generations 200",
        "--random 8x8 --seed 7 --generations 500 --format rle",
        "blinker --generations 5 --watch --interval-ms 0",
    ] {
        assert_eq!(compare(&server, &format!("life run --endless {words}"), ""), 0, "{words}");
    }
    let run = server.run("life run block --endless --generations 9");
    run.says(0, "Reached the limit at generation 9.");
    server.run(&format!("verify {}", run.game_id())).says(0, "is valid");
}

#[test]
fn every_kind_of_pattern_reaches_the_server_and_comes_back_in_its_place() {
    let server = Server::start();
    for file in ["cxrle-pos-gen", "glider-far", "plane-border", "torus-clipped", "torus-shift", "tube"] {
        let words = format!("life jump shared/life/tests/cases/life-files/{file}.rle 5 --format rle");
        assert_eq!(compare(&server, &words, ""), 0, "{file}");
    }
}

#[test]
fn aliens() {
    let server = Server::start();
    let partial = fs::read_to_string(format!("{ROOT}/examples/partial.txt")).unwrap();
    for (words, stdin, code) in [
        ("run examples/world.txt --aliens 30 --seed 1", "", 0),
        ("run examples/world.txt --aliens 400 --seed 2 --moves --max-moves 20", "", 0),
        ("run alien=40 --seed 18446744073709551615 --moves --max-moves 9 --json", &partial, 0),
        ("run alien=40 --seed 3 --fight-at 2 --moves --max-moves 9", &partial, 0),
        ("run --aliens 1 --seed 3 --max-moves 2", "New York north=nowhere south=New York", 0),
        ("run examples/world.txt --aliens 20% --seed 1 --quiet", "", 0),
        ("run --aliens 3 --seed 3 --moves", "Ash\n", 0),
        ("run --aliens 3 --seed 3", "Ash up=Birch\n", 2),
        ("generate 6 --partial --missing 0.2 --seed 4", "", 0),
    ] {
        assert_eq!(compare(&server, &format!("aliens {words}"), stdin), code, "{words}");
    }
}

#[test]
fn studies() {
    let server = Server::start();
    for (words, stdin, code) in [
        ("life identify r-pentomino", "", 0),
        ("life identify - --json --rule B36/S23 --generations 500", "x = 3, y = 3\nb2o$2o$bo!", 0),
        ("life identify examples/glider-on-torus.rle --json", "", 0),
        ("life soup é&+ 2^40 --rule B36/S23 --symmetry D4_+2", "", 0),
        ("life census --seed é&+ --soups 30 --first 1e3 --rule B36/S23 --symmetry D2_+1 --json", "", 0),
        ("life census --seed a --soups 30", "", 0),
        ("life census --seed a --soups 30 --csv", "", 0),
        ("life census --soups 0", "", 2),
        ("aliens trials examples/world.txt --aliens 10..90/40 --trials 7 --seed 18446744073709551613 --json", "", 0),
        ("aliens trials examples/partial.txt --destroy 12.5% --trials 5 --max-moves 50 --seed 1", "", 0),
        ("aliens trials --aliens 1,2 --trials 3 --rules 2 --fight-at 2 --seed 1 --cities", "@Ash east=Birch", 0),
        ("aliens trials --aliens 5 --seed 1", "Ash up=Birch\n", 2),
    ] {
        assert_eq!(compare(&server, words, stdin), code, "{words}");
    }
}

#[test]
fn a_map_is_not_taken_for_settings_or_for_joined_lines() {
    let server = Server::start();
    let utf16 = |text: &str| text.chars().flat_map(|char| [char, '\0']).collect::<String>();
    for map in ["{Ash} east=Birch\n", "\u{feff} {Ash} east=Birch\n", &utf16("{Ash}\n"), &utf16("Ash east=Birch")] {
        assert_eq!(compare(&server, "aliens run --aliens 1 --seed 3", map), 0, "{map:?}");
    }
}

#[test]
fn moves_go_on_across_pages() {
    let words = "aliens run --aliens 1 --seed 1 --moves --max-moves 100010";
    assert_eq!(compare(&Server::start(), words, "Ash east=Birch\nBirch west=Ash\n"), 0);
}

#[test]
fn files() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    for (words, name) in [
        ("life run pulsar", "pulsar.gif"),
        ("life jump acorn 500", "acorn.rle.gz"),
        ("aliens run examples/world.txt --aliens 30 --seed 1", "left.txt"),
    ] {
        let [local, remote] = ["local", "remote"].map(|place| folder.path().join(format!("{place}-{name}")));
        let printed = warren(&format!("{words} --out {}", local.display()), "").text();
        assert_eq!(server.run(&format!("{words} --out {}", remote.display())).text(), printed);
        assert_eq!(fs::read(remote).unwrap(), fs::read(local).unwrap(), "{name}");
    }
}

//! `warren import`.

use std::io::{self, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::{Output, Server, json_lines, output, warren};
use crate::verify::{export_of, forge, lines, with_other_winner};

fn import(server: &Server, flags: &str, export: &str) -> Output {
    output(server.command(format!("import - --json {flags}").trim_end()), export)
}

fn outcomes(import: Output) -> Vec<Value> {
    json_lines(&import.text()).iter().map(|line| line["outcome"].clone()).collect()
}

#[test]
fn games_move_with_their_hashes_and_blobs_and_may_move_again() {
    let (old, new) = (Server::start(), Server::start());
    let large_map = warren("aliens generate 150 --seed 1", "").text();
    let life = old.run("life run acorn --generations 99").game_id();
    output(old.command("aliens run --aliens 9 --max-moves 9"), large_map).text();
    old.run("three play 56 --player2 manual");
    let export = old.run("export").text();

    assert_eq!(outcomes(import(&new, "", &export)), ["added"; 3]);
    assert_eq!(new.run("export").text(), export);
    new.run(&format!("verify {life}")).says(0, "links, hashes and rules agree");
    let as_saved = format!("\u{feff}{}", export.replace('\n', "\r\n"));
    assert_eq!(outcomes(import(&new, "", &as_saved)), ["unchanged"; 3]);

    new.run(&format!("games delete {life}")).text();
    assert_eq!(outcomes(import(&new, "", &export)), ["added", "unchanged", "unchanged"]);
    assert_eq!(new.run("export").text(), export);
}

#[test]
fn a_damaged_game_is_refused_and_the_others_go_in() {
    let (old, new) = (Server::start(), Server::start());
    let life = old.run("life jump xq4_153 40").game_id();
    old.run("three play 4").text();
    let export = json_lines(&old.run("export").text());
    let harmed = |flags, harm: fn(&mut Vec<Value>)| {
        let mut export = export.clone();
        harm(&mut export);
        import(&new, flags, &lines(&export))
    };
    harmed("", |export| forge(&mut export[4]["event"], "population", "6".into())).says(1, "but the rules give");
    // Without the replay, the server's own checks are what is seen.
    for flags in ["", "--links-only"] {
        harmed(flags, |export| export[3]["event"]["rule"] = "B3/S2".into()).says(1, "at event 0: the event differs");
        harmed(flags, |export| drop(export.remove(4))).says(1, "at event 1: it is missing");
        harmed(flags, |export| drop(export.remove(2))).says(1, "is missing");
        harmed(flags, |export| export[2]["blob"]["data"] = "AAAA".into()).says(1, "differs from its hash");
    }
    harmed("", |export| export[1]["manifest"]["summary"]["status"] = "running".into()).says(1, "has a `turn` if");
    harmed("", |export| export[1]["manifest"]["turn"] = json!({"service": "#"})).says(1, "lower-case letters");
    harmed("", |export| export.truncate(4)).says(2, "it is cut off");
    import(&new, "", &warren("three play 56 --events", "").text()).says(2, "it holds events alone");

    new.run(&format!("games show {life}")).says(2, "there is no game");
    assert_eq!(outcomes(import(&new, "", &lines(&export))), ["added", "unchanged"]);
}

#[test]
fn a_changed_winner_is_refused_here_or_else_by_the_server() {
    let (old, new) = (Server::start(), Server::start());
    let export = export_of(&old, "three play 56");
    let changed = lines(&with_other_winner(export.clone()));
    for flags in ["", "--links-only"] {
        import(&new, flags, &changed).says(1, "`winner` of the stored result");
    }
    for flags in ["", "--links-only"] {
        assert_eq!(import(&new, flags, &lines(&export)).json()["replayed"], true);
    }
}

#[test]
fn a_game_past_the_body_limit_is_refused_by_name_and_the_default_game_stays_behind() {
    let old = Server::with(&[("WARREN_DEFAULT_INTERVAL_MS", "6000")]);
    let new = Server::with(&[("WARREN_MAX_BODY_MB", "1")]);
    start_default_game(&old);
    let large_map = warren("aliens generate 400 --seed 1", "").text();
    output(old.command("aliens run --aliens 9 --max-moves 9"), large_map).text();
    old.run("three play 4").text();
    let export = old.run("export");
    export.says(0, "Left out the classic default game");

    let imported = import(&new, "--links-only", &export.stdout);
    imported.says(1, "WARREN_MAX_BODY_MB");
    imported.says(1, "2 games, 1 refused.");
}

fn start_default_game(server: &Server) {
    let mut connection = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    connection.write_all(b"POST /start HTTP/1.0\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n").unwrap();
    assert!(io::read_to_string(connection).unwrap().contains("running"));
}

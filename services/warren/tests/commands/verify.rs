//! `warren verify` and `warren export`.

use std::fs;
use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};
use warren_three::Player;

use crate::harness::{Output, Server, command, json_lines, output, warren};

pub fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

fn verify(values: &[Value]) -> Output {
    warren("verify -", lines(values))
}

fn three() -> Vec<Value> {
    json_lines(&warren("three play 56 --events", "").text())
}

/// Changes a field as a forger would, with a hash to match.
pub fn forge(event: &mut Value, field: &str, value: Value) {
    event[field] = value;
    event.as_object_mut().unwrap().remove("hash");
    event["hash"] = warren_events::hash_of(event).into();
}

#[test]
fn files_are_read_as_people_save_them() {
    let events = three();
    let (clean, pretty) = (lines(&events), serde_json::to_string_pretty(&events).unwrap());
    let utf16: Vec<u8> = format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(clean.as_bytes()).unwrap();
    let stream: String =
        events.iter().map(|event| format!(":\n\nid: {}\ndata: {event}\n\n", event["sequence"])).collect();
    let expected = warren("verify -", clean.as_str()).text();
    for saved in [
        pretty.into_bytes(),
        format!("\u{feff}\r\n{}", clean.replace('\n', "\r\n\r\n")).into(),
        format!("{}{}", json!(events[..2]), json!(events[2..])).into(),
        utf16,
        gzip.finish().unwrap(),
        stream.into(),
    ] {
        assert_eq!(warren("verify -", saved).text(), expected);
    }
}

#[test]
fn the_first_bad_event_is_named() {
    let mut changed = three();
    changed[2]["moveValue"] = 7.into();
    verify(&changed).says(1, "is broken at event 2: the event differs from its hash");
    let found = &json_lines(&warren("verify - --json", lines(&changed)).stdout)[0];
    assert_eq!((&found["valid"], &found["sequence"], &found["events"]), (&json!(false), &json!(2), &json!(2)));

    forge(&mut changed[2], "moveValue", 7.into());
    verify(&changed).says(1, "is broken at event 2: the move after 19 is 6, not 7");
    let mut short = three();
    short.remove(1);
    verify(&short).says(1, "at event 1: event 2 stands where event 1 belongs");
}

#[test]
fn what_is_no_chain_is_an_error_and_no_verdict() {
    let cut = lines(&three())[..500].to_owned();
    for (text, words) in
        [("", "no events"), ("[]", "no events"), ("{}", "no events"), ("a", "not JSON"), (&cut, "cut off")]
    {
        warren("verify -", text).says(2, words);
    }
    warren("verify missing.json", "").says(2, "missing.json: cannot be read");
}

#[test]
fn an_unknown_game_gets_its_links_checked_and_its_name_made_harmless() {
    let mut events = three()[..1].to_vec();
    forge(&mut events[0], "game", "go\u{1b}[2J".into());
    verify(&events).says(0, "The rules were not replayed: this Warren has no game called `go\u{fffd}[2J`");
}

#[test]
fn events_alone_are_replayed_unless_they_name_a_blob() {
    let server = Server::start();
    let events = |words| json_lines(&server.run(&format!("games watch {} --json", server.run(words).game_id())).text());
    verify(&events("life run --random 20x20 --generations 9")).says(0, "links, hashes and rules agree");
    for words in ["life run glider", "aliens run examples/world.txt --aliens 9"] {
        let mut events = events(words);
        verify(&events).says(0, "The rules were not replayed: the file lacks the game's first board or map");
        events[1]["created"] = "2099-01-01T00:00:00.000Z".into();
        verify(&events).says(1, "broken at event 1");
    }
}

#[test]
fn an_export_holds_every_game_and_is_replayed_in_full() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    assert_eq!(warren("verify -", server.run("export").text()).stderr, "0 games, 0 broken.\n");
    let large_map = warren("aliens generate 150 --seed 1", "").text();
    assert!(large_map.len() > 1 << 20, "it should take more than one chunk");
    let games = [
        server.run("three play 56"),
        server.run("life run acorn --generations 99"),
        output(server.command("aliens run --aliens 9 --max-moves 9"), large_map),
        server.run("three play 56 --player2 manual"),
    ];
    let file = folder.path().join("games.jsonl.gz").display().to_string();
    server.run(&format!("export --out {file}")).says(0, "Exported 4 games.");

    let findings = json_lines(&warren(&format!("verify {file} --json"), "").text());
    assert_eq!(findings.len(), games.len());
    for (found, game) in findings.iter().zip(&games) {
        assert_eq!((&found["valid"], &found["replayed"]), (&json!(true), &json!(true)), "{found}");
        assert_eq!(*found, server.run(&format!("verify {} --json", game.game_id())).json());
    }

    let joined = [&games[0], &games[1]].map(|game| server.run(&format!("export {}", game.game_id())).text()).concat();
    warren("verify -", joined).says(0, "2 games, 0 broken.");
    let saved = fs::read(&file).unwrap();
    assert!(saved.starts_with(&[0x1f, 0x8b]));
    server.run(&format!("export {} --out {file}", uuid::Uuid::nil())).says(2, "there is no game");
    assert_eq!(fs::read(&file).unwrap(), saved);
}

#[test]
fn harm_to_an_export_is_noticed() {
    let server = Server::start();
    server.run("life jump xq4_153 40").text();
    server.run("three play 4").text();
    let export = json_lines(&server.run("export").text());
    let kinds: Vec<_> = export.iter().map(|line| line.as_object().unwrap().keys().next().unwrap().as_str()).collect();
    assert_eq!(kinds, ["warrenExport", "manifest", "blob", "event", "event", "manifest", "event", "event", "end"]);
    for kept in 1..export.len() {
        verify(&export[..kept]).says(2, "it is cut off");
    }
    let harmed = |harm: fn(&mut Vec<Value>)| {
        let mut export = export.clone();
        harm(&mut export);
        verify(&export)
    };
    harmed(|export| drop(export.remove(4))).says(1, "at event 1: it is missing");
    harmed(|export| drop(export.drain(5..8))).says(2, "counts 2 games, but the export holds 1");
    harmed(|export| drop(export.remove(1))).says(2, "line 2 is out of place");
    harmed(|export| export[0]["warrenExport"]["version"] = 2.into()).says(2, "has format 2");
    harmed(|export| export[2]["blob"]["data"] = "AAAA".into()).says(1, "at event 0: the blob");
    harmed(|export| forge(&mut export[4]["event"], "population", "6".into())).says(1, "but the rules give \"5\"");
    let backdated = harmed(|export| forge(&mut export[7]["event"], "created", "2099-01-01T00:00:00.000Z".into()));
    backdated.says(1, "not the last event that the manifest names");
    backdated.says(1, "2 games, 1 broken.");

    // A reader that leaves after the first game does not make the second one sound.
    let (file, (_, closed)) = (tempfile::NamedTempFile::new().unwrap(), std::io::pipe().unwrap());
    fs::write(&file, lines(&[&export[..7], &export[8..]].concat())).unwrap();
    assert_eq!(command("verify").arg(file.path()).stdout(closed).output().unwrap().status.code(), Some(1));
}

/// The export of the game that these words play.
pub fn export_of(server: &Server, words: &str) -> Vec<Value> {
    json_lines(&server.run(&format!("export {}", server.run(words).game_id())).text())
}

/// An export of a finished game of Three, whose summary names the loser as the winner.
pub fn with_other_winner(mut export: Vec<Value>) -> Vec<Value> {
    let result = &mut export[1]["manifest"]["summary"]["result"];
    let loser = if result["winner"] == json!(Player::One) { Player::Two } else { Player::One };
    result["winner"] = json!(loser);
    export
}

#[test]
fn a_changed_result_or_status_is_noticed() {
    let server = Server::start();
    let three = export_of(&server, "three play 56");
    verify(&three).says(0, "links, hashes and rules agree");
    verify(&with_other_winner(three.clone())).says(1, "`winner` of the stored result");

    let mut paused = three;
    paused[1]["manifest"]["summary"]["status"] = "paused".into();
    verify(&paused).says(1, "`status` of the stored game");

    let mut invasion = export_of(&server, "aliens run examples/world.txt --aliens 9");
    invasion[1]["manifest"]["summary"]["result"]["destroyed"] = 99.into();
    verify(&invasion).says(1, "`destroyed` of the stored result");
}

#[test]
fn a_swapped_board_is_noticed() {
    let server = Server::start();
    let mut export = export_of(&server, "life run glider --generations 3");
    let other = export_of(&server, "life run r-pentomino --generations 3");
    verify(&export).says(0, "links, hashes and rules agree");
    let board = "/manifest/state/checkpoint/board";
    *export[1].pointer_mut(board).unwrap() = other[1].pointer(board).unwrap().clone();
    verify(&export).says(1, "board");
}

#[test]
fn an_export_without_its_first_board_is_broken_and_not_merely_unchecked() {
    let mut export = export_of(&Server::start(), "life jump glider 40");
    export.retain(|line| line.get("blob").is_none());
    export[1]["manifest"]["blobs"] = json!([]);
    verify(&export).says(1, "is missing");
}

#[test]
fn a_damaged_game_is_left_out_of_an_export_and_the_others_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let database = format!("sqlite://{}", folder.path().join("warren.db").display());
    let server = Server::with(&[("WARREN_DATABASE_URL", &database)]);
    let [_, damaged, _] = [4, 5, 6].map(|start| server.run(&format!("three play {start}")).game_id());
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut connection = SqliteConnection::connect(&database).await.unwrap();
        let damage = sqlx::query("UPDATE games SET data = '{' WHERE id = $1").bind(&damaged);
        assert_eq!(damage.execute(&mut connection).await.unwrap().rows_affected(), 1);
    });

    let file = folder.path().join("games.jsonl").display().to_string();
    let export = server.run(&format!("export --out {file}"));
    export.says(1, &format!("Left out game {damaged}: the row of game {damaged} is damaged"));
    export.says(1, "Exported 2 games, and left out 1 damaged game.");
    server.run(&format!("export {damaged} --out {file}")).says(2, "no game could be exported");
    warren(&format!("verify {file}"), "").says(0, "2 games, 0 broken.");
}

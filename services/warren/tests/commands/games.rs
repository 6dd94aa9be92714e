//! `warren games`, `warren status` and `warren bench`.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::harness::{Running, Server, json_lines};

fn ids(list: Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|game| game["gameId"].as_str().unwrap().into()).collect()
}

#[test]
fn games_are_listed_shown_watched_and_deleted() {
    let server = Server::start();
    server.run("games list").says(0, "No games.");
    let [three, life] = ["three play 56", "life run glider"].map(|words| server.run(words).game_id());
    assert_eq!(ids(server.run("games list --json").json()), [&*life, &*three]);
    assert_eq!(ids(server.run("games list --game three --status finished --json").json()), [&*three]);
    assert_eq!(ids(server.run("games list --limit 1 --json").json()), [&*life]);
    server.run("games list --limit 1").says(0, "more games than these 1; --limit 0 lists all.");
    assert_eq!(server.run("games list --limit 2e0").stderr, "");
    server.run("games list").says(0, &format!("{three}  three  finished  5"));
    server.run("games list --game chess").says(2, "one of three, life, aliens");

    server.run(&format!("games show {three}")).says(0, "start 56, value 1, moves 4, winner PLAYER_1");
    server
        .run(&format!("games watch {three}"))
        .says(0, "END_GAME    previousMoveValue 2, player PLAYER_1, moveValue 1");
    let events = json_lines(&server.run(&format!("games watch {three} --json")).text());
    assert_eq!(events[4]["hash"], server.run(&format!("games show {three} --json")).json()["hash"]);
    server.run(&format!("games retry {three}")).says(2, "failed");

    server.run(&format!("games delete {three} {life}")).says(0, &format!("Deleted game {life}."));
    server.run(&format!("games show {three}")).says(2, "there is no game");
    server.run("games show 12").says(2, "a game's id is a UUID");
}

#[test]
fn a_watcher_sees_a_game_under_way_and_hears_of_its_deletion() {
    let server = Server::start();
    let id = server.run("three play 56 --player1 manual").game_id();
    let mut watcher = Running::start(server.command(&format!("games watch {id}")));
    let mut seen = BufReader::new(watcher.0.stdout.take().unwrap()).lines();
    assert!(seen.nth(1).unwrap().unwrap().ends_with("moveValue 19"));
    server.run(&format!("games delete {id}")).text();
    assert!(seen.next().is_none());
    assert_eq!(watcher.0.wait().unwrap().code(), Some(2));
}

#[test]
fn a_failed_game_says_why_and_can_be_retried() {
    let server = Server::with(&[("WARREN_LIFE_MEMORY_MB", "1")]);
    let failed = server.run("life jump acorn 1e6 --rule B2/S");
    let id = failed.game_id();
    failed.says(2, &format!("`warren games retry {id}`"));
    server.run(&format!("games show {id}")).says(0, "failed: ");
    assert_eq!(server.run(&format!("games retry {id} --json")).json()["status"], "running");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_run_on_the_server() {
    let server = Server::start();
    let mut run = Running::start(server.command("life run gosper-gun"));
    let mut notes = BufReader::new(run.0.stderr.take().unwrap()).lines();
    assert!(notes.next().unwrap().unwrap().starts_with("Game "));
    crate::harness::press_ctrl_c(&run.0);
    assert_eq!(run.0.wait().unwrap().code(), Some(130));
    assert_eq!(server.run("games list --json").json()[0]["status"], "paused");
}

#[test]
fn status_names_the_services_and_queues() {
    let server = Server::start();
    let status = server.run("status");
    for words in ["on the embedded bus, is ready.", "alien-sim    1\n", "dead-letters"] {
        status.says(0, words);
    }
    assert_eq!(server.run("status --json").json()["trouble"], Value::Null);
}

#[test]
fn bench_counts_what_the_ledger_holds() {
    let server = Server::start();
    let report = server.run("bench --games 500 --in-flight 50 --lone-games 2 --value 4 --json").json();
    assert_eq!((&report["load"]["games"], &report["load"]["events"]), (&json!(500), &json!(1_000)));
    assert_eq!((&report["broker"], &report["shareOfCeiling"]), (&Value::Null, &Value::Null));
    // With the lone games and the warm-up, which is more than one page.
    assert_eq!(ids(server.run("games list --status finished --limit 0 --json").json()).len(), 503);

    let folder = tempfile::tempdir().unwrap();
    let text = server.run(&format!("bench --games 1 --lone-games 1 --sync-dir {}", folder.path().display()));
    text.says(0, "1 game of 21 events");
    text.says(0, "Fsync");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    server.run("bench --sync-dir missing").says(2, "cannot write in missing");
    server.run("bench --amqp-url nonsense").says(2, "--amqp-url is not valid");
}

#[test]
fn a_game_is_named_and_found_by_its_name_or_its_short_id() {
    let server = Server::start();
    let [id, _other] = ["three play 56", "three play 4"].map(|words| server.run(words).game_id());
    let short = &id[28..];
    server.run(&format!("games rename {short} Lesson")).says(0, "Lesson");
    server.run("games list").says(0, "Lesson");
    assert_eq!(ids(server.run("games list --search less --json").json()), [&*id]);
    server.run(&format!("verify {short}")).says(0, &format!("Game {id} (three) is valid"));
    server.run(&format!("export {short}")).says(0, "Exported 1 game.");
    server.run(&format!("games delete {short}")).says(0, &format!("Deleted game {id}."));
    server.run(&format!("games show {short}")).says(2, &format!("no game has an id that ends in {short}"));
}

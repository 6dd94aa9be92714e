//! What every command does about tokens, addresses, colour and pipes.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use crate::harness::{Server, command, output, warren};

/// A server that is not Warren: it gives every request this answer, and closes the connection.
fn fake_server(answer: &'static str) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut connection in listener.incoming().flatten() {
            BufReader::new(&connection).lines().map_while(Result::ok).find(String::is_empty);
            connection.write_all(answer.as_bytes()).ok();
        }
    });
    Server::at(url)
}

#[test]
fn a_token_is_asked_for_and_taken_from_a_flag_or_a_variable() {
    let server = Server::with(&[("WARREN_TOKEN", "s3cret")]);
    let export = format!("export {}", server.run("three play 4 --token s3cret").game_id());
    for words in ["three play", "games list", "dead-letters list", "dead-letters drop --all", "bench", &export] {
        server.run(words).says(2, "needs its token: give it with --token or WARREN_TOKEN");
    }
    server.run("status --token guess").says(2, "refuses that token");
    let mut by_variables = command("games list");
    by_variables.env("WARREN_TOKEN", "s3cret").env("WARREN_SERVER", server.url.replace("http://", "") + "/");
    output(by_variables, "").says(0, "finished");
}

#[test]
fn a_server_that_is_not_there_gets_advice_and_its_password_is_not_shown() {
    let silent = fake_server("");
    let with_password = Server::at(silent.url.replace("//", "//me:hunter2@"));
    for words in ["status", "games list", "three play 4", "life run glider", "aliens generate 3", "export", "bench"] {
        let output = with_password.run(words);
        output.says(2, &format!("no answer from {} ", silent.url));
        output.says(2, "start a server with `warren serve`, or name another with --server");
        assert!(!output.stderr.contains("hunter2"), "{output:?}");
    }
    warren("status --server ftp://127.0.0.1", "").says(2, "takes an address such as");
}

#[test]
fn another_program_at_that_address_is_not_taken_for_warren() {
    fake_server("HTTP/1.1 404 Not Found\r\n\r\n").run("games list").says(2, "is that the address of a Warren");
    fake_server("HTTP/1.1 200 OK\r\n\r\n<html>").run("games list").says(2, "is it a Warren gateway?");
    let hostile = fake_server("HTTP/1.1 400 Bad Request\r\n\r\n{\"detail\": \"\\u001b[2Jgone\"}");
    hostile.run("games list").says(2, "error: \u{fffd}[2Jgone");
}

#[test]
fn the_patterns_listed_are_the_servers_own() {
    let server = fake_server(
        "HTTP/1.1 200 OK\r\n\r\n[{\"name\": \"new\", \"kind\": \"gun\", \"description\": \"\\u001b[2JFires\"}]",
    );
    assert_eq!(server.run("life patterns").text(), "new  gun  \u{fffd}[2JFires\n");
}

#[test]
fn an_export_that_the_server_cuts_short_writes_no_file() {
    let server = fake_server("HTTP/1.1 200 OK\r\n\r\n{\"warrenExport\":{\"version\":1}}\n");
    let folder = tempfile::tempdir().unwrap();
    let words = format!("export {} --out {}", uuid::Uuid::nil(), folder.path().join("games.jsonl").display());
    server.run(&words).says(2, "cut short");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn loopback_is_reached_without_the_proxy() {
    let (server, proxy) = (Server::start(), fake_server("HTTP/1.1 502 Bad Gateway\r\n\r\n"));
    let mut status = server.command("status");
    status.env("HTTP_PROXY", &proxy.url).env("http_proxy", &proxy.url).env_remove("NO_PROXY").env_remove("no_proxy");
    output(status, "").says(0, "is ready");
}

#[test]
fn an_empty_variable_names_no_server() {
    let mut play = command("three play 4");
    play.env("WARREN_SERVER", "");
    assert_eq!(output(play, ""), warren("three play 4", ""));
}

#[test]
fn every_count_can_be_written_in_any_form() {
    for (plain, written) in [
        ("aliens generate 10 --seed 1024", "aliens generate 1e1 --seed 2^10"),
        (
            "aliens run examples/world.txt alien=100 --rules 2 --fight-at 4 --max-moves 1000 --seed 5000 --threads 1",
            "aliens run examples/world.txt alien=1e2 --rules 2.0 --fight-at 2^2 --max-moves 1,000 --seed 5e3 --threads 1.0",
        ),
        (
            "life run --random 8x8 --seed 1000 --generations 4 --interval-ms 10 --threads 2 --memory 1024M",
            "life run --random 2^3x8 --seed 1,000 --generations 4.0 --interval-ms 1e1 --threads 2^1 --memory 1,024M",
        ),
        ("three play 1000 --interval-ms 0", "three play 1,000 --interval-ms 0.0"),
    ] {
        assert_eq!(warren(written, "").text(), warren(plain, "").text(), "{written}");
    }
}

#[test]
fn colour_is_for_terminals_and_no_color_wins() {
    let is_coloured = |variables: &[&str]| {
        let mut play = command("three play 4");
        play.envs(variables.iter().map(|name| (name, "1")));
        output(play, "").text().contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let server = Server::start();
    let id = server.run("three play 4").game_id();
    let remote = ["games list", &format!("games watch {id}"), "status", "export", "aliens generate 3 --seed 1"];
    let local = ["three play", "three play --events", "life soup a 1", "completions bash"].map(command);
    for mut command in remote.map(|words| server.command(words)).into_iter().chain(local) {
        let (_, writer) = std::io::pipe().unwrap();
        let output = command.stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{command:?}");
    }
}

#[test]
fn help_has_examples_and_shells_get_completions() {
    let games = ["life run", "life jump", "life identify", "aliens run", "aliens generate", "three play"];
    let studies = ["life census", "life soup", "aliens trials"];
    for words in games.into_iter().chain(studies).chain([
        "games",
        "verify",
        "export",
        "import",
        "status",
        "dead-letters",
        "bench",
        "completions",
    ]) {
        let help = warren(&format!("{words} --help"), "").text();
        assert!(help.split_once("Examples:").unwrap().1.contains(&format!("warren {words}")), "{help}");
    }
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        warren(&format!("completions {shell}"), "").says(0, "dead-letters");
    }
}

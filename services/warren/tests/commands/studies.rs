//! `warren life identify`, `census` and `soup`, `warren aliens trials`, and studies as a server's games.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Output, Running, Server, command, output, warren};

const TRIALS: &str = "aliens trials examples/world.txt --seed 7";
/// The objects of this soup are those that lifelib finds.
const ONE_SOUP: &str = "life census --seed k_warrenA --soups 1";

/// Such as `xs4_33:2`, in the order given.
fn objects(result: &Value) -> Vec<String> {
    let entry = |object: &Value| format!("{}:{}", object["apgcode"].as_str().unwrap(), object["count"]);
    result["objects"].as_array().unwrap().iter().map(entry).collect()
}

fn sorted(mut entries: Vec<String>) -> Vec<String> {
    entries.sort();
    entries
}

#[test]
fn identify_says_what_a_pattern_is_or_becomes() {
    let glider = warren("life identify glider", "").text();
    for words in ["It is a spaceship.", "xq4_153", "c/4 diagonal"] {
        assert!(glider.contains(words), "{glider}");
    }
    let ash = warren("life identify -", "x = 3, y = 3\nb2o$2o$bo!");
    ash.says(0, "Lifespan  1,103");
    ash.says(0, "    8  block    xs4_33\n");
    let gun = warren("life identify gosper-gun --json", "").json();
    assert_eq!((&gun["kind"], &gun["period"]), (&json!("linear-growth"), &json!(30)));
    warren("life identify acorn --generations 100", "").says(0, "Unknown: ");
}

#[test]
fn a_run_shows_its_ash_only_when_it_has_come_to_rest() {
    warren("life run r-pentomino", "").says(0, "8 block, 6 glider, 4 b");
    for words in ["run r-pentomino --generations 2000", "jump r-pentomino 2000", "run diehard"] {
        assert!(!warren(&format!("life {words}"), "").text().contains("Ash"), "{words}");
    }
}

#[test]
fn a_census_counts_what_its_soups_become() {
    let result = warren(&format!("{ONE_SOUP} --json"), "").json();
    let known = ["xp2_7e:2", "xq4_153:3", "xs4_33:2", "xs6_356:1", "xs6_696:1", "xs7_2596:1"];
    assert_eq!(sorted(objects(&result)), known);
    let soup = warren("life soup k_warrenA 0", "").text();
    assert_eq!(sorted(objects(&warren("life identify - --json", soup).json())), known);

    let table = warren(ONE_SOUP, "");
    table.says(0, "1 soup left 10 objects of 6 kinds.");
    table.says(0, "    3  30.0%  3.00 a soup     0  glider   xq4_153\n");
    table.says(0, "warren life soup k_warrenA 0 | warren life run --watch");
    let csv = warren(&format!("{ONE_SOUP} --csv"), "").text();
    assert_eq!(csv.lines().count(), 7, "{csv}");
    assert!(csv.lines().nth(1).unwrap().starts_with("xq4_153,glider,3,"), "{csv}");
}

#[test]
fn a_picked_seed_is_reported_and_threads_change_nothing() {
    let first = warren("life census --soups 60 --threads 2 --json", "");
    let seed = first.stderr.strip_prefix("Seed ").unwrap().split(':').next().unwrap();
    assert_eq!(warren(&format!("life census --soups 6e1 --threads 1 --json --seed {seed}"), ""), first);
}

#[test]
fn the_command_for_a_soup_can_be_pasted_whatever_the_seed() {
    let mut census = command("life census --soups 1 --rule B36/S23 --symmetry D2_+1");
    census.arg("--seed=-it's $HOME");
    let table = output(census, "").text();
    let pasted = table.split_once("warren life soup").unwrap().1.split(" | ").next().unwrap();
    let words = ["--rule", "B36/S23", "--symmetry", "D2_+1", "--", "-it's $HOME", "0"];
    assert_eq!(shell_words::split(pasted).unwrap(), words);
    let mut soup = command("life soup");
    soup.args(words);
    output(soup, "").says(0, "rule = B36/S23");
}

#[test]
fn an_explosive_rule_is_called_that() {
    let census = warren("life census --rule B2/S --soups 2 --seed a", "");
    census.says(0, "B2/S looks explosive: 2 of 2 soups did not settle.");
    census.says(0, "warren life soup --rule B2/S a 0");
}

#[test]
fn trials_are_runs_with_rising_seeds() {
    let flags = "--aliens 60 --rules 2 --fight-at 2 --max-moves 30 --json";
    let point = warren(&format!("{TRIALS} --trials 3 {flags}"), "").json()["points"][0].take();
    let runs = [7, 8, 9].map(|seed| warren(&format!("aliens run examples/world.txt --seed {seed} {flags}"), "").json());
    for count in ["destroyed", "trapped", "survivors", "rounds"] {
        let mut want = runs.each_ref().map(|run| run[count].as_f64());
        want.sort_by(|one, other| one.partial_cmp(other).unwrap());
        assert_eq!(["min", "median", "max"].map(|name| point[count][name].as_f64()), want, "{count}");
    }
}

#[test]
fn trials_print_a_table_a_chart_and_csv() {
    let folder = tempfile::tempdir().unwrap();
    let [points, cities] = ["points.csv", "cities.csv"].map(|name| folder.path().join(name));
    let files = format!("--csv {} --cities {}", points.display(), cities.display());
    let expected = "\
Aliens  Trials  Destroyed   SD  5% to 95%  Trapped  Survivors  Rounds
     1       4        0.0  0.0     0 to 0      1.0        0.0     1.0
     3       4        1.0  0.0     1 to 1      1.0        0.0     0.0

Destroyed, of 1 city: █ on average, ░ up to the 95th percentile
1 │ 0%
3 │██████████████████████████████████████████████████ 100%
";
    assert_eq!(warren(&format!("aliens trials --aliens 3,1 --trials 4 {files}"), "Ash\n").text(), expected);
    assert_eq!(fs::read_to_string(cities).unwrap(), "city,1,3\nAsh,0,1\n");
    let printed = warren("aliens trials --aliens 3,1 --trials 4 --csv", "Ash\n").text();
    assert_eq!(fs::read_to_string(points).unwrap(), printed);
    assert!(printed.starts_with("aliens,trials,destroyed_mean,"), "{printed}");
    warren("aliens trials --destroy 100% --fight-at 5", "Ash\n").says(0, "It takes 5 aliens to destroy 100% of");
}

#[test]
fn a_table_replaces_neither_the_map_nor_the_other_table() {
    let folder = tempfile::tempdir().unwrap();
    let [map, table] = ["map.txt", "table.csv"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&map, "Ash\n").unwrap();
    for files in [format!("--csv {map}"), format!("--cities {map}"), format!("--csv {table} --cities {table}")] {
        warren(&format!("aliens trials {map} --aliens 1 {files}"), "").says(2, "is named twice");
    }
    assert_eq!(fs::read_to_string(&map).unwrap(), "Ash\n");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (words, cause) in [
        ("life identify glidr", "did you mean `glider`?"),
        ("life identify glider --generations 2^60", "is not from 1 to"),
        ("life census --soups 0", "at least 1 soup"),
        ("life census --soups 1e12", "too many soups"),
        ("life census --rule B3/S23:T20,20", "unbounded plane"),
        ("life census --symmetry C3", "C1"),
        ("life census --soups 1e9 --csv missing/a.csv", "cannot write missing/a.csv"),
        ("life census --json --csv", "only one of"),
        ("life soup a -1", "is negative"),
        ("aliens trials", "--aliens <LIST>|--destroy <SHARE>"),
        ("aliens trials --aliens 5 --destroy 5%", "cannot be used with"),
        ("aliens trials --aliens 500,4,000", "with spaces"),
        ("aliens trials --destroy 50", "50% or 0.5"),
        ("aliens trials --aliens 5 --trials 1e9", "too many trials"),
        ("aliens trials --aliens 5 --cities --csv", "only one of"),
        ("aliens trials --aliens 5", "standard input: line 2, column 7"),
        ("aliens trials examples/world.txt --destroy 50% --fight-at 1e6", "out of reach"),
    ] {
        let Output { code, stdout, stderr } = warren(words, "Ash\nBirch up=Ash\n");
        assert!(code == 2 && stdout.is_empty() && stderr.contains(cause), "{words}: {code} {stderr}");
    }
}

/// Runs a command, and calls `meanwhile` with the first of its notes that starts with `note`.
fn disturbed(command: Command, note: &str, meanwhile: impl FnOnce(&Running, &str)) -> Output {
    let mut running = Running::start(command);
    let mut notes = BufReader::new(running.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    meanwhile(&running, &notes.find(|line| line.starts_with(note)).unwrap());
    let mut stdout = String::new();
    running.0.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
    Output { code: running.0.wait().unwrap().code().unwrap(), stdout, stderr: notes.collect() }
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_result_of_the_first_plays() {
    let server = Server::start();
    let press_ctrl_c = |running: &Running, _: &str| {
        // Any moment gives a valid result. This one usually has some plays in it.
        std::thread::sleep(std::time::Duration::from_millis(500));
        crate::harness::press_ctrl_c(&running.0);
    };
    for (words, opening, part) in [
        ("life census --seed a --json --soups", "Seed ", "objects"),
        (format!("{TRIALS} --aliens 50 --json --trials").as_str(), "Rules ", "points"),
    ] {
        let endless = format!("{words} 1e7");
        for (command, note) in [(command(&endless), opening), (server.command(&endless), "Game ")] {
            let stopped = disturbed(command, note, press_ctrl_c);
            stopped.says(130, "Stopped: this is the result of the first ");
            let result: Value = serde_json::from_str(&stopped.stdout).unwrap();
            assert_eq!(result["cancelled"], true);
            let whole = match result["done"].as_u64().unwrap() {
                0 => json!([]),
                done => warren(&format!("{words} {done}"), "").json()[part].take(),
            };
            assert_eq!(result[part], whole);
        }
    }
    assert_eq!(server.run("games list").text().matches("finished, cancelled").count(), 2);
}

#[test]
fn another_command_can_cancel_a_study() {
    let server = Server::start();
    let cancel = |_: &Running, note: &str| {
        server.run(&format!("games cancel {}", note.split(' ').nth(1).unwrap())).says(0, "cancelled true");
    };
    disturbed(server.command("life census --soups 1e8"), "Game ", cancel).says(1, "Cancelled on the server");
    let three = server.run("three play 4").game_id();
    server.run(&format!("games cancel {three}")).says(2, "only an invasion or a study");
}

#[test]
fn a_study_is_shown_watched_verified_and_moved_like_any_game() {
    let (server, other) = (Server::start(), Server::start());
    for words in ["life census --seed a --soups 40", &format!("{TRIALS} --destroy 25% --trials 5")] {
        let played = server.run(words);
        let id = played.game_id();
        server.run(&format!("games show {id}")).says(0, &played.stdout);
        server.run(&format!("games watch {id}")).says(0, "END_GAME");
        server.run(&format!("verify {id} --all")).says(0, "is valid: links, hashes and rules agree");
        server.run(&format!("verify {id}")).says(0, "--all replays the whole study");
        let export = server.run(&format!("export {id}")).text();
        warren("verify - --all", &*export).says(0, "is valid: links, hashes and rules agree");
        assert_eq!(warren("verify - --json", &*export).json()["sampled"], true);
        output(other.command("import -"), export).says(0, "was added");
        let [here, there] = [&server, &other].map(|server| server.run(&format!("games show {id} --json")).json());
        assert_eq!(here["result"], there["result"]);
    }
}

//! `warren aliens`, without a server.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{self, Output, ROOT, output};

fn command(words: &str) -> std::process::Command {
    harness::command(&format!("aliens {words}"))
}

fn aliens(words: &str, stdin: &str) -> Output {
    output(command(words), stdin)
}

fn result(words: &str, stdin: &str) -> Value {
    aliens(&format!("{words} --json"), stdin).json()
}

fn example(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/examples/{name}")).unwrap()
}

#[test]
fn a_pipe_gets_the_fights_and_then_the_map() {
    let output = aliens("run --aliens 2 --seed 1", "Ash east=Birch\nBirch west=Ash\n");
    assert_eq!(output.stdout, "Birch has been destroyed by alien 1 and alien 2!\nAsh\n");
    assert_eq!(
        output.stderr,
        "Rules 1, seed 1: 2 aliens on 2 cities, fighting at 2.\n\
         Rules 1, seed 1: 1 round, 1 move, 1 city destroyed (50.0%), 0 aliens trapped (0%), 0 alive (0%).\n"
    );
}

#[test]
fn json_is_the_result_with_the_fights_and_the_map() {
    let expected = json!({"seed": "5", "rules": 1, "cities": 1, "roads": 0, "aliens": 3, "rounds": 0, "moves": 0,
        "destroyed": 1, "trapped": 1, "survivors": 0,
        "fights": [{"round": 0, "city": "Ash", "aliens": [1, 2]}], "map": ""});
    assert_eq!(result("run - --aliens 3 --seed 5", "Ash\n"), expected);
}

#[test]
fn quiet_prints_only_the_final_counts() {
    let output = aliens("run --aliens 3 --seed 5 --quiet", "Ash\n");
    let line = "Rules 1, seed 5: 0 rounds, 0 moves, 1 city destroyed (100%), 1 alien trapped (33.3%), 0 alive (0%).\n";
    assert_eq!((&*output.stdout, &*output.stderr), (line, ""));
    let mut whole = result("run examples/world.txt --aliens 30 --seed 1", "");
    whole.as_object_mut().unwrap().retain(|name, _| name != "fights" && name != "map");
    assert_eq!(result("run examples/world.txt --aliens 30 --seed 1 -q", ""), whole);
}

#[test]
fn aliens_can_be_a_percentage_of_the_cities() {
    for (words, count) in [("--aliens 10%", 14), ("alien=250%", 360), ("--aliens 0.01%", 1), ("--aliens 1,200", 1200)] {
        assert_eq!(result(&format!("run examples/world.txt {words}"), "")["aliens"], count, "{words}");
    }
}

#[test]
fn alien_equals_means_rules_2_unless_told_otherwise() {
    let piped = result("run alien=40 --seed 1", &example("partial.txt"));
    assert_eq!(piped, result("run examples/partial.txt --aliens 40 --rules 2 --fight-at 3 --seed 1", ""));
    assert_eq!(piped, result("run alien=40 examples/partial.txt --seed 1", ""));
    assert_eq!(result("run examples/world.txt alien=40 --rules 1", "")["rules"], 1);
}

#[test]
fn a_seed_that_was_picked_repeats_the_run() {
    for words in ["run examples/world.txt --aliens 30", "generate 5"] {
        let first = aliens(words, "");
        let seed: String =
            first.stderr.split_once("eed ").unwrap().1.chars().take_while(char::is_ascii_digit).collect();
        assert_eq!(aliens(&format!("{words} --seed {seed}"), "").stdout, first.stdout);
        assert_ne!(aliens(words, "").stdout, first.stdout);
    }
}

#[test]
fn moves_shows_every_turn_and_changes_nothing_else() {
    for rules in [1, 2] {
        let words = format!("run examples/partial.txt --aliens 30 --seed 2 --max-moves 20 --rules {rules}");
        let printed = aliens(&format!("{words} --moves"), "").stdout;
        let (turns, rest): (Vec<_>, Vec<_>) = printed.lines().partition(|line| line.starts_with("Round "));
        assert!(aliens(&words, "").stdout.lines().eq(rest));

        let result = result(&format!("{words} --moves"), "");
        let count = |verb| turns.iter().filter(|line| line.contains(verb)).count();
        assert_eq!(json!([count(" moves "), count(" trapped ")]), json!([result["moves"], result["trapped"]]));
        assert_eq!(result["movements"].as_array().unwrap().len(), turns.len());
    }
}

#[test]
fn colour_can_be_forced_into_a_pipe() {
    let mut forced = command("run --aliens 2");
    forced.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert!(output(forced, "Ash\n").stdout.contains("\x1b[31mAsh has been destroyed"));
}

#[test]
fn out_can_replace_the_map_that_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.txt");
    fs::write(&path, example("world.txt")).unwrap();
    let mut run = command("run --aliens 50 --seed 1");
    run.arg(&path).arg("--out").arg(&path);
    assert_eq!(output(run, "").code, 0);

    let written = fs::read_to_string(path).unwrap();
    let expected = result("run examples/world.txt --aliens 50 --seed 1", "");
    assert_eq!(written, expected["map"]);
    assert_eq!(result("run --aliens 1", &written)["cities"], 144 - expected["destroyed"].as_u64().unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_is_quiet_and_does_not_cost_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("left.txt");
    let words = "run examples/world.txt alien=50 --seed 1";
    let mut run = command(words);
    run.args(["--moves", "--out"]).arg(&path).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = run.spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_eq!(String::from_utf8(output.stderr).unwrap().lines().count(), 1, "only the opening line");
    assert_eq!(fs::read_to_string(path).unwrap(), result(words, "")["map"]);
}

#[test]
fn an_oddity_is_one_warning() {
    let stderr = aliens("run examples/partial.txt --aliens 5", "").stderr;
    assert_eq!(stderr.lines().filter(|line| line.starts_with("warning: ") && line.contains("one-way")).count(), 1);
    assert!(!aliens("run examples/partial.txt alien=5", "").stderr.contains("warning"));
}

#[test]
fn bad_input_is_named_and_exits_with_2() {
    let cases = [
        ("run --aliens 2", "standard input: line 2, column 7: unknown direction `up`"),
        ("run", "say how many aliens land"),
        ("run alien=many", "must be a whole number"),
        ("run --aliens -3", "must be a whole number"),
        ("run alien=0%", "above 0"),
        ("run alien=2 --quiet --moves", "cannot be used with"),
        ("run alien=0", "at least 1 alien"),
        ("run alien=99999999999999", "too many aliens"),
        ("run alien=2 --aliens 2", "given twice"),
        ("run examples/world.txt 100", "as --aliens N or alien=N"),
        ("run alien=2 --rules 3", "must be 1 or 2"),
        ("run alien=2 --fight-at 1", "at least 2 aliens"),
        ("run alien=2 missing.txt", "cannot read missing.txt"),
        ("run alien=2 --out missing/left.txt", "cannot write missing/left.txt"),
        ("run alien=2 --out examples", "cannot write examples"),
        ("generate 0", "at least 1"),
        ("generate 10001", "the limit is 10000"),
        ("generate 3 --missing 20", "from 0 to 1"),
    ];
    for (words, cause) in cases {
        let Output { code, stdout, stderr } = aliens(words, "Ash\nBirch up=Ash\n");
        assert!(code == 2 && stdout.is_empty() && stderr.contains(cause), "{words}: {code} {stderr}");
    }
}

#[test]
fn the_examples_are_what_the_generator_makes() {
    assert_eq!(aliens("generate 12 --seed 1", "").stdout, example("world.txt"));
    assert_eq!(aliens("generate 8 --seed 2 --partial --missing 0.15", "").stdout, example("partial.txt"));
}

#[test]
fn a_zero_byte_at_the_start_of_a_map_is_refused_with_its_line() {
    harness::warren("aliens run --aliens 2", "A\0 north=B\nB south=A\n").says(2, "line 1");
}

#[test]
fn an_invasions_own_output_can_be_invaded_and_stray_text_gets_a_warning() {
    let first = aliens("run --aliens 2 --seed 1", "```\nAsh east=Birch // old bridge\nBirch west=Ash\n```\n").text();
    assert!(first.contains("destroyed by"));
    assert_eq!(result("run --aliens 1", &first)["map"], "Ash\n");
    aliens("run --aliens 1", "My map:\nAsh east=Birch\n").says(0, "1 name looks like stray text");
}

#[test]
fn one_trial_has_no_standard_deviation() {
    let trials = |flags| aliens(&format!("trials - --aliens 1 --trials 1{flags}"), "Ash\n");
    assert_eq!(trials(" --json").json()["points"][0]["destroyed"]["sd"], Value::Null);
    trials(" --csv").says(0, "\n1,1,0,,0,");
    trials("").says(0, "0.0   -  ");
}

//! `warren life`, without a server.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::harness;

fn life(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::from_std(harness::command(&format!("life {arguments}")));
    command.current_dir(folder).timeout(harness::COMMAND_TIMEOUT);
    command
}

fn examples() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"))
}

#[track_caller]
fn text(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

#[track_caller]
fn result(command: &mut Command) -> Value {
    serde_json::from_str(&text(command.arg("--json"))).unwrap()
}

#[track_caller]
fn refusal(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(2).stdout("").get_output().stderr.clone()).unwrap()
}

#[test]
fn a_run_prints_the_whole_result_as_json() {
    let expected = json!({
        "generation": "4", "population": "5", "rule": "B3/S23",
        "bounds": {"x": "1", "y": "1", "width": "3", "height": "3"},
        "ending": {"kind": "spaceship", "period": "4", "dx": "1", "dy": "1"},
        "stats": {
            "generations": "4", "initialPopulation": "5", "finalPopulation": "5", "peakPopulation": "5",
            "births": "8", "deaths": "8", "averageBirths": "2", "averageDeaths": "2", "averagePopulation": "5",
            "survivalRate": "0.6", "lastBirths": "2", "lastDeaths": "2",
        },
    });
    assert_eq!(result(&mut life(examples(), "run glider.rle")), expected);
    let outcome: warren_life::Outcome = serde_json::from_value(expected.clone()).unwrap();
    assert_eq!(serde_json::to_value(outcome).unwrap(), expected);
}

#[test]
fn a_run_prints_a_table() {
    let expected = "\
Extinction at generation 130: nothing is alive.

Rule                B3/S23
Generation          130
Generations run     130
Initial population  7
Final population    0
Peak population     40
Average population  19.18
Births              1,127 (8.67 a generation)
Deaths              1,134 (8.72 a generation)
Survival rate       54.64%
";
    assert_eq!(text(&mut life(examples(), "run diehard.cells")), expected);
}

#[test]
fn the_examples_do_what_their_comments_say() {
    for (arguments, field, expected) in [
        ("run r-pentomino.rle", "/ending/since", "1103"),
        ("run glider-on-torus.rle", "/ending/period", "240"),
        ("run glider-on-torus.rle --unbounded", "/ending/kind", "spaceship"),
        ("run glider.rle --endless --generations 1,000", "/generation", "1000"),
        ("run game-state.json", "/generation", "16"),
        ("jump gosper-gun.rle 3e12", "/population", "500000000036"),
        ("jump glider.rle 2^70", "/bounds/x", "295147905179352825856"),
    ] {
        assert_eq!(result(&mut life(examples(), arguments)).pointer(field).unwrap(), expected, "{arguments}");
    }
}

#[test]
fn a_pattern_comes_from_a_name_a_code_or_a_pipe_but_a_file_is_first() {
    let folder = tempfile::tempdir().unwrap();
    let population =
        |arguments, input: &str| result(life(folder.path(), arguments).write_stdin(input))["population"].take();
    assert_eq!(population("jump acorn 0", ""), "7");
    assert_eq!(population("jump xq4_153 0", ""), "5");
    assert_eq!(population("jump - 0", "3o!"), "3");
    assert_eq!(population("run", "2o$2o!"), "4");
    fs::write(folder.path().join("acorn"), "o!").unwrap();
    assert_eq!(population("jump acorn 0", ""), "1");
}

#[test]
fn a_random_run_reports_the_seed_that_repeats_it() {
    let first = result(&mut life(examples(), "run --generations 20"));
    assert_eq!(first["rule"], "B3/S23:P160,90");
    let again = format!("run --random 160x90 --generations 20 --seed {}", first["seed"].as_str().unwrap());
    assert_eq!(result(&mut life(examples(), &again)), first);
}

#[test]
fn a_random_board_fills_a_tube_from_edge_to_edge() {
    let full = result(&mut life(examples(), "run --density 1 --rule B3/S23:T0,20 --generations 1"));
    assert_eq!(full["stats"]["initialPopulation"], (160 * 20).to_string());
}

#[test]
fn a_saved_board_goes_on_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let direct = result(&mut life(folder.path(), "jump acorn 500"));
    for (file, flags) in [("a.rle", ""), ("a.mc.gz", ""), ("a.dat", " --format macrocell")] {
        text(&mut life(folder.path(), &format!("run acorn --generations 200 --out {file}{flags}")));
        assert_eq!(result(&mut life(folder.path(), &format!("jump {file} 300"))), direct, "{file}");
    }
    for (file, magic) in [("a.png", &b"\x89PNG"[..]), ("a.gif", b"GIF89a"), ("a.rle.gz", b"\x1f\x8b")] {
        text(&mut life(folder.path(), &format!("jump acorn 20 --out {file}")));
        assert!(fs::read(folder.path().join(file)).unwrap().starts_with(magic), "{file}");
    }
    assert_eq!(
        text(&mut life(folder.path(), "jump blinker 1 --format plaintext")),
        "!Name: Blinker\n!Rule: B3/S23\nO\nO\nO\n"
    );
}

#[test]
fn a_board_too_large_for_its_format_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.cells"), "precious").unwrap();
    let refused = life(folder.path(), "jump gosper-gun 3e12 --out a.cells").assert().code(2);
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains(".mc"));
    assert!(String::from_utf8_lossy(&refused.get_output().stdout).contains("500,000,000,036"));
    assert_eq!(fs::read_to_string(folder.path().join("a.cells")).unwrap(), "precious");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// The gun never ends, so those cases also show that the refusal comes before the work.
#[test]
fn bad_input_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("run acron", "neither a file nor a built-in pattern; did you mean `acorn`?"),
        ("run xyzzy", "neither a file nor a built-in pattern; `warren life patterns` lists those"),
        ("run -", "standard input: line 2, column 3: expected a count"),
        ("run gosper-gun --rule JvN29", "von Neumann's own automata"),
        ("run gosper-gun --out missing/a.rle", "cannot write missing/a.rle"),
        ("run gosper-gun --out a.jpg", "cannot tell the format"),
        ("run gosper-gun --out - --json", "cannot both"),
        ("run gosper-gun --seed 1", "cannot be used with"),
        ("run --random 10x10 --density 30", "from 0 to 1"),
        ("run --random 9000x9000 --memory 1M", "memory limit of 1 MiB"),
        ("jump glider -1", "is negative"),
        ("jump glider 1,5", "is not a whole number"),
        ("jump glider 2^128", "is too large"),
    ] {
        let message = refusal(life(examples(), arguments).write_stdin("x = 3, y = 1\n2o?!"));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn more_memory_is_suggested_only_if_it_would_help() {
    assert!(refusal(&mut life(examples(), "run --random 9000x9000 --memory 1M")).contains("--memory raises"));
    let past_the_edge = "[M2]\n200 0 0 0 0\n";
    let message = refusal(life(examples(), "run -").write_stdin(past_the_edge));
    assert!(message.contains("2^125") && !message.contains("--memory"), "{message}");
}

#[test]
fn watching_through_a_pipe_prints_each_frame_plainly() {
    let shown = text(&mut life(examples(), "run blinker --watch --interval-ms 1"));
    assert_eq!(shown.matches(", population 3, ").count(), 3, "{shown}");
    assert!(shown.contains('█') && shown.contains("Oscillator at generation 2") && !shown.contains('\x1b'), "{shown}");
    let watched = result(&mut life(examples(), "run blinker --watch --interval-ms 1"));
    assert_eq!(watched, result(&mut life(examples(), "run blinker")));
}

/// Presses Ctrl-C once the command has printed something, which shows that its handler is in place.
#[cfg(unix)]
fn interrupted(
    arguments: &str,
    first_output: fn(&mut std::process::Child) -> &mut dyn std::io::Read,
) -> std::process::Output {
    use std::process::Stdio;

    let mut command = harness::command(&format!("life {arguments}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    first_output(&mut child).read_exact(&mut [0]).unwrap();
    harness::press_ctrl_c(&child);
    child.wait_with_output().unwrap()
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_the_board_is_written_is_no_failure() {
    // Some 150 MB, so that the writing is still under way.
    let output = interrupted("jump gosper-gun 50000 --format plaintext", |child| child.stdout.as_mut().unwrap());
    assert_eq!(output.status.code(), Some(130), "{}", String::from_utf8_lossy(&output.stderr));
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_statistics_so_far() {
    let output =
        interrupted("run gosper-gun --watch --interval-ms 60000 --json", |child| child.stderr.as_mut().unwrap());
    let outcome: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!((&outcome["stats"]["finalPopulation"], &outcome["ending"]), (&json!("36"), &Value::Null));
}

#[test]
fn the_built_in_patterns_are_listed() {
    assert!(text(&mut life(examples(), "patterns")).lines().any(|line| line.starts_with("acorn ")));
    assert_eq!(result(&mut life(examples(), "patterns"))[0]["kind"], "still-life");
}

#[test]
fn a_generous_limit_does_not_hide_the_lifespan() {
    let report = harness::warren("life run r-pentomino --generations 2,000", "").text();
    assert!(report.contains("Reached the limit") && report.ends_with("  1,103 generations\n"), "{report}");
    assert!(!harness::warren("life run r-pentomino --generations 1,000", "").text().contains("Lifespan"));
}

#[test]
fn a_folder_is_converted_with_its_notes_and_rules_and_a_bad_file_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir_all(folder.join("in/deeper")).unwrap();
    let still = "@RULE Still\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
    for (path, content) in [
        ("in/bad.rle", "x = 1, y = 1, rule = Absent\no!"),
        ("in/blinker.cells", "!Name: Blinker\n!It turns.\nOOO\n"),
        ("in/blinker.lif", "#Life 1.06\n0 0\n"),
        ("in/deeper/Still.rule", still),
        ("in/deeper/two.rle", "x = 2, y = 1, rule = Still\nAB!"),
    ] {
        fs::write(folder.join(path), content).unwrap();
    }
    let run =
        life(folder, "convert in --format rle --out-dir out").assert().code(2).stdout("Converted 2 of 4 files.\n");
    let errors = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(
        errors.contains("needs the file Absent.rule") && errors.contains("blinker.lif\" would replace"),
        "{errors}"
    );
    assert!(fs::read_to_string(folder.join("out/blinker.rle")).unwrap().contains("#N Blinker\n#C It turns.\n"));

    // The new file has its rule in it, and the old one finds it in a folder.
    fs::copy(folder.join("in/deeper/two.rle"), folder.join("two.rle")).unwrap();
    assert!(refusal(&mut life(folder, "jump two.rle 1")).contains("needs the file Still.rule"));
    for source in ["out/deeper/two.rle", "two.rle --rules-dir in/deeper", "two.rle --rule in/deeper/Still.rule:T9,9"] {
        assert!(text(&mut life(folder, &format!("jump {source} 1 --format rle"))).contains("\nAB!\n"));
    }
    life(folder, "convert in/blinker.cells --format plaintext --out-dir in").assert().code(2);
    assert_eq!(fs::read_to_string(folder.join("in/blinker.cells")).unwrap(), "!Name: Blinker\n!It turns.\nOOO\n");
}

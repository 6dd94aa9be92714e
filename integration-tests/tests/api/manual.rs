//! The requests and commands in the manual, run by a shell as a reader would run them.

use std::process::Command;

use serde_json::{Value, json};
use warren_integration_tests::{Warren, binary, repository, succeeded};

use crate::column;

/// What each line of the page that starts with `program` prints.
fn run_examples(page: &str, program: &str, warren: &Warren) -> Vec<String> {
    let text = std::fs::read_to_string(repository(page)).unwrap();
    let run = |line: &str| {
        let script = format!(
            r#"curl() {{ command curl --fail-with-body --silent --show-error --noproxy '*' "$@"; }}
            warren() {{ "$0" "$@"; }}
            {}"#,
            line.replace("localhost:8080", &warren.api.url)
        );
        let mut shell = Command::new("bash");
        shell.current_dir(repository("")).env_remove("WARREN_SERVER").args(["-c", &script]);
        succeeded(shell.arg(binary("warren").get_program()).output().unwrap()).0
    };
    text.lines().filter(|line| line.starts_with(&format!("{program} "))).map(run).collect()
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_readmes_examples_do_what_it_says() {
    let warren = Warren::single(&[]).await;
    let answers: Vec<Value> =
        run_examples("README.md", "curl", &warren).iter().map(|text| text.parse().unwrap()).collect();
    let [three, life, aliens, opening] = &answers[..] else { panic!("the README's requests have changed") };
    assert_eq!(column(three.as_array().unwrap(), "moveValue"), json!([56, 19, 6, 2, 1]));
    assert_eq!(life["result"]["ending"]["since"], "1103", "{life}");
    assert_eq!((&aliens["settings"]["aliens"], &aliens["result"]["cities"]), (&json!(40), &json!(144)), "{aliens}");
    assert_eq!(warren.api.at_rest(opening).await["status"], "finished");

    let printed = run_examples("README.md", "warren", &warren);
    assert!(printed.len() == 7 && printed.iter().all(|text| !text.is_empty()), "{printed:?}");
    assert_eq!(run_examples("docs/api.md", "curl", &warren).len(), 8);
}

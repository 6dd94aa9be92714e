//! Prometheus's settings and alert rules, as its container would write them, checked by `promtool`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use warren_integration_tests::{provided, repository, succeeded};

#[test]
#[ignore = "needs Prometheus and Compose: run ./scripts/test"]
fn the_prometheus_in_compose_has_valid_settings_and_alerts_that_fire_when_they_should() {
    let mut compose = Command::new(provided("WARREN_TEST_COMPOSE"));
    compose.current_dir(repository("")).args(["--profile", "observability", "config", "--format", "json"]);
    let project: Value = succeeded(compose.output().unwrap()).0.parse().unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (variable, file) in [("SETTINGS", "prometheus.yml"), ("ALERTS", "alerts.yml")] {
        let text = project["services"]["prometheus"]["environment"][variable].as_str().unwrap();
        std::fs::write(folder.path().join(file), text.replace("$$", "$")).unwrap();
    }
    std::fs::write(folder.path().join("cases.yml"), include_str!("alert_cases.yml")).unwrap();

    let promtool = Path::new(&provided("WARREN_TEST_PROMETHEUS")).with_file_name("promtool");
    for arguments in [["check", "config", "prometheus.yml"], ["test", "rules", "cases.yml"]] {
        succeeded(Command::new(&promtool).current_dir(&folder).args(arguments).output().unwrap());
    }
}

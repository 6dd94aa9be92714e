//! The database of the cluster's compose file, by itself. `scripts/cluster` tests the rest of that file.

use warren_integration_tests::Project;

use crate::AWKWARD_PASSWORD;

fn can_log_in(project: &Project, password: &str) -> bool {
    // By its name, since the official image trusts whoever comes through loopback.
    let mut psql = project.command("exec -T --env");
    psql.arg(format!("PGPASSWORD={password}"));
    psql.args(["postgres", "psql", "--host", "postgres", "--username", "warren", "--command", "SELECT 1"]);
    psql.output().unwrap().status.success()
}

#[test]
#[ignore = "needs Docker: run ./scripts/test"]
fn in_compose_the_databases_password_can_be_any_text_and_can_change() {
    let mut project = Project::new("docker-compose.cluster.yml");
    let mut old_password = "warren";
    for password in ["k3/X#y?+Z,q%41 w==", AWKWARD_PASSWORD] {
        project.set("WARREN_POSTGRES_PASSWORD", password);
        project.run("up --detach --wait postgres");
        assert!(can_log_in(&project, password));
        assert!(!can_log_in(&project, old_password));
        old_password = password;
        // The next start then has a crash to recover from too.
        project.run("kill postgres");
    }
}

//! nginx and chromedriver, for one test. They keep their files in the folder of its Warren.

use std::process::Command;

use reqwest::Method;

use crate::{Api, Process, Reply, Warren, eventually, free_port, provided};

/// Without `user`, nginx as root would look for the group `nobody`, which Debian lacks.
const NGINX_CONFIGURATION: &str = "
    daemon off;
    master_process off;
    user root;
    pid nginx.pid;
    events {}
    http {
        access_log off;
        client_body_temp_path body;
        proxy_temp_path proxy;
        fastcgi_temp_path fastcgi;
        scgi_temp_path scgi;
        uwsgi_temp_path uwsgi;
        SERVER_BLOCK
    }";

/// Returns once nginx listens on `port`, which `server_block` must name.
pub async fn start_nginx(warren: &Warren, port: u16, server_block: &str) -> Process {
    std::fs::write(warren.file("nginx.conf"), NGINX_CONFIGURATION.replace("SERVER_BLOCK", server_block)).unwrap();
    let mut command = Command::new(provided("WARREN_TEST_NGINX"));
    command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(warren.file(""));
    let process = Process::spawn(&mut command, &warren.file("nginx.log"));
    eventually("nginx", async || std::net::TcpStream::connect(("127.0.0.1", port)).ok()).await;
    process
}

/// Gives the driver's HTTP API, once it answers, and its process.
pub async fn start_chromedriver(warren: &Warren) -> (Api, Process) {
    let port = free_port();
    let mut command = Command::new(provided("WARREN_TEST_CHROMEDRIVER"));
    command.arg(format!("--port={port}")).env("TMPDIR", warren.file(""));
    let process = Process::spawn(&mut command, &warren.file("chromedriver.log"));
    let driver = Api::new(port, None);
    eventually("chromedriver", async || Reply::try_to(driver.request(Method::GET, "/status")).await.ok()).await;
    (driver, process)
}

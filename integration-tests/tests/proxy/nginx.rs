//! An nginx of a test's own, in front of a Warren of its own.

use std::process::Command;

use reqwest::{Certificate, Client, Method, RequestBuilder, redirect};
use warren_integration_tests::{PATIENCE, Process, Reply, Warren, free_port, repository, start_nginx, succeeded};

const NEW_CERTIFICATE: &str = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=warren -keyout key.pem \
    -out certificate.pem -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";

pub struct Nginx {
    /// Without the sub-path.
    pub origin: String,
    http: Client,
    _process: Process,
    /// Last, since nginx's files are in its folder.
    pub warren: Warren,
}

/// The manual's example, with only its port, its certificate's folder and the gateway's address changed.
fn example(port: u16, warren: &Warren) -> String {
    let manual = std::fs::read_to_string(repository("docs/operations.md")).unwrap();
    let (_, rest) = manual.split_once("```nginx\n").unwrap();
    let mut example = rest.split_once("```").unwrap().0.to_owned();
    for (written, ours) in [
        ("listen 443", format!("listen 127.0.0.1:{port}")),
        ("/etc/nginx/tls/", warren.file("").display().to_string()),
        ("http://127.0.0.1:8080", warren.api.url.clone()),
    ] {
        assert!(example.contains(written), "the example no longer has `{written}`");
        example = example.replace(written, &ours);
    }
    example
}

impl Nginx {
    pub async fn start(settings: &[(&str, &str)]) -> Self {
        let warren = Warren::single(settings).await;
        let folder = warren.file("");
        succeeded(Command::new("openssl").args(NEW_CERTIFICATE.split(' ')).current_dir(&folder).output().unwrap());
        let port = free_port();
        let process = start_nginx(&warren, port, &example(port, &warren)).await;

        let certificate = Certificate::from_pem(&std::fs::read(warren.file("certificate.pem")).unwrap()).unwrap();
        let http = Client::builder().no_proxy().tls_certs_only([certificate]).redirect(redirect::Policy::none());
        let http = http.timeout(PATIENCE).build().unwrap();
        Self { origin: format!("https://127.0.0.1:{port}"), http, _process: process, warren }
    }

    /// `path` is from nginx's root.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.origin))
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }
}

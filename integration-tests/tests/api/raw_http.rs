//! A client that can stop in the middle of a request, which no HTTP library will do.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use warren_integration_tests::{Api, PATIENCE};

pub struct Connection(TcpStream);

impl Connection {
    pub async fn open(api: &Api) -> Self {
        Self(TcpStream::connect(api.url.trim_start_matches("http://")).await.unwrap())
    }

    /// Sends the head of a request, and none of its body.
    pub async fn begin(api: &Api, method: &str, path: &str, body_bytes: usize) -> Self {
        let mut connection = Self::open(api).await;
        let head = format!("{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {body_bytes}\r\n\r\n");
        connection.send(head.as_bytes()).await;
        connection
    }

    pub async fn send(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).await.unwrap();
    }

    /// All that the gateway sends until it closes the connection.
    pub async fn read_until_closed(mut self) -> String {
        let mut received = Vec::new();
        let reading = tokio::time::timeout(PATIENCE, self.0.read_to_end(&mut received));
        // A reset closes the connection too.
        reading.await.expect("the connection is still open").ok();
        String::from_utf8_lossy(&received).into_owned()
    }
}

//! The network between the services and a server.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

/// Shared by the connections that were opened between two faults.
#[derive(Clone, Default)]
struct Era {
    cut: CancellationToken,
    silenced: CancellationToken,
}

pub struct Proxy {
    pub port: u16,
    era: Arc<Mutex<Era>>,
}

impl Proxy {
    pub async fn to(server_port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let proxy = Self { port: listener.local_addr().unwrap().port(), era: Arc::default() };
        let era = proxy.era.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(carry(client, server_port, era.lock().clone()));
            }
        });
        proxy
    }

    /// Closes every connection.
    pub fn cut(&self) {
        std::mem::take(&mut *self.era.lock()).cut.cancel();
    }

    /// Connections, old and new, stay open and carry nothing, for good.
    pub fn black_hole(&self) {
        self.era.lock().silenced.cancel();
    }

    /// New connections work again.
    pub fn heal(&self) {
        *self.era.lock() = Era::default();
    }
}

async fn carry(mut client: TcpStream, server_port: u16, era: Era) -> std::io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", server_port)).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    tokio::select! {
        biased;
        () = era.silenced.cancelled() => std::future::pending().await,
        () = era.cut.cancelled() => Ok(()),
        carried = tokio::io::copy_bidirectional(&mut client, &mut server) => carried.map(drop),
    }
}

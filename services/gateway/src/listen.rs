//! The gateway's addresses.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::bail;
use tokio::net::TcpListener;
use tracing::{info, warn};

use crate::args::GatewayArgs;

const DEFAULT_PORT: &str = "8080";
/// Where the original Game of Three had its players. They are used if they are free.
const PLAYER_PORTS: [u16; 2] = [10001, 10002];

pub struct Listeners(Vec<(TcpListener, SocketAddr)>);

impl Listeners {
    pub async fn bind(args: &GatewayArgs) -> anyhow::Result<Self> {
        let wanted: Vec<&str> =
            args.listen.iter().map(|address| address.trim()).filter(|address| !address.is_empty()).collect();
        let mut listeners = Vec::new();
        for address in if wanted.is_empty() { &[DEFAULT_PORT] } else { &wanted[..] } {
            listeners.push(bind(address).await?);
        }
        if wanted.is_empty() {
            for port in PLAYER_PORTS {
                if let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                    listeners.push(listener);
                }
            }
        }
        let mut bound = Vec::new();
        for listener in listeners {
            let address = listener.local_addr()?;
            info!(%address, "listening");
            if !address.ip().is_loopback() && args.access.is_open() {
                warn!("anyone who can reach {address} can play, read and delete games: set WARREN_TOKEN");
            }
            bound.push((listener, address));
        }
        Ok(Self(bound))
    }

    pub fn first_url(&self) -> String {
        match self.0[0].1 {
            address if address.ip().is_unspecified() => format!("http://localhost:{}", address.port()),
            address => format!("http://{address}"),
        }
    }

    pub(crate) fn into_iter(self) -> impl Iterator<Item = TcpListener> {
        self.0.into_iter().map(|(listener, _)| listener)
    }
}

/// A port alone is on loopback.
async fn bind(address: &str) -> anyhow::Result<TcpListener> {
    let address = address.parse::<u16>().map_or(address.into(), |port| format!("127.0.0.1:{port}"));
    match TcpListener::bind(&address).await {
        Ok(listener) => Ok(listener),
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!(
                "{address} is taken: stop the program that has it, or choose another port with --listen or WARREN_LISTEN"
            )
        }
        Err(error) => {
            bail!("cannot listen on `{address}` (--listen or WARREN_LISTEN takes PORT or HOST:PORT): {error}")
        }
    }
}

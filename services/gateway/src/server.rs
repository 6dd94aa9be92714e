//! Accepts connections, limits how many are open, and closes those whose client has gone silent.
//!
//! Beyond the limit there are a few spare connections, each for one quick request. They serve a stop or a health check
//! and answer anything else with 429, so that a crowd can neither block a stop nor be left waiting without an answer.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::middleware::{self, Next};
use axum::response::Response;
use futures::future::join_all;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{debug, warn};
use warren_events::Problem;

use crate::failure::Failure;
use crate::listen::Listeners;

/// For the whole head of a request. It runs between requests too, and so closes idle connections.
const HEAD_TIMEOUT: Duration = Duration::from_secs(20);
/// A connection is closed when its client has read nothing of what waits for it, or been unreachable, for this long.
const STALL_TIMEOUT: Duration = Duration::from_secs(60);
const SPARE_CONNECTIONS: usize = 128;
/// A spare connection lasts this long at most, and its request must begin sooner still.
const SPARE_LIFETIME: Duration = Duration::from_secs(10);
const SPARE_HEAD_TIMEOUT: Duration = Duration::from_secs(1);
/// What a connection may buffer in each direction. Room for the longest URL, which is 64 KiB, and its headers.
const BUFFER_BYTES: usize = 128 << 10;
/// Connections that the kernel holds until they are accepted. A client that finds no room there waits for seconds.
const BACKLOG: i32 = 4_096;
/// Accepting fails when the process is out of files, and trying again at once would not help.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Connections of one kind: ordinary or spare.
struct Pool {
    slots: Arc<Semaphore>,
    router: Router,
    http: http1::Builder,
    lifetime: Duration,
}

struct Server {
    ordinary: Pool,
    spare: Pool,
    connections: TaskTracker,
    stop: CancellationToken,
}

/// Returns once `stop` is cancelled and the requests in hand have been answered.
pub async fn serve(listeners: Listeners, router: Router, max_connections: u32, stop: CancellationToken) {
    let ordinary = Pool::new(connection_limit(max_connections), router.clone(), HEAD_TIMEOUT, Duration::MAX);
    let stops_only = router.layer(middleware::from_fn(refuse_all_but_stops));
    let mut spare = Pool::new(SPARE_CONNECTIONS, stops_only, SPARE_HEAD_TIMEOUT, SPARE_LIFETIME);
    spare.http.keep_alive(false);
    let server = Server { ordinary, spare, connections: TaskTracker::new(), stop };

    let accepting = join_all(listeners.into_iter().map(|listener| server.accept_for_ever(listener)));
    server.stop.run_until_cancelled(accepting).await;
    server.connections.close();
    server.connections.wait().await;
}

/// Raises the limit on open files, and leaves a quarter of them for the database, the broker and the spares.
fn connection_limit(wanted: u32) -> usize {
    let files_wanted = (2 * u64::from(wanted)).max(1_024);
    let Ok(files) = rlimit::increase_nofile_limit(files_wanted) else { return wanted as usize };
    let possible = files / 4 * 3;
    if possible < u64::from(wanted) {
        warn!("this process may open only {files} files, so the limit on connections is {possible}, not {wanted}");
    }
    possible.min(wanted.into()) as usize
}

async fn refuse_all_but_stops(request: Request, next: Next) -> Result<Response, Failure> {
    let last_segment = request.uri().path().rsplit('/').next();
    if matches!(last_segment, Some("stop" | "cancel" | "healthz")) {
        return Ok(next.run(request).await);
    }
    Err(Problem::overloaded("as many connections are open as the limit allows (WARREN_MAX_CONNECTIONS)").into())
}

impl Pool {
    fn new(size: usize, router: Router, head_timeout: Duration, lifetime: Duration) -> Self {
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(head_timeout).max_buf_size(BUFFER_BYTES);
        Self { slots: Arc::new(Semaphore::new(size)), router, http, lifetime }
    }

    async fn take_slot(&self) -> (&Self, OwnedSemaphorePermit) {
        (self, self.slots.clone().acquire_owned().await.expect("the semaphore is never closed"))
    }
}

impl Server {
    async fn accept_for_ever(&self, listener: TcpListener) {
        if let Err(error) = SockRef::from(&listener).listen(BACKLOG) {
            debug!("cannot lengthen the queue of new connections: {error}");
        }
        loop {
            match listener.accept().await {
                Ok((stream, _)) => self.start_connection(stream).await,
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            }
        }
    }

    async fn start_connection(&self, stream: TcpStream) {
        let (pool, slot) = tokio::select! {
            biased;
            ordinary = self.ordinary.take_slot() => ordinary,
            spare = self.spare.take_slot() => spare,
        };
        if let Err(error) = set_socket_options(&stream) {
            debug!("cannot set a connection's options: {error}");
        }
        let service = TowerToHyperService::new(pool.router.clone());
        let connection = pool.http.serve_connection(TokioIo::new(stream), service);
        let stop = self.stop.clone();
        self.connections.spawn(tokio::time::timeout(pool.lifetime, async move {
            let mut connection = pin!(connection);
            // An error here is the client's: it left, fell silent or spoke no HTTP.
            if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                connection.await.ok();
            }
            // Naming the slot here moves it into the task, which holds it for as long as the connection lasts.
            drop(slot);
        }));
    }
}

fn set_socket_options(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let socket = SockRef::from(stream);
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(STALL_TIMEOUT))?;
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(STALL_TIMEOUT))?;
    Ok(())
}

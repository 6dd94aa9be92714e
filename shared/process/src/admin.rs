//! `/healthz`, `/readyz` and `/metrics` of a separate service.

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use tokio::net::TcpListener;
use warren_messaging::{ServiceContext, metrics};

pub(crate) async fn serve(listener: TcpListener, context: ServiceContext) -> std::io::Result<()> {
    let ready = async move || match context.readiness_error() {
        None => (StatusCode::OK, "ready\n".into()),
        Some(error) => (StatusCode::SERVICE_UNAVAILABLE, format!("{error}\n")),
    };
    let routes = Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(async || metrics::as_text()));
    axum::serve(listener, routes).await
}

//! Joins the routes and what wraps them all. The router and the OpenAPI document come from the same registrations.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::{MatchedPath, Request};
use axum::http::{Method, Uri};
use axum::middleware::{self, Next};
use axum::response::Response;
use prometheus::HistogramVec;
use tokio::time::Instant;
use utoipa_swagger_ui::{Config, SwaggerUi};
use warren_messaging::metrics;

use crate::failure::Failure;
use crate::gateway::{Gateway, Routes};
use crate::routes::{aliens, classic, dead_letters, export, games, import, life, openapi, players, system, three};
use crate::{access, page};

static REQUEST_SECONDS: LazyLock<HistogramVec> = LazyLock::new(|| {
    metrics::seconds("warren_http_seconds", "Requests, and the time to their first byte", &["route", "status"])
});

pub fn router(gateway: Arc<Gateway>) -> anyhow::Result<Router> {
    let guarded =
        [life::routes(), aliens::routes(), three::routes(), players::routes(), games::routes(), classic::routes()]
            .into_iter()
            .chain([export::routes(), import::routes(), dead_letters::routes()])
            .fold(system::guarded_routes(), Routes::merge)
            .route_layer(middleware::from_fn_with_state(Arc::new(gateway.args.access.clone()), access::guard));
    let (router, description) =
        Routes::with_openapi(openapi::start()).merge(guarded).merge(system::open_routes()).split_for_parts();
    // The validator would send the document to another site.
    let viewer = SwaggerUi::new("/docs")
        .url("/openapi.json", openapi::finish(description))
        .config(Config::default().validator_url("none"));
    let mut router = router
        .merge(viewer)
        .fallback(page::file)
        .method_not_allowed_fallback(async |method: Method, uri: Uri| Failure::wrong_method(&method, &uri))
        .layer(middleware::from_fn(page::secure))
        .layer(middleware::from_fn(measure));
    if let Some(cors) = gateway.args.access.cors()? {
        router = router.layer(cors);
    }
    Ok(router.with_state(gateway))
}

async fn measure(request: Request, next: Next) -> Response {
    let began = Instant::now();
    let route = request.extensions().get::<MatchedPath>().cloned();
    let response = next.run(request).await;
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    REQUEST_SECONDS.with_label_values(&[route, response.status().as_str()]).observe(began.elapsed().as_secs_f64());
    response
}

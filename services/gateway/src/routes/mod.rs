//! Every route. The router and the OpenAPI document come from the same registrations.

mod aliens;
mod classic;
mod dead_letters;
mod export;
mod games;
mod import;
mod life;
mod players;
pub mod system;
mod three;

use std::sync::{Arc, LazyLock};
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use prometheus::HistogramVec;
use utoipa::OpenApi;
use utoipa::openapi::path::{Operation, PathItem};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};
use utoipa_swagger_ui::{Config, SwaggerUi};
use warren_events::{Problem, excerpt};
use warren_service::admin;

use crate::failure::{self, Failure};
use crate::gateway::Gateway;
use crate::{access, page};

type Routes = OpenApiRouter<Arc<Gateway>>;
type Shared = State<Arc<Gateway>>;

/// The games that this gateway has routes for.
const GAMES: [GameServices; 3] = [three::SERVICES, life::SERVICES, aliens::SERVICES];

struct GameServices {
    game: &'static str,
    services: &'static [&'static str],
    has_long_turns: bool,
}

const DEFAULT_PAGE: u32 = 1_000;

static REQUEST_SECONDS: LazyLock<HistogramVec> = LazyLock::new(|| {
    admin::seconds("warren_http_seconds", "Requests, and the time to their first byte", &["route", "status"])
});

#[derive(OpenApi)]
#[openapi(
    info(title = "Warren", description = "The Game of Life, the Game of Three and an alien invasion, as hash-chained events."),
    components(schemas(Failure)),
    security((), ("token" = [])),
    tags(
        (name = "life", description = "The Game of Life"),
        (name = "aliens", description = "The alien invasion"),
        (name = "three", description = "The Game of Three"),
        (name = "games", description = "Any game: summaries, events, verification"),
        (name = "classic", description = "One queue of Life states, and the default game that feeds it"),
        (name = "system", description = "Health and metrics"),
    )
)]
struct Description;

pub fn router(gateway: Arc<Gateway>) -> anyhow::Result<Router> {
    let guarded =
        [life::routes(), aliens::routes(), three::routes(), players::routes(), games::routes(), classic::routes()]
            .into_iter()
            .chain([export::routes(), import::routes(), dead_letters::routes()])
            .fold(system::guarded_routes(), Routes::merge)
            .route_layer(middleware::from_fn_with_state(gateway.clone(), access::guard));
    let (router, description) =
        Routes::with_openapi(Description::openapi()).merge(guarded).merge(system::open_routes()).split_for_parts();
    // The validator would send the document to another site.
    let viewer = SwaggerUi::new("/docs")
        .url("/openapi.json", finished(description))
        .config(Config::default().validator_url("none"));
    let mut router = router
        .merge(viewer)
        .fallback(page::file)
        .method_not_allowed_fallback(wrong_method)
        .layer(middleware::from_fn(page::secure))
        .layer(middleware::from_fn(measure));
    if let Some(cors) = gateway.args.access.cors()? {
        router = router.layer(cors);
    }
    Ok(router.with_state(gateway))
}

/// Adds what is the same for every route.
fn finished(mut description: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", token);
    let problem = ResponseBuilder::new()
        .description("A refusal, or a part of Warren that is down")
        .content(failure::MEDIA_TYPE, Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for operation in description.paths.paths.values_mut().flat_map(operations) {
        operation.responses.responses.insert("default".into(), problem.clone().into());
    }
    description
}

fn operations(item: &mut PathItem) -> impl Iterator<Item = &mut Operation> {
    [&mut item.get, &mut item.post, &mut item.patch, &mut item.delete].into_iter().flatten()
}

/// Registers a handler at its own path and at others, as the original programs had several names for one thing.
fn with_aliases(routes: Routes, handler: UtoipaMethodRouter<Arc<Gateway>>, aliases: &[&str]) -> Routes {
    let mut routes = routes.routes(handler.clone());
    for alias in aliases {
        let (schemas, mut paths, router) = handler.clone();
        let Some(mut item) = std::mem::take(&mut paths.paths).into_values().next() else { continue };
        for operation in operations(&mut item) {
            operation.operation_id = None;
            if !alias.contains('{') {
                operation.parameters = None;
            }
        }
        paths.paths.insert((*alias).into(), item);
        routes = routes.routes((schemas, paths, router));
    }
    routes
}

fn page_limit(limit: Option<u32>, default: u32, most: u32) -> Result<u32, Problem> {
    let limit = limit.unwrap_or(default);
    (1..=most)
        .contains(&limit)
        .then_some(limit)
        .ok_or_else(|| Problem::bad_input(format!("`limit` is from 1 to {most}")))
}

/// The `Link` header of a page that has one after it.
fn next_page(url: Option<String>) -> Option<[(HeaderName, String); 1]> {
    url.map(|url| [(header::LINK, format!("<{url}>; rel=\"next\""))])
}

async fn wrong_method(method: Method, uri: Uri) -> Failure {
    Failure::new(
        StatusCode::METHOD_NOT_ALLOWED,
        format!("{} does not take {method}; see /docs", excerpt(uri.path(), 100)),
    )
}

async fn measure(request: Request, next: Next) -> Response {
    let (began, route) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let response = next.run(request).await;
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    REQUEST_SECONDS.with_label_values(&[route, response.status().as_str()]).observe(began.elapsed().as_secs_f64());
    response
}

//! The parts of the OpenAPI document that belong to no single route.

use std::sync::Arc;

use utoipa::OpenApi;
use utoipa::openapi::path::{Operation, PathItem};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::UtoipaMethodRouter;

use crate::failure::{self, Failure};
use crate::gateway::{Gateway, Routes};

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

/// The document without any route.
pub fn start() -> utoipa::openapi::OpenApi {
    Description::openapi()
}

/// Adds what is the same for every route.
pub fn finish(mut description: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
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
pub fn with_aliases(routes: Routes, handler: UtoipaMethodRouter<Arc<Gateway>>, aliases: &[&str]) -> Routes {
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

//! Joins the routes and what wraps them all. The router and the OpenAPI document come from the same registrations.

use std::sync::Arc;

use axum::Router;
use axum::middleware;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::gateway::{Gateway, Routes};
use crate::routes::{
    aliens, asyncapi, classic, count, create, dead_letters, export, games, identify, import, life, openapi, players,
    studies, system, three,
};
use crate::{access, methods, page, proxy, request_log};

pub fn router(gateway: Arc<Gateway>) -> anyhow::Result<Router> {
    let groups = [
        create::routes(),
        life::routes(),
        aliens::routes(),
        three::routes(),
        players::routes(),
        games::routes(),
        classic::routes(),
        identify::routes(),
        studies::routes(),
        count::routes(),
        export::routes(),
        import::routes(),
        dead_letters::routes(),
    ];
    let guarded = groups
        .into_iter()
        .fold(system::guarded_routes(), Routes::merge)
        .route_layer(middleware::from_fn_with_state(Arc::new(gateway.args.access.clone()), access::guard));
    let (router, description) = Routes::with_openapi(openapi::start())
        .merge(guarded)
        .merge(system::open_routes())
        .merge(asyncapi::routes())
        .split_for_parts();
    // The viewer finds the document by a relative path, which holds behind a proxy too.
    // The validator would send the document to another site.
    let viewer = SwaggerUi::new("/docs")
        .external_url_unchecked("/openapi.json", openapi::finish(description))
        .config(Config::from("../openapi.json").validator_url("none"));
    let mut router = router
        .merge(viewer)
        .fallback(page::file)
        .method_not_allowed_fallback(methods::refuse)
        .layer(middleware::from_fn(proxy::prefix_links))
        .layer(middleware::map_response(proxy::unbuffer_streams))
        .layer(middleware::from_fn(page::secure))
        .layer(middleware::from_fn_with_state(request_log::limit(), request_log::record));
    if let Some(cors) = gateway.args.access.cors()? {
        router = router.layer(cors);
    }
    Ok(router.with_state(gateway))
}

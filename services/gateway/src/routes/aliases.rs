//! Several paths for one handler, as the original programs had several names for one thing.

use std::sync::Arc;

use utoipa::openapi::RefOr;
use utoipa::openapi::path::ParameterIn;
use utoipa_axum::router::UtoipaMethodRouter;

use crate::gateway::{Gateway, Routes};

/// Registers a GET or POST handler at its own path, and at each alias: a path, with its own `operationId`.
pub fn with_aliases(routes: Routes, handler: UtoipaMethodRouter<Arc<Gateway>>, aliases: &[(&str, &str)]) -> Routes {
    let mut routes = routes.routes(handler.clone());
    for &(path, operation_id) in aliases {
        let (schemas, mut paths, router) = handler.clone();
        let mut item = std::mem::take(&mut paths.paths).into_values().next().expect("a handler has a path");
        let operation = item.get.as_mut().or(item.post.as_mut()).expect("the handler is for GET or POST");
        operation.operation_id = Some(operation_id.into());
        // No alias has a parameter in its path.
        if let Some(parameters) = &mut operation.parameters {
            parameters.retain(|parameter| !matches!(parameter, RefOr::T(it) if it.parameter_in == ParameterIn::Path));
        }
        paths.paths.insert(path.into(), item);
        routes = routes.routes((schemas, paths, router));
    }
    routes
}

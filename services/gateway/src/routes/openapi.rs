//! The parts of the OpenAPI document that belong to no single route.

use serde_json::{Value, json};
use utoipa::OpenApi;
use warren_messaging::trace;

use super::schemas::{self, reference};
use super::{asyncapi, system};
use crate::failure::{self, Failure};
use crate::request_log::TRACE_ID_HEADER;

/// No route refers to this, but clients that were generated from release 0.1.0 have a class for it.
const RELEASED_SCHEMAS: [&str; 1] = ["Flaw"];

/// Each has a status, a name and a meaning.
const ERRORS: [(&str, &str, &str); 10] = [
    ("400", "BadInput", "Bad input, a misspelt setting included. Nothing has changed"),
    ("401", "NoToken", "This Warren has a token, and the request has none or a wrong one"),
    ("403", "Forbidden", "The request is from another site's page, or for a host name that is not allowed"),
    ("404", "NotFound", "There is no such thing"),
    (
        "409",
        "Conflict",
        "Not allowed in the game's present state, or an `Idempotency-Key` was used for another request",
    ),
    ("413", "PastLimit", "The request or its answer is past a limit"),
    ("415", "UnknownEncoding", "The body has a `Content-Encoding` other than gzip"),
    ("429", "Overloaded", "Warren is overloaded, or the classic queue is full. Try again after `Retry-After` seconds"),
    ("503", "Unavailable", "The part of Warren that `detail` names is down"),
    ("504", "OutOfTime", "Out of time. A `gameId`, if present, is of a game that goes on"),
];

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Warren",
        description = "The Game of Life, the Game of Three and an alien invasion, as hash-chained events. \
            Numbers that can pass 2^53 are decimal strings in answers. \
            In a request, a whole number may also be written as `5e3` or `5000.0`, or as a string such as \
            `\"5,000\"` or `\"2^40\"`. \
            The messages on RabbitMQ are described in `/asyncapi.json`.",
    ),
    // Relative to the document, so that it holds behind a proxy at any path.
    servers((url = ".", description = "This Warren")),
    components(schemas(Failure)),
    security((), ("token" = [])),
    tags(
        (name = "life", description = "The Game of Life"),
        (name = "aliens", description = "The alien invasion"),
        (name = "three", description = "The Game of Three"),
        (name = "studies", description = "Many plays with one result: the soup census and invasion trials"),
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

/// Adds what is the same for every route, and the schemas of every game.
pub fn finish(description: utoipa::openapi::OpenApi) -> Value {
    let mut document = json!(description);
    let unguarded = system::open_routes().merge(asyncapi::routes()).into_openapi().paths.paths;
    for (path, item) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            if unguarded.contains_key(path) {
                operation["security"] = json!([]);
                add_errors(operation, &["429", "503", "504"]);
            } else {
                add_tracing(operation);
                add_errors(operation, &possible_errors(path, method, operation));
            }
        }
    }

    let components = &mut document["components"];
    components["securitySchemes"]["token"] =
        json!({"type": "http", "scheme": "bearer", "description": "`WARREN_TOKEN`, if it is set"});
    components["parameters"]["traceparent"] = json!({
        "name": trace::HEADER,
        "in": "header",
        "description": "A W3C Trace Context. While tracing is on, the request's trace continues this one.",
        "schema": {"type": "string"},
    });
    components["headers"]["TraceId"] =
        json!({"description": "The id of the request's trace, while tracing is on", "schema": {"type": "string"}});
    for (_, name, meaning) in ERRORS {
        components["responses"][name] = problem(meaning);
    }
    components["responses"]["OtherError"] = problem("Any other refusal, or a mistake of Warren's own");
    for name in ["Overloaded", "Unavailable"] {
        components["responses"][name]["headers"]["Retry-After"] =
            json!({"description": "In seconds", "schema": {"type": "integer"}});
    }

    let derived = serde_json::from_value(components["schemas"].take()).expect("the schemas are an object");
    schemas::complete(&mut document, derived, &RELEASED_SCHEMAS);
    document
}

fn possible_errors(path: &str, method: &str, operation: &Value) -> Vec<&'static str> {
    let mut statuses = vec!["400", "401", "403", "413", "429", "503", "504"];
    let has_id = path.contains("{id}");
    let mut parameters = operation["parameters"].as_array().into_iter().flatten();
    let has_key = parameters.any(|parameter| parameter["name"] == "Idempotency-Key");
    if has_id {
        statuses.push("404");
    }
    if has_id || has_key || method != "get" {
        statuses.push("409");
    }
    if method != "get" {
        statuses.push("415");
    }
    statuses
}

/// A status that the route has described itself stays as it is.
fn add_errors(operation: &mut Value, statuses: &[&str]) {
    let responses = operation["responses"].as_object_mut().expect("an operation has responses");
    let response = |name| json!({"$ref": format!("#/components/responses/{name}")});
    for (status, name, _) in ERRORS.into_iter().filter(|(status, ..)| statuses.contains(status)) {
        responses.entry(status).or_insert(response(name));
    }
    responses.insert("default".into(), response("OtherError"));
    responses.sort_keys();
}

fn add_tracing(operation: &mut Value) {
    let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
    parameters.push(json!({"$ref": "#/components/parameters/traceparent"}));
    operation["parameters"] = parameters.into();
    for (_, response) in operation["responses"].as_object_mut().into_iter().flatten() {
        add_trace_id(response);
    }
}

fn add_trace_id(response: &mut Value) {
    let header = TRACE_ID_HEADER;
    response["headers"][header.as_str()] = json!({"$ref": "#/components/headers/TraceId"});
}

fn problem(meaning: &str) -> Value {
    let mut response =
        json!({"description": meaning, "content": {failure::MEDIA_TYPE: {"schema": reference("Problem")}}});
    add_trace_id(&mut response);
    response
}

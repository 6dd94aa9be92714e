//! Parses a count as every route does, so that the web page needs no parser of its own.

use axum::Json;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use warren_api::Decimal;

use crate::extract::Query;
use crate::gateway::Routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(read_count))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct CountText {
    /// Such as `5,000`, `5e3` or `2^40`.
    #[param(value_type = String, example = "2^40")]
    text: Decimal<u128>,
}

#[derive(Serialize, ToSchema)]
struct PlainCount {
    #[schema(value_type = String)]
    count: Decimal<u128>,
}

/// A count in plain digits
#[utoipa::path(get, path = "/api/v1/count", tag = "system", params(CountText), responses(
    (status = 200, description = "What any route would take the text for", body = PlainCount),
))]
async fn read_count(Query(query): Query<CountText>) -> Json<PlainCount> {
    Json(PlainCount { count: query.text })
}

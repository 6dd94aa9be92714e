//! Bodies that are read whole: JSON settings, or plain bytes.

use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use bytes::Bytes;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::json_object::read_object;
use super::query::QueryString;
use crate::body::BodyReader;
use crate::failure::Failure;
use crate::gateway::Gateway;

/// Counts against the memory budget for as long as it is held.
pub struct RawBody(pub Bytes);

impl FromRequest<Arc<Gateway>> for RawBody {
    type Rejection = Failure;

    async fn from_request(request: Request, gateway: &Arc<Gateway>) -> Result<Self, Failure> {
        let reader = BodyReader::new(request, Some(gateway.args.body_limit()))?;
        Ok(Self(reader.read_to_end(&gateway.host().memory).await?))
    }
}

/// The settings in the query and in a JSON body, together. The content type is not looked at.
pub struct Settings<T>(pub T);

/// For a route that takes no settings, so that a misspelt `wait` is still refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoSettings {}

impl<T: DeserializeOwned + Send> FromRequest<Arc<Gateway>> for Settings<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, gateway: &Arc<Gateway>) -> Result<Self, Failure> {
        let query = QueryString::of(request.uri())?;
        let RawBody(body) = RawBody::from_request(request, gateway).await?;
        Ok(Self(read_object(gateway.host(), &body, |object| query.into_settings(object.into_fields()?)).await?))
    }
}

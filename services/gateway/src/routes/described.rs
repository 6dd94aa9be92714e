//! Types that describe, in the routes' OpenAPI annotations, what several of them take and give.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use utoipa::openapi::header::HeaderBuilder;
use utoipa::openapi::{
    Content, KnownFormat, Object, ObjectBuilder, Ref, RefOr, Response, ResponseBuilder, Schema, SchemaFormat, Type,
};
use utoipa::{IntoResponses, PartialSchema, ToSchema};
use warren_api::GameApi;
use warren_events::Problem;

use super::schemas::summary_name;

/// 200, with the summary of a game of this kind.
pub struct Changed<Api>(PhantomData<Api>);

impl<Api: GameApi> IntoResponses for Changed<Api> {
    fn responses() -> BTreeMap<String, RefOr<Response>> {
        BTreeMap::from([("200".into(), summary::<Api>("The game, once the change is recorded").into())])
    }
}

/// 201, with the summary of a game of this kind.
pub struct Created<Api>(PhantomData<Api>);

impl<Api: GameApi> IntoResponses for Created<Api> {
    fn responses() -> BTreeMap<String, RefOr<Response>> {
        let location =
            HeaderBuilder::new().schema(Some(Object::with_type(Type::String))).description(Some("The game's URL"));
        let response = summary::<Api>("The new game, once it is recorded").header("Location", location.build());
        BTreeMap::from([("201".into(), response.into())])
    }
}

fn summary<Api: GameApi>(description: &str) -> ResponseBuilder {
    let schema = Ref::from_schema_name(summary_name(Api::INFO.name));
    ResponseBuilder::new().description(description).content("application/json", Content::new(Some(schema)))
}

/// A body that is a file. Use it with `inline`.
pub struct File;

impl PartialSchema for File {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .format(Some(SchemaFormat::KnownFormat(KnownFormat::Binary)))
            .into()
    }
}

impl ToSchema for File {}

/// The `limit` of a list, which both declares its range and enforces it. Use it with `inline`.
pub struct PageLimit<const DEFAULT: u32, const MOST: u32>;

impl<const DEFAULT: u32, const MOST: u32> PageLimit<DEFAULT, MOST> {
    pub fn check(limit: Option<u32>) -> Result<u32, Problem> {
        let limit = limit.unwrap_or(DEFAULT);
        if !(1..=MOST).contains(&limit) {
            return Err(Problem::bad_input(format!("`limit` is from 1 to {MOST}")));
        }
        Ok(limit)
    }
}

impl<const DEFAULT: u32, const MOST: u32> PartialSchema for PageLimit<DEFAULT, MOST> {
    fn schema() -> RefOr<Schema> {
        let number = ObjectBuilder::new().schema_type(Type::Integer).default(Some(DEFAULT.into()));
        number.minimum(Some(1)).maximum(Some(MOST)).into()
    }
}

impl<const DEFAULT: u32, const MOST: u32> ToSchema for PageLimit<DEFAULT, MOST> {}

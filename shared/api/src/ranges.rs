//! Schemas of numbers whose bounds are constants. utoipa's own `minimum` and `maximum` take only literals.
//!
//! A field uses one as its `value_type`, with `inline`.

use std::ops::RangeInclusive;

use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{ObjectBuilder, Schema, SchemaType, Type};
use utoipa::{PartialSchema, ToSchema};

/// A whole number from `LEAST` to `MOST`.
pub(crate) struct Between<const LEAST: u32, const MOST: u32>;

impl<const LEAST: u32, const MOST: u32> PartialSchema for Between<LEAST, MOST> {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(LEAST)).maximum(Some(MOST)).into()
    }
}

impl<const LEAST: u32, const MOST: u32> ToSchema for Between<LEAST, MOST> {}

/// A [`Decimal`](crate::Decimal) in a request, where it may be a number too.
pub(crate) struct Count;

impl PartialSchema for Count {
    fn schema() -> RefOr<Schema> {
        number_or_string().minimum(Some(0)).into()
    }
}

impl ToSchema for Count {}

/// As [`Count`], but it may be negative.
pub(crate) struct Coordinate;

impl PartialSchema for Coordinate {
    fn schema() -> RefOr<Schema> {
        number_or_string().into()
    }
}

impl ToSchema for Coordinate {}

/// A [`Count`] from `LEAST` to `MOST`.
pub(crate) struct CountBetween<const LEAST: u32, const MOST: u32>;

impl<const LEAST: u32, const MOST: u32> PartialSchema for CountBetween<LEAST, MOST> {
    fn schema() -> RefOr<Schema> {
        count_within(LEAST..=MOST).into()
    }
}

impl<const LEAST: u32, const MOST: u32> ToSchema for CountBetween<LEAST, MOST> {}

pub(crate) fn number_or_string() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(SchemaType::from_iter([Type::Integer, Type::String]))
}

pub(crate) fn count_within(range: RangeInclusive<u32>) -> ObjectBuilder {
    number_or_string().minimum(Some(*range.start())).maximum(Some(*range.end()))
}

//! A request's query string.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::Uri;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;
use warren_events::{Fields, Problem, excerpt};

use super::merge::merge;
use crate::failure::Failure;

const LONGEST_WAIT_SECONDS: f64 = 3_600.0;
/// These settings of Three take any JSON, so their type cannot say that digits in a query are a number.
const UNTYPED_NUMBERS: [&str; 4] = ["value", "moveValue", "previousMoveValue", "sequence"];

pub struct QueryString {
    /// Any route with settings takes it.
    wait: Duration,
    /// Without `wait`.
    parameters: BTreeMap<String, String>,
}

impl QueryString {
    pub fn of(uri: &Uri) -> Result<Self, Problem> {
        let pairs: Vec<(String, String)> =
            serde_urlencoded::from_str(uri.query().unwrap_or_default()).map_err(Problem::bad_input)?;
        let mut parameters = BTreeMap::new();
        for (name, text) in pairs {
            if parameters.contains_key(&name) {
                return Err(given_twice(&name));
            }
            parameters.insert(name, text);
        }
        let wait = match parameters.remove("wait").map(|text| text.parse()) {
            None => Duration::ZERO,
            Some(Ok(seconds @ 0.0..=LONGEST_WAIT_SECONDS)) => Duration::from_secs_f64(seconds),
            Some(_) => return Err(Problem::bad_input(format!("`wait` is from 0 to {LONGEST_WAIT_SECONDS} seconds"))),
        };
        Ok(Self { wait, parameters })
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        self.parameters.remove(name)
    }

    /// The settings in the query and in the body, together.
    pub fn into_settings<T: DeserializeOwned>(self, mut json: Fields) -> Result<T, Problem> {
        let mut texts = Vec::new();
        for (name, text) in self.parameters {
            if json.contains_key(&name) {
                return Err(given_twice(&name));
            }
            match serde_json::from_str::<i64>(&text) {
                Ok(number) if UNTYPED_NUMBERS.contains(&name.as_str()) => {
                    json.insert(name, number.into());
                }
                _ => texts.push((name, text)),
            }
        }
        merge(&serde_urlencoded::to_string(texts).map_err(Problem::internal)?, json)
    }
}

pub fn given_twice(name: &str) -> Problem {
    Problem::bad_input(format!("`{}` is given twice", excerpt(name, 60)))
}

/// Settings in the query alone, for a route whose body is something else.
pub struct Query<T>(pub T);

impl<State: Send + Sync, T: DeserializeOwned> FromRequestParts<State> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<Self, Failure> {
        Ok(Self(QueryString::of(&parts.uri)?.into_settings(Fields::new())?))
    }
}

#[derive(IntoParams)]
#[into_params(names("wait"), parameter_in = Query)]
pub struct Wait(
    /// Hold the answer for up to this many seconds, until the game is no longer running.
    #[param(value_type = Option<f64>, minimum = 0, maximum = 3600)]
    pub Duration,
);

impl<State: Send + Sync> FromRequestParts<State> for Wait {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<Self, Failure> {
        Ok(Self(QueryString::of(&parts.uri)?.wait))
    }
}

#[cfg(test)]
mod tests {
    use serde::Serialize;
    use serde_json::{Value, json};
    use warren_api::aliens::NewMap;
    use warren_api::life::LifeSetup;
    use warren_api::three::NewGame;

    use super::*;

    fn read<T: DeserializeOwned + Serialize>(query: &str, body: Value) -> Result<Value, String> {
        let body = serde_json::from_value(body).unwrap();
        let query = QueryString::of(&format!("/?{query}").parse().unwrap());
        let settings = query.and_then(|query| query.into_settings::<T>(body));
        settings.map(|settings| json!(settings)).map_err(|problem| problem.detail)
    }

    #[test]
    fn the_query_and_the_body_are_read_as_one() {
        let map = read::<NewMap>("partial=true&missing=0.5&wait=1", json!({"side": 3}));
        assert_eq!(map, Ok(json!({"side": "3", "partial": true, "missing": 0.5, "seed": null})));
    }

    #[test]
    fn a_setting_s_type_decides_what_its_text_means() {
        assert_eq!(read::<LifeSetup>("rule=23", json!({})).unwrap()["rule"], "23");
        assert_eq!(read::<NewGame>("value=56", json!({})).unwrap()["value"], 56);
        assert_eq!(read::<NewGame>("value=0x38", json!({})).unwrap()["value"], "0x38");
    }

    #[test]
    fn a_refusal_names_the_setting() {
        for (query, body, words) in [
            ("intervalMs=soon", json!({}), "`intervalMs`: "),
            ("seed=1", json!({"start": "false"}), "`start`: "),
            ("sede=1", json!({}), "unknown field `sede`"),
            ("seed=1&seed=2", json!({}), "`seed` is given twice"),
            ("seed=1", json!({"seed": 1}), "`seed` is given twice"),
            ("wait=NaN", json!({}), "`wait` is from 0"),
        ] {
            let refusal = read::<LifeSetup>(query, body).unwrap_err();
            assert!(refusal.starts_with(words), "{refusal}");
        }
    }
}

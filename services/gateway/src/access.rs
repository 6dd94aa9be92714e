//! Who may read and change games: the holder of the token, or without one, anyone but another site's page.

use std::net::IpAddr;
use std::sync::Arc;

use anyhow::Context;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use subtle::ConstantTimeEq;
use tower_http::cors::{AllowHeaders, AllowMethods, CorsLayer, ExposeHeaders};
use warren_events::excerpt;

use crate::args::AccessArgs;
use crate::failure::Failure;

impl AccessArgs {
    /// An empty variable, as Compose passes for one that is not set, is no token.
    fn token(&self) -> Option<&str> {
        self.token.as_deref().map(str::trim).filter(|token| !token.is_empty())
    }

    /// Whether nothing is known to keep strangers out.
    pub(crate) fn is_open(&self) -> bool {
        self.token().is_none() && !self.private_network
    }

    fn origins(&self) -> impl Iterator<Item = &str> {
        self.allow_origins.iter().map(|origin| origin.trim().trim_end_matches('/')).filter(|origin| !origin.is_empty())
    }

    pub(crate) fn cors(&self) -> anyhow::Result<Option<CorsLayer>> {
        anyhow::ensure!(
            self.origins().all(|origin| origin != "*"),
            "WARREN_ALLOW_ORIGINS takes named origins, not `*`"
        );
        let origins = self.origins().map(HeaderValue::from_str).collect::<Result<Vec<_>, _>>();
        let origins = origins.context("WARREN_ALLOW_ORIGINS is not valid")?;
        let cors = CorsLayer::new()
            .allow_methods(AllowMethods::mirror_request())
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers(ExposeHeaders::any());
        Ok((!origins.is_empty()).then(|| cors.allow_origin(origins)))
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), Failure> {
        let text = |name| headers.get(name).map(|value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()));
        if let Some(token) = self.token() {
            return check_token(token, text("authorization").as_deref());
        }
        let refuse = |detail| Err(Failure::new(StatusCode::FORBIDDEN, detail));
        let host = text("host");
        // DNS rebinding: another site's name can be made to point here, and its pages would then count as our own.
        if let Some(host) = host.as_deref().filter(|host| !self.answers_to(host)) {
            let host = excerpt(host, 100);
            return refuse(format!(
                "this Warren does not answer to `{host}`: add it to WARREN_ALLOW_HOSTS, or set WARREN_TOKEN"
            ));
        }
        let origin = text("origin");
        let is_same_origin = match text("sec-fetch-site").as_deref() {
            Some(site) => site == "same-origin" || site == "none",
            None => {
                origin.as_deref().is_none_or(|origin| origin.split_once("://").map(|(_, rest)| rest) == host.as_deref())
            }
        };
        if is_same_origin || self.origins().any(|allowed| Some(allowed) == origin.as_deref()) {
            return Ok(());
        }
        let site = origin.map_or("another site".into(), |origin| format!("`{}`", excerpt(&origin, 100)));
        refuse(format!("a page of {site} may not use this Warren, unless its origin is in WARREN_ALLOW_ORIGINS"))
    }

    fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().to_ascii_lowercase();
        name == "localhost"
            || name.ends_with(".localhost")
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || self
                .allow_hosts
                .iter()
                .map(|allowed| allowed.trim())
                .any(|allowed| allowed.eq_ignore_ascii_case(&name) || allowed.eq_ignore_ascii_case(host))
    }
}

fn check_token(token: &str, authorization: Option<&str>) -> Result<(), Failure> {
    let given = authorization
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let detail = match given {
        Some((_, given)) if given.trim().as_bytes().ct_eq(token.as_bytes()).into() => return Ok(()),
        Some(_) => "that is not this Warren's token",
        None => "this Warren needs its WARREN_TOKEN, in the header `Authorization: Bearer TOKEN`",
    };
    Err(Failure::new(StatusCode::UNAUTHORIZED, detail))
}

pub async fn guard(State(access): State<Arc<AccessArgs>>, request: Request, next: Next) -> Result<Response, Failure> {
    access.check(request.headers())?;
    Ok(next.run(request).await)
}

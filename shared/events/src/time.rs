//! Times travel as milliseconds since 1970, and are shown in RFC 3339, in UTC.

use chrono::{DateTime, SecondsFormat, Utc};

pub type Millis = i64;

pub fn now() -> Millis {
    Utc::now().timestamp_millis()
}

pub fn after(start: Millis, wait: std::time::Duration) -> Millis {
    start.saturating_add(wait.as_millis().try_into().unwrap_or(Millis::MAX))
}

/// How long it is until `moment`: zero if it has passed.
pub fn until(moment: Millis) -> std::time::Duration {
    std::time::Duration::from_millis(moment.saturating_sub(now()).try_into().unwrap_or(0))
}

pub fn format(moment: Millis) -> String {
    DateTime::from_timestamp_millis(moment).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Millis, true)
}

pub fn parse(text: &str) -> Option<Millis> {
    DateTime::parse_from_rfc3339(text).ok().map(|moment| moment.timestamp_millis())
}

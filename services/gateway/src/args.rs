//! The gateway's flags and variables.

use clap::Args;
use warren_events::Problem;
use warren_host::MIB;
use warren_text::parse_count;

const DEFAULT_MAX_BODY_MB: u32 = 512;

#[derive(Args, Clone)]
pub struct GatewayArgs {
    /// Addresses to serve on, with commas between [default: 8080 on loopback, and 10001 and 10002 when free]
    #[arg(long, env = "WARREN_LISTEN", value_delimiter = ',', value_name = "ADDRESSES")]
    pub listen: Vec<String>,
    #[command(flatten)]
    pub access: AccessArgs,
    /// The largest request body
    #[arg(long, env = "WARREN_MAX_BODY_MB", default_value_t = DEFAULT_MAX_BODY_MB, value_name = "MIB")]
    #[arg(value_parser = parse_count::<u32>)]
    pub max_body_mb: u32,
    /// How many event streams may be open at once
    #[arg(long, env = "WARREN_MAX_VIEWERS", default_value_t = 1_000, value_name = "VIEWERS")]
    #[arg(value_parser = parse_count::<usize>)]
    pub max_viewers: usize,
    /// How long a service may work on one command or query
    #[arg(long, env = "WARREN_REQUEST_SECONDS", default_value_t = 60, value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=600))]
    pub request_seconds: u16,
    /// The address of the RabbitMQ UI, for the web page to link to
    #[arg(long, env = "WARREN_BROKER_UI", value_name = "URL")]
    pub broker_ui: Option<url::Url>,
    /// What to print once every game can be played [default: the address to open]
    #[arg(long, env = "WARREN_WELCOME", value_name = "TEXT")]
    pub welcome: Option<String>,
}

// New flags go here, since a new field of `GatewayArgs` would break programs that build one by a literal.
#[derive(Args, Clone)]
pub struct AccessArgs {
    /// Require `Authorization: Bearer TOKEN` on every route that reads or changes games
    #[arg(long, env = "WARREN_TOKEN", hide_env_values = true)]
    pub(crate) token: Option<String>,
    /// Without a token: host names to answer to, beside localhost and IP addresses
    #[arg(long, env = "WARREN_ALLOW_HOSTS", value_delimiter = ',', value_name = "NAMES")]
    pub(crate) allow_hosts: Vec<String>,
    /// Other sites whose pages may use the API, such as https://example.org
    #[arg(long, env = "WARREN_ALLOW_ORIGINS", value_delimiter = ',', value_name = "ORIGINS")]
    pub(crate) allow_origins: Vec<String>,
    /// Do not warn of listening beyond loopback without a token: something else keeps strangers out
    #[arg(long, env = "WARREN_PRIVATE_NETWORK")]
    pub(crate) private_network: bool,
    /// How many connections may be open at once. Beyond it, only stops are served
    #[arg(long, env = "WARREN_MAX_CONNECTIONS", default_value_t = 10_000, value_name = "CONNECTIONS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_connections: u32,
    /// The largest import [default: none, or --max-body-mb if that has been lowered]
    #[arg(long, env = "WARREN_MAX_IMPORT_MB", value_name = "MIB")]
    max_import_mb: Option<u32>,
    /// RabbitMQ's management API, from which the System page gets every queue and its rates: http://USER@HOST:15672
    #[arg(long, env = "WARREN_BROKER_API", hide_env_values = true, value_name = "URL")]
    pub(crate) broker_api: Option<String>,
}

/// The most that a request's body may hold.
#[derive(Clone, Copy)]
pub(crate) struct BodyLimit {
    pub mib: u32,
    /// Which variable sets it.
    pub variable: &'static str,
}

impl BodyLimit {
    pub fn check(self, bytes: u64) -> Result<(), Problem> {
        let Self { mib, variable } = self;
        if bytes > u64::from(mib) * MIB {
            return Err(Problem::past_limit(format!("the body is larger than the limit of {mib} MiB ({variable})")));
        }
        Ok(())
    }
}

impl GatewayArgs {
    pub(crate) fn body_limit(&self) -> BodyLimit {
        BodyLimit { mib: self.max_body_mb, variable: "WARREN_MAX_BODY_MB" }
    }

    /// An import is never held whole, so it needs no limit. But whoever lowered the limit on bodies meant it too.
    pub(crate) fn import_limit(&self) -> Option<BodyLimit> {
        match self.access.max_import_mb {
            Some(mib) => Some(BodyLimit { mib, variable: "WARREN_MAX_IMPORT_MB" }),
            None if self.max_body_mb < DEFAULT_MAX_BODY_MB => Some(self.body_limit()),
            None => None,
        }
    }
}

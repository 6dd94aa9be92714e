//! Each kind of id has its own type, so that one cannot be passed for another. In JSON they are all UUIDs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        pub struct $name(pub Uuid);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    };
}

id_type!(GameId);
id_type!(
    /// Lets the ledger recognise a command that it has applied before.
    CommandId
);
id_type!(
    /// The right to change a game next. It is replaced whenever the game changes hands, which makes any older copy of
    /// the game's turn useless. A ticket that is held for a limited time is called a lease.
    Ticket
);
id_type!(
    /// The key under which the ledger stores a chain's events. An import writes its events under a new one, so that
    /// nobody sees them until they are all there.
    ChainId
);

impl GameId {
    /// Whether `text` could be a short id: the last eight digits of an id, which is what the page shows.
    pub fn is_short(text: &str) -> bool {
        text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
    }
}

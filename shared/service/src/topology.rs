//! Every queue and routing key of release 0.1.0.

use uuid::Uuid;
use warren_messaging::topology as current;
pub use warren_messaging::topology::{
    TURN_HEADER, classic_states, commands, dead_letters, ledger_append, ledger_requests, queries, recent, turn_queue,
    turns,
};
use warren_protocol::GameId;
pub use warren_protocol::limits::DELETED;

#[deprecated(note = "moved to `warren_messaging::topology`")]
pub fn event_key(game: &str, game_id: Uuid, next: &str) -> String {
    current::event_key(game, GameId(game_id), next)
}

#[deprecated(note = "renamed to `warren_messaging::topology::game_event_keys`")]
pub fn events_of(game_id: Uuid) -> String {
    current::game_event_keys(GameId(game_id))
}

#[deprecated(note = "renamed to `warren_messaging::topology::stopped_event_keys`")]
pub fn comings_to_rest() -> impl Iterator<Item = String> {
    current::stopped_event_keys()
}

#[deprecated(note = "use `warren_protocol::limits::check_name`")]
pub fn is_word(name: &str) -> bool {
    warren_protocol::limits::check_name(name).is_ok()
}

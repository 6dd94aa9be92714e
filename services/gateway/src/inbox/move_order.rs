//! Messages are handled side by side, but the moves of one game must be applied in the order in which they came.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};
use warren_protocol::GameId;

#[derive(Default)]
pub struct MoveOrder {
    /// For the latest move of each game: a token that is cancelled once that move is done with.
    latest: Mutex<HashMap<GameId, CancellationToken>>,
}

/// A move's place among those of its game. The next move goes ahead when this is dropped.
pub struct Place {
    previous: Option<CancellationToken>,
    _done: DropGuard,
}

impl MoveOrder {
    pub fn add(&self, game_id: GameId) -> Place {
        let mut latest = self.latest.lock();
        latest.retain(|_, done| !done.is_cancelled());
        let done = CancellationToken::new();
        let previous = latest.insert(game_id, done.clone());
        Place { previous, _done: done.drop_guard() }
    }
}

impl Place {
    pub async fn wait_for_previous(&self) {
        if let Some(previous) = &self.previous {
            previous.cancelled().await;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use uuid::Uuid;

    use super::*;

    fn may_go(place: &Place) -> bool {
        place.wait_for_previous().now_or_never().is_some()
    }

    #[test]
    fn a_move_waits_only_for_the_moves_of_its_own_game() {
        let order = MoveOrder::default();
        let [first, second, other_game, third] = [1, 1, 2, 1].map(|game| order.add(GameId(Uuid::from_u128(game))));
        assert_eq!([&first, &second, &other_game, &third].map(may_go), [true, false, true, false]);
        drop(first);
        assert_eq!([&second, &third].map(may_go), [true, false]);
        drop((second, third, other_game));
        let _new = order.add(GameId::default());
        assert_eq!(order.latest.lock().len(), 1);
    }
}

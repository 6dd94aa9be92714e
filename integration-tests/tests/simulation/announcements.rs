//! Every event reaches a durable subscriber, in its game's order. The storm checks that too, for games of every kind.

use std::time::Duration;

use futures::future::try_join_all;
use serde_json::json;
use tokio::time::sleep;
use warren_api::three::{PLAYER_1, PLAYER_2};
use warren_events::time::Millis;
use warren_protocol::GameSummary;

use crate::flaky::Weather;
use crate::user::User;
use crate::world::Setup;

const SEEDS: u64 = 8;
const HOUR: Millis = 60 * 60 * 1_000;
const ONE_LEDGER: &[&str] = &["ledger", PLAYER_1, PLAYER_2];
const TWO_LEDGERS: &[&str] = &["ledger", "ledger#2", PLAYER_1, PLAYER_2];

/// A game that ends, one that waits for a person, and one that is deleted at once. The last is given apart.
async fn play_three_games(user: &User, delay: Duration) -> Result<([GameSummary; 2], GameSummary), String> {
    sleep(delay).await;
    let create = async |settings| user.create(PLAYER_1, json!({"create": settings})).await;
    let finished = user.at_rest(create(json!({"value": 1_000})).await?).await?;
    let waiting = user.at_rest(create(json!({"value": 100, "player1": "asked"})).await?).await?;
    let deleted = user.record(create(json!({"value": 1_000_000})).await?).await?.summary;
    user.delete(deleted.game_id).await?;
    Ok(([finished, waiting], deleted))
}

#[test]
fn no_event_is_lost_or_early_when_ledgers_crash_and_connections_break() {
    for seed in 1..=SEEDS {
        let services = if seed % 2 == 0 { TWO_LEDGERS } else { ONE_LEDGER };
        let ledgers = &services[..services.len() - 2];
        let weather = Weather { break_connection: 0.05, ..Weather::STORM };
        Setup { seed, weather, ..Setup::calm(services) }.check(async |world, user| {
            let playing = try_join_all((0..6).map(|index| play_three_games(user, Duration::from_millis(300 * index))));
            let (played, ()) = tokio::join!(playing, world.crash_now_and_then(ledgers, 20, Duration::from_secs(1)));
            let (kept, deleted): (Vec<_>, Vec<_>) = played?.into_iter().unzip();
            world.subscriber().until_told_of(&kept.concat(), &deleted).await
        });
    }
}

#[test]
fn an_ending_that_dies_with_its_ledger_is_announced_by_the_next_even_if_the_clock_is_set_back() {
    for shift in [0, -HOUR] {
        Setup::calm(ONE_LEDGER).check(async |world, user| {
            sleep(Duration::from_secs(1)).await;
            let game = user.create(PLAYER_1, json!({"create": {"value": 56}})).await?;
            sleep(Duration::from_millis(5)).await;
            let game = user.record(game).await?.summary;
            assert_eq!((game.sequence, world.subscriber().count()), (4, 0), "all is recorded, and still on its way");
            world.crash("ledger");
            world.clock.shift(shift);
            world.subscriber().until_told_of(&[game], &[]).await
        });
    }
}

#[test]
fn one_undisturbed_ledger_repeats_nothing_and_neither_does_its_successor() {
    Setup::calm(ONE_LEDGER).check(async |world, user| {
        let game = user.finish(user.create(PLAYER_1, json!({"create": {"value": 56}})).await?).await?;
        sleep(Duration::from_secs(5)).await;
        world.crash("ledger");
        sleep(Duration::from_secs(10)).await;
        assert_eq!(world.subscriber().count(), 5);
        world.subscriber().until_told_of(&[game], &[]).await
    });
}

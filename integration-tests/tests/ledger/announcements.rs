//! Events that were recorded, but that the broker never confirmed, are published again.

use std::collections::HashSet;
use std::time::Duration;

use warren_bus::Queue;
use warren_events::Arrival;
use warren_messaging::{Client, Timing};
use warren_protocol::{EventQuery, GameRecord, Next};

use crate::rig::{ABSENT, AN_HOUR, Rig, id};
use crate::updates::{events, move_and_turn_of, one_move};

on_both_databases!(
    a_backlog_is_announced_in_order_under_the_keys_of_its_statuses,
    a_game_that_is_deleted_with_a_backlog_is_announced_to_its_end,
    a_backlog_outlives_damage_and_an_import_whose_own_events_are_not_announced,
    a_ledger_that_stops_saves_its_marks,
);

impl Rig {
    /// Starts a subscriber afresh.
    async fn subscribe(&self) {
        let bus = &self.client.context().bus;
        bus.declare(&Queue { topic: Some("#".into()), ..Queue::named("all") }).await.unwrap();
        bus.purge("all").await.unwrap();
    }

    /// The types of the messages that the subscriber gets of a game, without repeats, once all has been announced.
    async fn announced(&self, game: &GameRecord) -> Vec<String> {
        self.wait_for_count("games WHERE announced < recorded", 0).await;
        self.wait_for_count("dropped_backlogs", 0).await;
        let mut bodies = HashSet::new();
        let mut types = Vec::new();
        while let Some(delivery) = self.client.context().bus.take("all").await.unwrap() {
            let message = &delivery.message;
            if message.correlation_id == id(game).to_string() && bodies.insert(message.body.clone()) {
                types.push(message.kind.clone());
            }
            delivery.ack().await;
        }
        types
    }

    /// Leaves no ledger running, and the database as if the broker had never confirmed anything.
    async fn lose_announcements(&mut self) {
        self.stop_ledgers().await;
        self.sql("UPDATE games SET announced = 0".into()).await;
        self.subscribe().await;
    }
}

async fn a_backlog_is_announced_in_order_under_the_keys_of_its_statuses(mut rig: Rig) {
    let game = rig.create(move_and_turn_of(ABSENT)).await;
    let game = rig.append(&game, events(&[&["MOVE"; 300][..], &["ASK"]].concat(), Next::Wait)).await;
    let game = rig.append(&game, events(&["END"], Next::Finish)).await;
    rig.lose_announcements().await;
    rig.take_turns().await;
    let bus = rig.client.context().bus.clone();
    for word in ["waiting", "finished"] {
        bus.declare(&Queue { topic: Some(format!("test.*.{word}")), ..Queue::named(word) }).await.unwrap();
    }

    rig.add_ledger(None).await;
    assert_eq!(rig.announced(&game).await, [&["MOVE"; 301][..], &["ASK", "END"]].concat());
    assert_eq!(bus.take("waiting").await.unwrap().unwrap().message.kind, "ASK");
    assert_eq!(bus.take("finished").await.unwrap().unwrap().message.kind, "END");
    assert_eq!(rig.take_turns().await, []);
}

async fn a_game_that_is_deleted_with_a_backlog_is_announced_to_its_end(mut rig: Rig) {
    let game = rig.create(events(&["A", "B"], Next::Finish)).await;
    rig.lose_announcements().await;
    rig.make_games_three_days_old().await;
    rig.add_ledger(Some(2)).await;
    rig.wait_for_count("events", 0).await;
    assert_eq!(rig.announced(&game).await, ["A", "B", "deleted"]);

    // This is the database of a ledger that died just after it had committed a deletion.
    let game = rig.create(events(&["C", "D"], Next::Finish)).await;
    rig.lose_announcements().await;
    let game_id = id(&game);
    rig.sql("UPDATE games SET status = 'deleted', data = NULL, recorded = 0".into()).await;
    rig.sql(format!("INSERT INTO loose_chains VALUES ('{game_id}', 0)")).await;
    rig.sql(format!("INSERT INTO dropped_backlogs VALUES ('{game_id}', '{game_id}', 'test', 2, 1, 0)")).await;
    rig.add_ledger(None).await;
    assert_eq!(rig.announced(&game).await, ["D", "deleted"]);
    rig.wait_for_count("events", 0).await;
}

async fn a_backlog_outlives_damage_and_an_import_whose_own_events_are_not_announced(mut rig: Rig) {
    let damaged = rig.create(events(&["A", "B", "C"], Next::Finish)).await;
    rig.lose_announcements().await;
    rig.set_data(&damaged, "{").await;
    rig.sql("UPDATE events SET json = '{' WHERE sequence = 1".into()).await;
    rig.add_ledger(None).await;
    assert_eq!(rig.announced(&damaged).await, ["A", "C"]);

    // The game is put back to its first event, which it has not announced, and an import then brings its second.
    let game = rig.create(events(&["D"], Next::Wait)).await;
    let first_row = rig.data_of(&game).await;
    rig.append(&game, events(&["E"], Next::Wait)).await;
    let manifest = rig.client.manifest(id(&game), Duration::ZERO).await.unwrap();
    let (chain, _) = rig.events(EventQuery::new(id(&game), 0, 100)).await;
    let chain_id = rig.upload_events(&manifest, &chain).await;
    rig.stop_ledgers().await;
    rig.set_data(&game, &first_row).await;
    rig.subscribe().await;
    rig.add_ledger(None).await;
    rig.sql(format!("UPDATE games SET announced = 0, recorded = 1 WHERE id = '{}'", id(&game))).await;
    assert_eq!(rig.client.finish_import(manifest, chain_id).await, Ok(Arrival::Extended));
    assert_eq!(rig.announced(&game).await, ["D"]);

    rig.append(&rig.client.game(id(&game)).await.unwrap(), events(&["F"], Next::Finish)).await;
    assert_eq!(rig.announced(&game).await, ["F"]);
}

async fn a_ledger_that_stops_saves_its_marks(mut rig: Rig) {
    rig.stop_ledgers().await;
    let never_sweeps = Timing { sweep: AN_HOUR, ..rig.client.context().timing };
    rig.client = Client::new(rig.client.context().clone().with_timing(never_sweeps));
    rig.add_ledger(None).await;
    rig.create(one_move()).await;
    assert_eq!(rig.count("games WHERE announced < recorded").await, 1);
    rig.stop_ledgers().await;
    assert_eq!(rig.count("games WHERE announced < recorded").await, 0);
}

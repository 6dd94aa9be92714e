//! How long blobs, deleted games and old games stay in the database.

use bytes::Bytes;
use warren_events::time::Millis;
use warren_events::{BlobId, ProblemKind};
use warren_host::Purpose;
use warren_protocol::{Action, Next, Proposal, Update};

use crate::rig::{ABSENT, AN_HOUR, HOUR, Rig, accepted, id};
use crate::updates::{events, move_and_turn_of, one_move, proposal};

on_both_databases!(
    a_blob_lasts_while_a_game_keeps_it,
    a_released_blob_lingers_for_readers_and_longer_for_an_export,
    a_deleted_game_leaves_nothing_behind_however_large,
    cleaning_takes_stale_uploads_and_with_retention_old_games,
    retention_spares_a_pinned_game,
);

fn bytes_of_length(length: u32) -> Bytes {
    (0..length).map(|index| (index % 251) as u8).collect()
}

async fn a_blob_lasts_while_a_game_keeps_it(rig: Rig) {
    let bytes = bytes_of_length(2_500_000);
    let blob = BlobId::of(&bytes);
    let one = rig.create(Update { keep: vec![rig.upload(bytes.clone()).await], ..one_move() }).await;
    let other = rig.create(Update { keep: vec![rig.upload(bytes.clone()).await], ..one_move() }).await;
    assert_eq!(rig.count("blob_chunks").await, 3);

    rig.append(&one, Update { release: vec![blob.clone()], ..one_move() }).await;
    assert_eq!(rig.client.blobs().load(&blob, Purpose::Request).await.unwrap(), bytes);
    rig.client.change(id(&other), Action::Delete).await.unwrap();
    assert_eq!((rig.count("blobs").await, rig.count("blob_chunks").await), (0, 0));

    let keeps_what_is_gone = proposal(None, Update { keep: vec![blob], ..one_move() });
    let refusal = rig.propose(rig.client.new_game_id(), keeps_what_is_gone).await.unwrap_err();
    assert!(refusal.detail.contains("no longer there"));
}

async fn a_released_blob_lingers_for_readers_and_longer_for_an_export(rig: Rig) {
    let is_there = async |blob| rig.client.blobs().download(blob).await.is_ok();
    let pass_hours =
        |hours: Millis| rig.sql(format!("UPDATE blobs SET needed_until = needed_until - {}", hours * HOUR));
    let exported = rig.upload("exported").await;
    let read = rig.upload("read").await;
    let game = rig.create(Update { keep: vec![exported.clone()], ..move_and_turn_of(ABSENT) }).await;
    rig.client.manifest(id(&game), 10 * AN_HOUR).await.unwrap();
    let game =
        rig.append(&game, Update { keep: vec![read.clone()], release: vec![exported.clone()], ..one_move() }).await;
    rig.append(&game, Update { release: vec![read.clone()], ..one_move() }).await;

    // When this upload has gone, a cleanup has had its chance to take the others.
    let forgotten = rig.upload("forgotten").await;
    rig.sql(format!("UPDATE blobs SET offered_at = 0 WHERE id = '{forgotten}'")).await;
    rig.wait_for_count("blobs", 2).await;
    assert!(is_there(&read).await);

    pass_hours(5).await;
    rig.wait_for_count("blobs", 1).await;
    assert!(is_there(&exported).await);
    pass_hours(6).await;
    rig.wait_for_count("blobs", 0).await;
}

async fn a_deleted_game_leaves_nothing_behind_however_large(rig: Rig) {
    let keep = vec![rig.upload(bytes_of_length(5_500_000)).await];
    let game = rig.create(Update { keep, ..events(&["MOVE"; 2_100], Next::Finish) }).await;
    rig.create(one_move()).await;

    rig.client.change(id(&game), Action::Delete).await.unwrap();
    assert_eq!(rig.client.game(id(&game)).await.unwrap_err().kind, ProblemKind::NotFound);
    for table in ["blobs", "blob_chunks", "game_blobs", "loose_chains"] {
        rig.wait_for_count(table, 0).await;
    }
    assert_eq!(rig.count("events").await, 1);
}

async fn cleaning_takes_stale_uploads_and_with_retention_old_games(mut rig: Rig) {
    let kept = rig.upload("kept").await;
    rig.upload("forgotten").await;
    rig.create(events(&["MOVE"], Next::Finish)).await;
    let running = rig.create(Update { keep: vec![kept], ..move_and_turn_of(ABSENT) }).await;
    rig.make_games_three_days_old().await;
    rig.sql("UPDATE blobs SET offered_at = 0".into()).await;
    rig.upload("fresh").await;
    rig.create(events(&["MOVE"], Next::Finish)).await;

    rig.wait_for_count("blobs", 2).await;
    assert_eq!(rig.count("events").await, 3);
    // A ledger applies its retention as it starts.
    rig.add_ledger(Some(2)).await;
    rig.wait_for_count("events", 2).await;
    rig.client.game(id(&running)).await.unwrap();
}

async fn retention_spares_a_pinned_game(mut rig: Rig) {
    let pinned = Proposal { pin: true, ..proposal(None, one_move()) };
    let pinned = accepted(rig.propose(rig.client.new_game_id(), pinned).await);
    // A later change that says nothing of the pin leaves it in place.
    let pinned = rig.append(&pinned, one_move()).await;
    rig.create(one_move()).await;
    let damaged = rig.create(one_move()).await;
    rig.set_data(&damaged, "{").await;
    rig.make_games_three_days_old().await;

    rig.add_ledger(Some(2)).await;
    rig.wait_for_count("games WHERE status = 'deleted'", 2).await;
    assert_eq!(rig.list().await, [pinned.summary]);
}

//! Asking a game's service for a change. Each answer comes once the change is recorded and any `wait` is over.

use std::time::Duration;

use bytes::Bytes;
use serde::Serialize;
use serde_json::json;
use uuid::Uuid;
use warren_api::GameApi;
use warren_events::{BlobId, Payload, Problem};
use warren_messaging::Addressee;
use warren_protocol::{Command, CommandId, GameId, GameSummary, Receipt};

use crate::admission::Slot;
use crate::gateway::Gateway;
use crate::request_log;
use crate::waiting::Waiter;
use crate::whole_result::whole_or_brief;

/// What a request for a new game says beside the game's own settings.
pub struct CreateOptions {
    pub name: Option<String>,
    pub idempotency_key: Option<Vec<u8>>,
    pub wait: Duration,
}

/// `make_command` gets `file` in the form in which it travels.
pub async fn create<Api: GameApi>(
    gateway: &Gateway,
    file: Option<Bytes>,
    make_command: impl FnOnce(Option<Payload>) -> Api::Command,
    options: CreateOptions,
) -> Result<GameSummary, Problem> {
    let client = &gateway.client;
    let service = Api::INFO.services[0];
    let slot = gateway.admission.game(Api::INFO.name).take().await?;
    let body = make_command(gateway.pack(file).await?);
    let receipt = match options.idempotency_key {
        Some(key) => Receipt {
            id: CommandId(Uuid::new_v5(&Uuid::NAMESPACE_OID, &key)),
            deadline: gateway.deadline(),
            fingerprint: Some(fingerprint(service, &body, options.name.as_deref())),
        },
        None => client.new_receipt(gateway.deadline()),
    };
    let command =
        Command { game_id: client.new_game_id(), new_game: true, receipt, body, name: options.name, pin: false };
    send_and_wait::<Api>(gateway, service, command, options.wait, slot).await
}

pub async fn change<Api: GameApi>(
    gateway: &Gateway,
    game_id: GameId,
    body: Api::Command,
    wait: Duration,
) -> Result<GameSummary, Problem> {
    change_through::<Api>(gateway, Api::INFO.services[0], game_id, body, wait).await
}

/// `make_command` gets `file` in the form in which it travels.
pub async fn change_with_file<Api: GameApi>(
    gateway: &Gateway,
    game_id: GameId,
    file: Option<Bytes>,
    make_command: impl FnOnce(Option<Payload>) -> Api::Command,
    wait: Duration,
) -> Result<GameSummary, Problem> {
    let slot = gateway.admission.game(Api::INFO.name).take().await?;
    let command = command_for(gateway, game_id, make_command(gateway.pack(file).await?));
    send_and_wait::<Api>(gateway, Api::INFO.services[0], command, wait, slot).await
}

/// For a game with several services, when it matters which of them decides.
pub async fn change_through<Api: GameApi>(
    gateway: &Gateway,
    service: &str,
    game_id: GameId,
    body: Api::Command,
    wait: Duration,
) -> Result<GameSummary, Problem> {
    let slot = gateway.admission.game(Api::INFO.name).take().await?;
    send_and_wait::<Api>(gateway, service, command_for(gateway, game_id, body), wait, slot).await
}

/// A stop needs no slot, and has a queue of its own, so it waits behind nothing.
pub async fn stop<Api: GameApi>(
    gateway: &Gateway,
    game_id: GameId,
    body: Api::Command,
) -> Result<GameSummary, Problem> {
    let to = addressee::<Api>(Api::INFO.services[0]);
    let summary = gateway.client.stop_command(to, &command_for(gateway, game_id, body)).await?;
    Ok(whole_or_brief(gateway, summary).await)
}

fn addressee<Api: GameApi>(service: &str) -> Addressee<'_> {
    Addressee { service, queue_prefix: Api::INFO.queue_prefix(service) }
}

fn command_for<Body>(gateway: &Gateway, game_id: GameId, body: Body) -> Command<Body> {
    let receipt = gateway.client.new_receipt(gateway.deadline());
    Command { game_id, new_game: false, receipt, body, name: None, pin: false }
}

async fn send_and_wait<Api: GameApi>(
    gateway: &Gateway,
    service: &str,
    command: Command<Api::Command>,
    wait: Duration,
    slot: Slot,
) -> Result<GameSummary, Problem> {
    let waiter = Waiter::new(gateway, command.game_id, wait).await;
    let summary = gateway.client.command(addressee::<Api>(service), &command).await?;
    request_log::note_game(summary.game_id);
    // The command may hold a file, which must not stay in memory during the wait.
    drop(command);
    // A game with short turns is played out during the wait, so it keeps its slot, which limits that load. A wait for
    // a game with long turns can last an hour, and would keep other requests out.
    if Api::INFO.has_long_turns {
        drop(slot);
    }
    let summary = waiter.until_stopped(summary).await?;
    Ok(whole_or_brief(gateway, summary).await)
}

/// This is stored with the game, and a repeat after an upgrade must match it. So it may never change.
fn fingerprint(service: &str, body: &impl Serialize, name: Option<&str>) -> String {
    BlobId::of(format!("{service} {}{}", json!(body), name.unwrap_or_default()).as_bytes()).to_string()
}

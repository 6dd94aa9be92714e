//! `warren dead-letters` on the embedded bus. Nothing outside its process can publish there, so the gateway runs in
//! this one.

use std::sync::Arc;

use clap::{Args, FromArgMatches};
use serde_json::json;
use tokio::runtime::Runtime;
use warren_bus::{MemoryBus, Message, Queue};
use warren_gateway::{GatewayArgs, Listeners};
use warren_messaging::{ServiceContext, topology};

use crate::harness::Server;

struct Gateway {
    server: Server,
    context: ServiceContext,
    runtime: Runtime,
}

impl Gateway {
    /// Each letter is a queue and a body, and is set aside as a service would do it.
    fn with_letters(letters: &[(&str, &str)]) -> Self {
        let (runtime, context) = (Runtime::new().unwrap(), ServiceContext::new(Arc::new(MemoryBus::default())));
        let flags = GatewayArgs::augment_args(clap::Command::new("gateway")).mut_args(|flag| flag.env(None));
        let args = GatewayArgs::from_arg_matches(&flags.get_matches_from(["gateway", "--listen", "0"])).unwrap();
        let listeners = runtime.block_on(Listeners::bind(&args)).unwrap();
        let (server, served) = (Server::at(listeners.first_url()), context.clone());
        runtime.spawn(async move { warren_gateway::run(served, listeners, &args).await });
        runtime.block_on(async {
            let inbox = Queue::named("inbox");
            context.bus.declare(&inbox).await.unwrap();
            for &(queue, body) in letters {
                let message = Message::new("move", "", body.to_owned()).with_header("turn", "{}");
                context.bus.publish(&inbox.route(), message).await.unwrap();
                context.dead_letter(queue, context.bus.take(&inbox.name).await.unwrap().unwrap(), "not JSON").await;
            }
        });
        Self { server, context, runtime }
    }

    fn listed(&self, field: &str) -> Vec<String> {
        let list = self.server.run("dead-letters list --json").json();
        list["letters"].as_array().unwrap().iter().map(|letter| letter[field].as_str().unwrap().into()).collect()
    }
}

#[test]
fn listing_changes_nothing_and_bodies_stay_text() {
    let long = "é".repeat(5_000);
    let gateway = Gateway::with_letters(&[("player1", "\u{1b}[2Jhello\nthere"), ("player2", &long)]);
    let first = gateway.server.run("dead-letters list --limit 1");
    first.says(0, "from player1: not JSON\n  15 bytes: \u{fffd}[2Jhello there\n");
    first.says(0, "2 dead letters; --limit shows more.");
    assert_eq!(gateway.listed("queue"), ["player1", "player2"]);
    assert_eq!(gateway.listed("body")[1], "é".repeat(1_000) + "…");
}

#[test]
fn a_letter_goes_back_as_it_came_and_only_to_a_queue_of_warrens() {
    let gateway = Gateway::with_letters(&[("billing", "a"), ("player1", "b"), ("dead-letters", "c")]);
    let replay = gateway.server.run("dead-letters replay --all");
    replay.says(1, "Replayed 1 dead letter.");
    replay.says(1, "Kept 2 dead letters");
    assert_eq!(gateway.listed("body"), ["a", "c"]);
    let back = gateway.runtime.block_on(gateway.context.bus.take(&topology::turns("player1", false).name));
    let message = &back.unwrap().unwrap().message;
    assert_eq!((&*message.kind, &message.body[..], json!(message.headers)), ("move", &b"b"[..], json!({"turn": "{}"})));
}

#[test]
fn only_what_is_named_is_dropped() {
    let gateway = Gateway::with_letters(&[("player1", "a"), ("player1", "b"), ("player1", "c")]);
    let drop_second = format!("dead-letters drop {}", gateway.listed("id")[1]);
    gateway.server.run(&drop_second).says(0, "Dropped 1 dead letter.");
    gateway.server.run(&drop_second).says(2, "there is no dead letter");
    gateway.server.run("dead-letters drop").says(2, "required");
    gateway.server.run("dead-letters drop .").says(2, "hex digits");
    assert_eq!(gateway.listed("body"), ["a", "c"]);
    assert_eq!(gateway.server.run("dead-letters drop --all --json").json(), json!({"dropped": 2}));
    assert!(gateway.listed("body").is_empty());
}

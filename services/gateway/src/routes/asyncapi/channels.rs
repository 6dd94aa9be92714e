//! The channels, and what Warren does on each. The queues are those of the gateway's catalog.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use warren_api::{GAMES, GameVisitor, ListedGame, classic, life, three, visit_games};
use warren_bus::{EXCHANGE, Queue, WhenFull};
use warren_events::Status;
use warren_messaging::topology;
use warren_protocol::GameId;
use warren_protocol::limits::DELETED;

use super::messages::Messages;
use crate::system::{OUTSIDE, QueueRole, catalog, role_of_unlisted};

const REPLIES: &str = "replies";
const SERVICE_REPLIES: &str = "service-replies";
const BINDING_VERSION: &str = "0.3.0";

pub struct Channel {
    title: String,
    pub is_public: bool,
    /// AsyncAPI's word for what Warren does here. A channel of replies has none.
    action: Option<&'static str>,
    traffic: Traffic,
    /// The other fields of the AsyncAPI channel object.
    details: Value,
}

/// The names of a channel's messages, and of the replies to them.
#[derive(Clone, Default)]
struct Traffic {
    messages: Vec<String>,
    replies: Vec<String>,
}

/// By the name of the queue.
#[derive(Default)]
struct TrafficTable(BTreeMap<String, Traffic>);

impl TrafficTable {
    fn add(&mut self, queue: Queue, messages: Vec<String>, replies: Vec<String>) {
        let traffic = self.0.entry(queue.name).or_default();
        traffic.messages.extend(messages);
        traffic.replies.extend(replies);
    }

    fn add_game<Api: ListedGame>(&mut self, messages: &mut Messages) {
        let game = Api::INFO;
        self.add(topology::inbox(game.name), vec![messages.creation::<Api::NewGame>()], messages.inbox_replies());
        self.add(topology::recent(game.name), messages.events(|name| name == game.name), vec![]);
        self.add(topology::queries(game.name), vec![messages.query::<Api>()], messages.document_replies());
        for service in game.services {
            let prefix = game.queue_prefix(service);
            self.add(topology::commands(prefix), vec![messages.command::<Api>()], messages.command_replies());
            if game.is_study {
                self.add(topology::shards(game.name), vec![messages.shard()], messages.shard_replies());
            } else {
                self.add(topology::turns(prefix, false), vec![messages.turn()], vec![]);
            }
            if game.has_long_turns {
                self.add(topology::turns(prefix, true), vec![messages.turn()], vec![]);
                self.add(topology::stops(prefix), vec![messages.command::<Api>()], messages.command_replies());
            }
        }
    }

    fn of_every_queue(messages: &mut Messages) -> Self {
        let mut table = Self::default();
        visit_games(&mut GameTraffic { table: &mut table, messages });
        table.add(topology::inbox(three::GAME), vec![messages.posted_move()], vec![]);
        table.add(topology::ledger_append(), messages.changes(), vec![messages.verdict()]);
        table.add(topology::ledger_requests(), vec![messages.ledger_request()], vec![messages.ledger_reply()]);
        table.add(topology::ledger_transfers(), vec![messages.ledger_request()], vec![messages.ledger_reply()]);
        table.add(Queue::named(classic::REQUESTS), vec![messages.classic_request()], messages.document_replies());
        let default_game_events = topology::default_game_events(GameId(classic::DEFAULT_GAME));
        table.add(default_game_events, messages.events(|game| game == life::GAME), vec![]);
        table.add(topology::classic_states(), vec![messages.game_state()], vec![]);
        table.add(topology::dead_letters(), vec![messages.dead_letter()], vec![]);
        table
    }
}

struct GameTraffic<'a> {
    table: &'a mut TrafficTable,
    messages: &'a mut Messages,
}

impl GameVisitor for GameTraffic<'_> {
    fn visit_game<Api: ListedGame>(&mut self) {
        self.table.add_game::<Api>(self.messages);
    }
}

pub fn all(messages: &mut Messages) -> Vec<Channel> {
    let TrafficTable(traffic) = TrafficTable::of_every_queue(messages);
    let mut channels = vec![exchange(messages)];
    for role in catalog() {
        channels.push(Channel::of_queue(&role, traffic[&role.queue.name].clone()));
    }
    channels.push(feed(messages));
    channels.push(cluster_probe(messages));

    let description = "The queue that an inbox message names in `reply_to`. A reply has that message's `correlation_id`, \
                       or else its `message_id`. Without a `reply_to`, a refusal goes to `dead-letters`.";
    channels.push(Channel::of_replies(REPLIES, true, description, messages.inbox_replies()));
    let mut replies = messages.caller_answers();
    replies.extend(channels.iter().filter(|it| !it.is_public).flat_map(|it| it.traffic.replies.clone()));
    let description = "Answers between services, by RabbitMQ's direct reply-to, which needs no queue.";
    channels.push(Channel::of_replies(SERVICE_REPLIES, false, description, replies));
    channels
}

fn exchange(messages: &mut Messages) -> Channel {
    let roles = catalog();
    let turn_queues = roles.iter().filter_map(|role| role.queue.topic.as_deref()?.strip_prefix("*.*."));
    let statuses = [Status::Running].into_iter().chain(Status::AT_REST).map(Status::as_str);
    let mut next: Vec<&str> = statuses.chain([DELETED]).collect();
    next.extend(turn_queues);
    let details = json!({
        "address": "{game}.{gameId}.{next}",
        "description": "The topic exchange. To subscribe, bind a queue of your own to it: `#` gives all events, \
            `*.*.finished` the endings, and `three.*.waiting` the games of Three that wait for a move. Every recorded \
            event is published at least once, in order within its game but for repeats, which have the same `eventId`.",
        "parameters": {
            "game": {"description": "The kind of game.", "enum": Vec::from_iter(GAMES.iter().map(|game| game.name))},
            "gameId": {"description": "The game's id."},
            "next": {"description": "The queue of whoever moves next, or else the game's status.", "enum": next},
        },
        "bindings": {"amqp": {
            "is": "routingKey",
            "exchange": {"name": EXCHANGE, "type": "topic", "durable": true, "autoDelete": false},
            "bindingVersion": BINDING_VERSION,
        }},
        "x-sent-by": ["ledger"],
        "x-taken-by": [OUTSIDE],
    });
    let traffic = Traffic { messages: messages.events(|_| true), replies: vec![] };
    Channel { title: EXCHANGE.into(), is_public: true, action: Some("send"), traffic, details }
}

fn feed(messages: &mut Messages) -> Channel {
    let traffic = Traffic { messages: messages.events(|_| true), replies: vec![] };
    let mut feed =
        Channel::of_queue(&role_of_unlisted(&format!("{}{{name}}", warren_bus::FEED_QUEUE_PREFIX), true), traffic);
    feed.title = "feed".into();
    feed.details["parameters"]["name"]["description"] = "Its purpose, its replica and a random part.".into();
    feed.details["bindings"]["amqp"]["queue"] = json!({"durable": false, "exclusive": true, "autoDelete": true});
    feed
}

/// The bus declares this queue itself, so the catalog does not have it.
fn cluster_probe(messages: &mut Messages) -> Channel {
    let role = role_of_unlisted(warren_bus::CLUSTER_PROBE_QUEUE, false);
    Channel::of_queue(&role, Traffic { messages: vec![messages.probe()], replies: vec![] })
}

impl Channel {
    fn of_queue(role: &QueueRole, traffic: Traffic) -> Self {
        let queue = &role.queue;
        let mut details = json!({
            "address": queue.name,
            "description": role.description,
            "bindings": {"amqp": {
                "is": "queue",
                "queue": {"name": queue.name, "durable": true, "exclusive": false, "autoDelete": false},
                "bindingVersion": BINDING_VERSION,
            }},
            "x-sent-by": role.sent_by,
            "x-taken-by": role.taken_by,
        });
        if let Some(topic) = &queue.topic {
            details["x-bound-to"] = json!([topic]);
        }
        if let Some(bound) = queue.bound {
            let overflow = if bound.when_full == WhenFull::Refuse { "reject-publish" } else { "drop-head" };
            details["x-limit"] = json!({"messages": bound.messages, "bytes": bound.bytes, "overflow": overflow});
        }
        let warren_takes = role.taken_by.iter().any(|&taker| taker != OUTSIDE);
        Self {
            title: queue.name.clone(),
            is_public: role.sent_by.contains(&OUTSIDE) || role.taken_by.contains(&OUTSIDE),
            action: Some(if warren_takes { "receive" } else { "send" }),
            traffic,
            details,
        }
    }

    fn of_replies(title: &str, is_public: bool, description: &str, messages: Vec<String>) -> Self {
        let details = json!({"address": null, "description": description});
        Self { title: title.into(), is_public, action: None, traffic: Traffic { messages, replies: vec![] }, details }
    }

    /// Its key in the document, where not every tool allows dots.
    pub fn id(&self) -> String {
        self.title.replace('.', "_")
    }

    pub fn to_json(&self) -> Value {
        let mut channel = self.details.clone();
        channel["title"] = self.title.as_str().into();
        let entry = |name: &String| (name.clone(), json!({"$ref": format!("#/components/messages/{name}")}));
        channel["messages"] = Map::from_iter(self.traffic.messages.iter().map(entry)).into();
        channel["x-public"] = self.is_public.into();
        channel
    }

    /// With its id.
    pub fn operation(&self) -> Option<(String, Value)> {
        let action = self.action?;
        let summary = if action == "send" { "Warren sends to" } else { "Warren takes from" };
        let mut operation = references(&self.id(), &self.traffic.messages);
        operation["action"] = action.into();
        operation["summary"] = format!("{summary} `{}`.", self.title).into();
        if !self.traffic.replies.is_empty() {
            let channel = if self.is_public { REPLIES } else { SERVICE_REPLIES };
            operation["reply"] = references(channel, &self.traffic.replies);
            operation["reply"]["address"] =
                json!({"description": "The AMQP property `reply_to`.", "location": "$message.header#/reply_to"});
        }
        Some((format!("{action}_{}", self.id()), operation))
    }
}

fn references(channel: &str, messages: &[String]) -> Value {
    let message = |name| json!({"$ref": format!("#/channels/{channel}/messages/{name}")});
    json!({"channel": {"$ref": format!("#/channels/{channel}")}, "messages": Vec::from_iter(messages.iter().map(message))})
}

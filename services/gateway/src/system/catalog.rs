//! Warren's durable queues, with who sends to each and who takes from it. A new game gets its queues from `GAMES`.

use serde::Serialize;
use utoipa::ToSchema;
use warren_api::{GAMES, GameInfo, classic, life};
use warren_bus::Queue;
use warren_messaging::topology;
use warren_protocol::GameId;

pub const GATEWAY: &str = "gateway";
pub const LEDGER: &str = "ledger";
/// Stands for any person or program that is not one of Warren's services.
pub const OUTSIDE: &str = "outside";

/// What a queue is for, and so whether messages that stay in it are a sign of trouble.
#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum QueueKind {
    /// A service takes each message as soon as it can.
    Work,
    /// It keeps messages until someone asks for them.
    Store,
    /// Like a store, but it exists only with `WARREN_RECENT_QUEUES`.
    Recent,
    /// A gateway's private queue of live events.
    Feed,
    /// Another program made it.
    Outside,
}

pub struct QueueRole {
    pub queue: Queue,
    pub kind: QueueKind,
    /// Absent if all games share the queue.
    pub game: Option<&'static str>,
    pub description: &'static str,
    pub sent_by: Vec<&'static str>,
    pub taken_by: Vec<&'static str>,
}

impl QueueRole {
    fn work(queue: Queue, description: &'static str, sent_by: &[&'static str], taken_by: &[&'static str]) -> Self {
        Self {
            queue,
            kind: QueueKind::Work,
            game: None,
            description,
            sent_by: sent_by.into(),
            taken_by: taken_by.into(),
        }
    }
}

pub fn catalog() -> Vec<QueueRole> {
    let mut roles = ledger_queues();
    for game in GAMES {
        let mut own = game_queues(game);
        if game.name == life::GAME {
            add_classic_life(&mut own);
        }
        roles.extend(own.into_iter().map(|role| QueueRole { game: Some(game.name), ..role }));
    }
    let description = "Messages that could not be used, each with its queue and the reason in headers.";
    let dead_letters = QueueRole::work(topology::dead_letters(), description, &all_services(), &[OUTSIDE]);
    roles.push(QueueRole { kind: QueueKind::Store, ..dead_letters });
    roles
}

/// A queue that only the broker knows of. `is_bound` is whether it gets events from the exchange.
pub fn role_of_unlisted(name: &str, is_bound: bool) -> QueueRole {
    let queue = Queue::named(name);
    if name.starts_with(warren_bus::FEED_QUEUE_PREFIX) {
        let description = "Live events for one gateway's viewers and waiting requests. It goes when the gateway does.";
        return QueueRole { kind: QueueKind::Feed, ..QueueRole::work(queue, description, &[LEDGER], &[GATEWAY]) };
    }
    if name == warren_bus::CLUSTER_PROBE_QUEUE {
        let description = "Empty messages that test whether a node of a cluster is with the majority.";
        return QueueRole { kind: QueueKind::Store, ..QueueRole::work(queue, description, &all_services(), &[]) };
    }
    let (description, sender) = match is_bound {
        true => ("Another program's subscription to events.", LEDGER),
        false => ("Another program's queue. It is not bound to Warren's exchange.", OUTSIDE),
    };
    QueueRole { kind: QueueKind::Outside, ..QueueRole::work(queue, description, &[sender], &[OUTSIDE]) }
}

/// The services that play games. Studies are played by some of the same.
pub fn workers() -> impl Iterator<Item = &'static str> {
    GAMES.iter().filter(|game| !game.is_study).flat_map(|game| game.services).copied()
}

fn all_services() -> Vec<&'static str> {
    [GATEWAY, LEDGER].into_iter().chain(workers()).collect()
}

fn ledger_queues() -> Vec<QueueRole> {
    let senders: Vec<_> = [GATEWAY].into_iter().chain(workers()).collect();
    [
        (topology::ledger_append(), "Proposals of new events, and claims, renewals and deletions."),
        (topology::ledger_requests(), "Reads, and the changes that a stop makes."),
        (topology::ledger_transfers(), "Chunks of boards, maps and imports."),
    ]
    .map(|(queue, description)| QueueRole::work(queue, description, &senders, &[LEDGER]))
    .into()
}

fn game_queues(game: &GameInfo) -> Vec<QueueRole> {
    let description = "Requests from other programs: the JSON that the game's creation route takes.";
    let mut roles = vec![QueueRole::work(topology::inbox(game.name), description, &[OUTSIDE], &[GATEWAY])];
    for &service in game.services {
        let mut add =
            |queue, description, sender| roles.push(QueueRole::work(queue, description, &[sender], &[service]));
        let prefix = game.queue_prefix(service);
        if game.is_study {
            add(
                topology::turns(prefix, true),
                "A turn for each running study. Whoever takes it sends out the shards.",
                LEDGER,
            );
            add(topology::shards(game.name), "Pieces of running studies, for which all the workers compete.", service);
        } else {
            let turns =
                "Turns: a game's last event, with its state in a header. One that follows a pause is sent by name.";
            add(topology::turns(prefix, false), turns, LEDGER);
        }
        add(topology::commands(prefix), "Requests to create or change a game.", GATEWAY);
        if game.has_long_turns && !game.is_study {
            add(topology::turns(prefix, true), "Turns that take more than 100 ms. They wait here for a slot.", LEDGER);
        }
        if game.has_long_turns {
            add(topology::stops(prefix), "Commands that stop a game, which never wait behind others.", GATEWAY);
        }
    }
    let description = "Requests that change nothing, such as for a verification.";
    roles.push(QueueRole::work(topology::queries(game.name), description, &[GATEWAY], game.services));
    let description = "The last 1,000 events of this kind of game, to read in the RabbitMQ UI.";
    let recent = QueueRole::work(topology::recent(game.name), description, &[LEDGER], &[OUTSIDE]);
    roles.push(QueueRole { kind: QueueKind::Recent, ..recent });
    roles
}

/// The classic routes are served by Life's worker, which is also a client of the default game.
fn add_classic_life(roles: &mut Vec<QueueRole>) {
    let worker = life::SERVICE;
    let requests = [topology::commands(worker), topology::stops(worker), topology::queries(life::GAME)];
    for role in roles.iter_mut().filter(|role| requests.contains(&role.queue)) {
        role.sent_by.push(worker);
    }
    let description = "Requests of the classic routes, such as /start and /queue/dequeue.";
    roles.push(QueueRole::work(Queue::named(classic::REQUESTS), description, &[GATEWAY], &[worker]));
    let events = topology::default_game_events(GameId(classic::DEFAULT_GAME));
    let description = "The default game's latest event, as a signal to put new generations in life.states.";
    roles.push(QueueRole::work(events, description, &[LEDGER], &[worker]));
    let description = "The classic queue of game states. They stay until a classic route takes them.";
    let states = QueueRole::work(topology::classic_states(), description, &[worker], &[worker]);
    roles.push(QueueRole { kind: QueueKind::Store, ..states });
}

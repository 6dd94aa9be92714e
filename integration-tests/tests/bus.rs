//! One set of tests for both buses, and for both types of queue.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::future::join_all;
use warren_bus::{
    AmqpBus, AmqpSettings, Bound, Bus, BusError, Depth, MemoryBus, Message, Queue, QueueType, Route, WhenFull,
};
use warren_integration_tests::{Broker, PATIENCE, eventually};

type Shared = Arc<dyn Bus>;

macro_rules! on_both {
    ($($test:ident),*) => {$(
        mod $test {
            #[tokio::test]
            async fn embedded() {
                super::$test(std::sync::Arc::new(super::MemoryBus::default())).await;
            }

            #[tokio::test]
            #[ignore = "needs RabbitMQ: run ./scripts/test"]
            async fn rabbitmq() {
                super::$test(super::connect(&super::Broker::shared().await, super::QueueType::Classic).await).await;
            }

            #[tokio::test]
            #[ignore = "needs RabbitMQ: run ./scripts/test"]
            async fn rabbitmq_quorum() {
                super::$test(super::connect(&super::Broker::shared().await, super::QueueType::Quorum).await).await;
            }
        }
    )*};
}

on_both!(
    messages_wait_in_order_with_their_labels,
    a_consumer_holds_no_more_than_its_prefetch,
    what_is_not_acknowledged_comes_again,
    topics_reach_queues_and_feeds,
    requests_get_their_own_answers_or_expire,
    a_full_queue_refuses_or_drops_its_oldest,
    a_full_queue_keeps_no_event_from_the_others
);

fn start(urls: Vec<String>, queue_type: QueueType) -> Shared {
    Arc::new(AmqpBus::start(AmqpSettings { urls, client_name: "test".into(), queue_type }).unwrap())
}

async fn connect(broker: &Broker, queue_type: QueueType) -> Shared {
    let bus = start(vec![broker.url()], queue_type);
    eventually("a connection", async || bus.outage().is_none().then_some(())).await;
    bus
}

fn numbered(number: u8) -> Message {
    Message::new("TEST", "game", vec![number])
}

async fn filled(bus: &Shared, queue: Queue, count: u8) -> Queue {
    bus.declare(&queue).await.unwrap();
    let route = queue.route();
    assert!(join_all((0..count).map(|number| bus.publish(&route, numbered(number)))).await.iter().all(Result::is_ok));
    queue
}

async fn drain(bus: &Shared, queue: &Queue) -> Vec<u8> {
    let mut numbers = Vec::new();
    while let Some(delivery) = bus.take(&queue.name).await.unwrap() {
        numbers.push(delivery.message.body[0]);
        delivery.ack().await;
    }
    numbers
}

async fn until_depth(bus: &Shared, queue: &Queue, waiting: u32, consumers: u32) {
    eventually("a depth", async || (bus.declare(queue).await == Ok(Depth { waiting, consumers })).then_some(())).await;
}

async fn messages_wait_in_order_with_their_labels(bus: Shared) {
    let queue = filled(&bus, Queue::named("plain"), 100).await;
    assert_eq!(drain(&bus, &queue).await, Vec::from_iter(0..100));

    let sent = numbered(7).with_header("turn", "é".repeat(32 << 10));
    bus.publish(&queue.route(), sent.clone()).await.unwrap();
    assert_eq!(bus.take(&queue.name).await.unwrap().unwrap().message, sent);
    until_depth(&bus, &queue, 1, 0).await;
    bus.purge(&queue.name).await.unwrap();
    until_depth(&bus, &queue, 0, 0).await;
}

async fn a_consumer_holds_no_more_than_its_prefetch(bus: Shared) {
    let queue = filled(&bus, Queue::named("plain"), 5).await;
    let mut consumer = bus.consume(&queue, 2);
    let (first, second) = (consumer.next().await.unwrap(), consumer.next().await.unwrap());
    assert!(tokio::time::timeout(Duration::from_millis(100), consumer.next()).await.is_err());
    first.ack().await;
    let third = consumer.next().await.unwrap();
    until_depth(&bus, &queue, 2, 1).await;

    // What is in hand can still be finished after the consumer has stopped taking more.
    drop(consumer);
    tokio::time::sleep(Duration::from_millis(100)).await;
    second.ack().await;
    drop(third);
    until_depth(&bus, &queue, 3, 0).await;
    assert_eq!(BTreeSet::from_iter(drain(&bus, &queue).await), [2, 3, 4].into());
}

async fn what_is_not_acknowledged_comes_again(bus: Shared) {
    let queue = filled(&bus, Queue::named("plain"), 2).await;
    let mut consumer = bus.consume(&queue, 1);
    let first = consumer.next().await.unwrap();
    assert!(!first.redelivered);
    drop(first);
    // More often than a quorum queue allows by default.
    for _ in 0..25 {
        let again = consumer.next().await.unwrap();
        assert_eq!((again.message.body[0], again.redelivered), (0, true));
    }
}

async fn topics_reach_queues_and_feeds(bus: Shared) {
    let with_topic = |name: &str, topic: &str| Queue { topic: Some(topic.into()), ..Queue::named(name) };
    let short = filled(&bus, with_topic("short", "*.*.worker"), 0).await;
    let all = filled(&bus, with_topic("all", "life.#"), 0).await;
    let publish = async |key: &str, number| bus.publish(&Route::Topic(key.into()), numbered(number)).await.unwrap();
    let (subscription, mut feed) = bus.subscribe();
    subscription.bind("ping").await;
    eventually("the feed", async || {
        publish("ping", 0).await;
        tokio::time::timeout(Duration::from_millis(50), feed.next()).await.ok()
    })
    .await;

    subscription.bind("*.a.#").await;
    publish("life.a.worker", 1).await;
    publish("life.a.worker.long", 2).await;
    publish("three.b.worker", 3).await;
    subscription.unbind("*.a.#").await;
    publish("life.a.paused", 4).await;
    publish("ping", 5).await;

    let heard = feed.map(|message| message.body[0]).filter(|&number| std::future::ready(number > 0)).take(3);
    assert_eq!(heard.collect::<Vec<_>>().await, [1, 2, 5]);
    assert_eq!((drain(&bus, &short).await, drain(&bus, &all).await), (vec![1, 3], vec![1, 2, 4]));
}

async fn requests_get_their_own_answers_or_expire(bus: Shared) {
    let queue = filled(&bus, Queue::named("requests"), 0).await;
    assert_eq!(bus.request(&queue.name, numbered(99), Duration::from_millis(50)).await, Err(BusError::NoAnswer));
    tokio::time::sleep(Duration::from_millis(500)).await;

    let answering = async {
        let requests: Vec<_> = bus.consume(&queue, 10).take(3).collect().await;
        for request in requests.into_iter().rev() {
            assert_ne!(request.message.body[0], 99, "an expired request was delivered");
            bus.reply(&request.message, numbered(request.message.body[0] * 2)).await.unwrap();
            request.ack().await;
        }
    };
    let asking = join_all(
        [1, 2, 3].map(async |number| bus.request(&queue.name, numbered(number), PATIENCE).await.unwrap().body[0]),
    );
    assert_eq!(tokio::join!(asking, answering).0, [2, 4, 6]);
}

async fn a_full_queue_refuses_or_drops_its_oldest(bus: Shared) {
    let bounded = |name: &str, when_full| Queue {
        bound: Some(Bound { messages: 3, bytes: 1_000, when_full }),
        ..Queue::named(name)
    };
    let refusing = filled(&bus, bounded("refusing", WhenFull::Refuse), 3).await;
    // A quorum queue finds that it is full a message or two late.
    let mut taken = 3;
    while bus.publish(&refusing.route(), numbered(taken)).await != Err(BusError::Full) {
        taken += 1;
        assert!(taken < 6);
    }
    assert_eq!(drain(&bus, &refusing).await, Vec::from_iter(0..taken));
    let dropping = filled(&bus, bounded("dropping", WhenFull::DropOldest), 5).await;
    assert_eq!(drain(&bus, &dropping).await, [2, 3, 4]);
}

async fn a_full_queue_keeps_no_event_from_the_others(bus: Shared) {
    let subscriber = |name: &str| Queue { topic: Some("#".into()), ..Queue::named(name) };
    let bound = Some(Bound { messages: 1, bytes: 1_000, when_full: WhenFull::Refuse });
    filled(&bus, Queue { bound, ..subscriber("full") }, 0).await;
    let roomy = filled(&bus, subscriber("roomy"), 0).await;
    let mut outcome = Ok(());
    for number in 0..6 {
        outcome = bus.publish(&Route::Topic("an.event".into()), numbered(number)).await;
    }
    assert_eq!(outcome, Err(BusError::Full));
    assert_eq!(drain(&bus, &roomy).await, Vec::from_iter(0..6));
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_consumer_outlives_its_queue_and_a_dead_address_is_passed_over() {
    let broker = Broker::shared().await;
    let urls = vec![broker.url_through(warren_integration_tests::free_port()), broker.url()];
    let bus = start(urls, QueueType::Classic);
    let queue = Queue::named("plain");
    let mut consumer = bus.consume(&queue, 1);
    until_depth(&bus, &queue, 0, 1).await;
    broker.delete(&queue.name).await;
    until_depth(&bus, &queue, 0, 1).await;
    bus.publish(&queue.route(), numbered(1)).await.unwrap();
    assert_eq!(consumer.next().await.unwrap().message.body[0], 1);
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_queue_of_the_other_type_is_named_until_it_is_gone() {
    for (found, wanted) in [(QueueType::Classic, QueueType::Quorum), (QueueType::Quorum, QueueType::Classic)] {
        let broker = Broker::shared().await;
        let queue = filled(&connect(&broker, found).await, Queue::named("plain"), 0).await;
        let bus = connect(&broker, wanted).await;
        let _consumer = bus.consume(&queue, 1);
        let wrong = BusError::WrongType { queue: queue.name.clone(), wanted };
        eventually("the reason", async || bus.outage().filter(|outage| *outage == wrong)).await;
        broker.delete(&queue.name).await;
        until_depth(&bus, &queue, 0, 1).await;
    }
}

//! A game that was written against release 0.1.0's `Game` trait still plays.
#![allow(deprecated)]

use std::sync::Arc;

use clap::Parser;
use serde_json::json;
use uuid::Uuid;
use warren_bus::MemoryBus;
use warren_events::ledger::{Decision, Next, Receipt};
use warren_events::service::{Command, Query, Question};
use warren_events::{Draft, END_GAME, GameEvent, Problem, START_GAME, Status, Verification, time};
use warren_integration_tests::{PATIENCE, eventually};
use warren_ledger::LedgerArgs;
use warren_service::worker::{self, Role, WorkerArgs};
use warren_service::{Answer, Client, Context, Game, Node, Standing};

const SERVICE: &str = "launcher";

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    worker: WorkerArgs,
}

struct Countdown;

fn decision(kind: &str, left: u32) -> Decision {
    let next = if left == 0 { Next::Finish } else { Next::turn_of(SERVICE) };
    Decision::new(vec![Draft::of(&json!({"type": kind, "left": left}))], &left, next)
}

impl Game for Countdown {
    const NAME: &'static str = "countdown";
    type State = u32;
    type Command = u32;
    type Query = ();
    type Replay = ();

    fn command(&self, from: u32, _: Option<Standing<u32>>, _: &Context) -> Result<Option<Decision>, Problem> {
        Ok(Some(decision(START_GAME, from)))
    }

    fn turn(&self, left: u32, _: &Context) -> Result<Decision, Problem> {
        Ok(decision(if left == 1 { END_GAME } else { "TICK" }, left - 1))
    }

    fn query(&self, (): (), game: Option<Standing<u32>>, context: &Context) -> Result<Answer, Problem> {
        Ok(Answer::json(&context.existing(game)?.state))
    }

    fn replay(&self, (): &mut (), event: &GameEvent, _: &Context) -> Result<(), Problem> {
        if event.fields.contains_key("left") { Ok(()) } else { Err(Problem::bad_input("it is not of a countdown")) }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_game_of_the_released_trait_plays_answers_and_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let database = format!("--database-url=sqlite://{}", folder.path().join("warren.db").display());
    let args = Args::parse_from(["test", &database]);
    let node = Node::new(Arc::new(MemoryBus::default()));
    let client = Client::new(node.clone());

    let playing = async {
        let game_id = Uuid::now_v7();
        let deadline = time::after(time::now(), PATIENCE);
        let receipt = Receipt { id: Uuid::now_v7(), deadline, fingerprint: None };
        let create = Command { game_id, new_game: true, receipt, body: json!(3) };
        eventually("the services", async || client.command(SERVICE, &create).await.ok()).await;
        let finished = async || client.game(game_id).await.ok().filter(|game| game.summary.status == Status::Finished);
        assert_eq!(eventually("the end", finished).await.summary.sequence, 3);

        let ask = async |question| {
            let document = client.query(Countdown::NAME, &Query { deadline, question }).await.unwrap();
            client.unpack(document.content).await.unwrap()
        };
        assert_eq!(ask(Question::Ask { game_id: Some(game_id), body: json!(null) }).await, "0");
        let verification: Verification = serde_json::from_slice(&ask(Question::Verify { game_id }).await).unwrap();
        assert_eq!((verification.valid, verification.events), (true, 4));
        node.stop.cancel();
    };
    let (ledger, (), ()) = tokio::join!(
        warren_ledger::run(node.clone(), &args.ledger),
        worker::run(node.clone(), Countdown, Role { service: SERVICE, has_long_turns: false }, &args.worker),
        playing,
    );
    ledger.unwrap();
}

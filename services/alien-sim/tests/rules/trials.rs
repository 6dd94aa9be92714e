//! Trials as a game. What all studies share is tested here too, since trials use all of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use serde_json::{Value, json};
use warren_alien_sim::{TrialsGame, TrialsStudy};
use warren_aliens::{Limits, Map, Trials};
use warren_api::trials::TrialsSettings;
use warren_events::{BlobId, Problem, ProblemKind, Status, from_value};
use warren_game::study::{ShardEngine, ShardQueue, StudyGame, StudyRules};
use warren_game::{Archive, Context, Depth, Scenario};
use warren_host::Purpose;
use warren_protocol::{EventPage, EventQuery, PlayedShard, ShardRequest};

use crate::helpers::{assert_refused, create, square_map};

type Game = Scenario<StudyRules<TrialsGame>>;

const DEPTHS: [Depth; 3] = [Depth::EventsOnly, Depth::Replay, Depth::ReplayAll];

/// A worker whose shards each take a third of a turn's slice, on Tokio's paused clock.
struct SlowWorker {
    /// Says whether to answer the shard from this index with the tally of other trials.
    lies_about: fn(u64) -> bool,
}

#[async_trait]
impl ShardQueue for SlowWorker {
    fn own_threads(&self) -> u16 {
        1
    }

    async fn play(&self, mut request: ShardRequest, context: &Context) -> Result<PlayedShard, Problem> {
        tokio::time::sleep(Duration::from_millis(350)).await;
        if (self.lies_about)(request.first) {
            request.first += 1_000;
        }
        let mut engine = ShardEngine::new(&TrialsGame::offline(), &request, context).await?;
        let played = engine.play(&request, 1, context).await?;
        Ok(PlayedShard { microseconds: 350_000, ..played })
    }
}

async fn given(settings: Value, lies_about: fn(u64) -> bool) -> Game {
    let mut game = Scenario::new(StudyRules::new(Arc::new(TrialsGame::offline()), Arc::new(SlowWorker { lies_about })));
    game.command(create(&square_map(6).await, settings)).await.unwrap();
    game
}

async fn two_points() -> Game {
    given(json!({"aliens": "10,30", "trials": 8, "seed": 5, "maxMoves": 50}), |_| false).await
}

/// Each turn starts from what the one before has stored.
async fn play_on(game: &mut Game) {
    while game.manifest().summary.status == Status::Running {
        game.turn(1, 1).await.unwrap();
    }
}

async fn whole_result(game: &Game) -> Bytes {
    let blob = from_value(game.manifest().summary.result["resultBlob"].clone()).unwrap();
    game.context.load(&blob).await.unwrap()
}

async fn flaw(game: &Game, depth: Depth) -> Option<String> {
    game.verify(depth).await.unwrap().flaw.map(|flaw| flaw.reason)
}

async fn assert_valid(game: &Game) {
    for depth in DEPTHS {
        assert_eq!(flaw(game, depth).await, None, "{depth:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_list_and_a_search_give_the_bytes_of_a_run_on_threads_and_verify_at_any_moment() {
    for (goal, wanted) in [("aliens", "10,30"), ("destroy", "25%")] {
        let mut game = given(json!({goal: wanted, "trials": 8, "seed": 5, "maxMoves": 50}), |_| false).await;
        assert_valid(&game).await;
        game.turn(1, 1).await.unwrap();
        assert_eq!(game.manifest().summary.status, Status::Running);
        assert_valid(&game).await;
        play_on(&mut game).await;
        assert_valid(&game).await;

        let TrialsSettings { plan, .. } = game.manifest().summary.settings_as().unwrap();
        let map = Map::parse(&square_map(6).await, &Limits::MAX, 1).unwrap();
        let study = TrialsStudy::new(plan.clone(), map.cities(), &Limits::MAX).unwrap();
        let tally = warren_study::run(&study, || Trials::new(&map, &plan), 3, &AtomicBool::new(false), |_, _| {});
        let local = study.result(&tally);
        assert_eq!(whole_result(&game).await, serde_json::to_string(&local).unwrap());
        assert_eq!(local.extent.done, local.extent.total);
        assert_eq!(local.report.needed.is_some(), goal == "destroy");
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_study_keeps_its_result_so_far() {
    let mut game = two_points().await;
    game.turn(1, 1).await.unwrap();
    let progress = game.manifest().summary.progress.clone().unwrap();
    assert_eq!((&*progress.total, &*progress.unit, &*progress.workers[0].name), ("16", "trials", "offline"));
    let so_far = whole_result(&game).await;

    let events = game.command(json!("cancel")).await.unwrap();
    assert_eq!((&events[0]["type"], &events[0]["cancelled"]), (&json!("END_GAME"), &json!(true)));
    assert_eq!(events[0]["done"].to_string(), progress.done);
    assert_eq!(game.manifest().summary.result["cancelled"], true);
    assert_eq!(whole_result(&game).await, so_far);
    assert_valid(&game).await;
    assert_refused(game.command(json!("cancel")).await, ProblemKind::Conflict, "already finished");
}

#[tokio::test(start_paused = true)]
async fn a_sample_finds_a_worker_that_always_lies_and_a_full_replay_one_that_lies_once() {
    let settings = json!({"aliens": 30, "trials": 12, "seed": 5, "maxMoves": 50});
    let mut always = given(settings.clone(), |_| true).await;
    play_on(&mut always).await;
    assert_eq!(flaw(&always, Depth::EventsOnly).await, None);
    assert!(flaw(&always, Depth::Replay).await.unwrap().contains("but the rules give"));

    let mut once = given(settings, |first| first == 1).await;
    play_on(&mut once).await;
    assert!(flaw(&once, Depth::ReplayAll).await.unwrap().contains("but the rules give"));
}

#[tokio::test(start_paused = true)]
async fn a_stored_tally_or_result_of_other_trials_is_found_at_any_depth() {
    let mut other = given(json!({"aliens": "10,30", "trials": 8, "seed": 99, "maxMoves": 50}), |_| false).await;
    play_on(&mut other).await;
    for part in ["tally", "result"] {
        let mut game = two_points().await;
        play_on(&mut game).await;
        let blob: BlobId = from_value(other.manifest().state["checkpoint"][part].clone()).unwrap();
        game.context.store(other.context.load(&blob).await.unwrap()).await.unwrap();
        let manifest = game.manifest_mut();
        manifest.state["checkpoint"][part] = json!(blob);
        manifest.summary.result["resultBlob"] = manifest.state["checkpoint"]["result"].clone();
        manifest.blobs.push(blob);
        for depth in DEPTHS {
            assert!(flaw(&game, depth).await.is_some(), "{part} at {depth:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn each_citys_chance_is_given_for_a_point_and_as_csv() {
    let mut game = two_points().await;
    assert_refused(game.query(json!({"cities": {}})).await, ProblemKind::Conflict, "no trial has been played");
    play_on(&mut game).await;
    let ask = async |query| serde_json::from_slice::<Value>(&game.query(query).await.unwrap()).unwrap();

    let largest = ask(json!({"cities": {}})).await;
    assert_eq!((&largest["aliens"], &largest["trials"]), (&json!(30), &json!(8)));
    let chances = ask(json!({"cities": {"aliens": 10}})).await["chances"].take();
    let chances: Vec<f64> = from_value(chances).unwrap();
    let result: Value = serde_json::from_slice(&whole_result(&game).await).unwrap();
    assert_eq!(json!(chances.iter().sum::<f64>()), result["points"][0]["destroyed"]["mean"]);
    assert_refused(game.query(json!({"cities": {"aliens": 11}})).await, ProblemKind::NotFound, "11 aliens");

    let csv = String::from_utf8(game.query(json!("citiesCsv")).await.unwrap()).unwrap();
    assert_eq!((csv.lines().next(), csv.lines().count()), (Some("city,10,30"), 37));
    assert_eq!(game.query(json!("map")).await.unwrap(), square_map(6).await);
    assert_eq!(ask(json!("layout")).await["cities"].as_array().unwrap().len(), 36);
}

#[tokio::test]
async fn settings_are_refused_before_the_map_is_read() {
    for (settings, kind, words) in [
        (json!({}), ProblemKind::BadInput, "either `aliens`"),
        (json!({"aliens": 2, "trials": 0}), ProblemKind::BadInput, "at least 1 trial"),
        (json!({"aliens": 2, "trials": "1e8"}), ProblemKind::PastLimit, "the limit is 10000000"),
        (json!({"aliens": "1..1000/1"}), ProblemKind::BadInput, "100"),
        (json!({"aliens": 2000}), ProblemKind::PastLimit, "WARREN_MAX_ALIENS"),
    ] {
        let mut game = Scenario::new(StudyRules::offline(TrialsGame::new(Limits { aliens: 1000, ..Limits::MAX }, 1)));
        assert_refused(game.command(create(b"not north=a map=", settings)).await, kind, words);
    }
}

struct CountedLoads(Arc<dyn Archive>, AtomicU32);

#[async_trait]
impl Archive for CountedLoads {
    async fn load(&self, id: &BlobId, purpose: Purpose) -> Result<Bytes, Problem> {
        self.1.fetch_add(1, Ordering::Relaxed);
        tokio::task::yield_now().await;
        self.0.load(id, purpose).await
    }

    async fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        self.0.store(bytes).await
    }

    async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        self.0.events(query).await
    }
}

#[tokio::test]
async fn a_workers_engines_share_one_reading_of_the_map_and_free_it_with_the_last() {
    let game = two_points().await;
    let settings = game.manifest().summary.settings_as().unwrap();
    let archive = Arc::new(CountedLoads(game.context.archive.clone(), AtomicU32::new(0)));
    let context = Context { archive: archive.clone(), ..game.context.clone() };
    let free_at_first = context.host.memory.free_bytes();

    let worker = TrialsGame::offline();
    let engines = tokio::try_join!(worker.engine(&settings, &context), worker.engine(&settings, &context)).unwrap();
    assert_eq!(archive.1.load(Ordering::Relaxed), 1);
    drop(engines);
    assert_eq!(context.host.memory.free_bytes(), free_at_first);
}

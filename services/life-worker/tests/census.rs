//! The census as a game. What all studies share is tested with the trials, in `alien-sim`.

use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};
use warren_events::{Problem, ProblemKind, from_value};
use warren_game::study::StudyRules;
use warren_game::{Depth, Game, GameError, Job, Rules, Scenario, TurnStart};
use warren_host::{MIB, Memory};
use warren_life_worker::{CensusGame, CensusStudy};

async fn given(settings: &Value) -> Result<Scenario<StudyRules<CensusGame>>, Problem> {
    let mut game = Scenario::new(StudyRules::offline(CensusGame));
    game.command(json!({"create": {"settings": settings}})).await?;
    Ok(game)
}

#[tokio::test]
async fn a_census_gives_the_bytes_of_a_run_on_threads_and_verifies() {
    let settings = json!({"soups": "2e1", "seed": 7, "first": "1,000", "rule": "b3s23", "symmetry": "D2_x"});
    let mut game = given(&settings).await.unwrap();
    game.turn(u32::MAX, 1).await.unwrap();
    let summary = &game.manifest().summary;
    assert_eq!(
        summary.settings,
        json!({"soups": 20, "seed": "7", "first": 1000, "rule": "B3/S23", "symmetry": "D2_x"})
    );

    let study = CensusStudy::new(&from_value(settings).unwrap(), 0).unwrap();
    let local = study.result(&warren_study::run(&study, || study.engine(), 2, &AtomicBool::new(false), |_, _| {}));
    let stored = game.context.load(&from_value(summary.result["resultBlob"].clone()).unwrap()).await.unwrap();
    assert_eq!(stored, serde_json::to_string(&local).unwrap());
    assert!(local.report.objects[0].samples.iter().all(|index| (1000..1020).contains(index)));
    assert_eq!(game.verify(Depth::ReplayAll).await.unwrap().flaw, None);

    let csv = String::from_utf8(game.query(json!("objectsCsv")).await.unwrap()).unwrap();
    assert_eq!(csv.lines().count(), 1 + local.report.objects.len());
    assert!(csv.starts_with("apgcode,name,count,samples\n") && csv.contains("\nxs4_33,block,"), "{csv}");
}

#[tokio::test]
async fn however_many_studies_wait_there_is_memory_to_play_shards() {
    let mut scenario = given(&json!({})).await.unwrap();
    scenario.context.host.memory = Memory::new(200 * MIB);
    let game = Game::read(&scenario.manifest().state, &scenario.manifest().summary).unwrap();
    let rules = StudyRules::offline(CensusGame);
    let mut coordinators = Vec::new();
    let refusal = loop {
        match rules.start_turn(&game, &scenario.context).await {
            Ok(coordinator) => coordinators.push(coordinator),
            Err(refusal) => break refusal,
        }
    };
    assert!(matches!(refusal, GameError::Problem(Problem { kind: ProblemKind::Overloaded, .. })));
    assert!(coordinators.len() > 1);
    let memory = &scenario.context.host.memory;
    assert!(!memory.is_short() && memory.free_bytes() >= memory.largest_reservation() / 2);
}

#[tokio::test]
async fn a_census_whose_engine_would_not_fit_beside_its_coordinator_is_refused() {
    let mut game = Scenario::new(StudyRules::offline(CensusGame));
    game.context.host.memory = Memory::new(80 * MIB);
    let problem = game.command(json!({"create": {"settings": {}}})).await.unwrap_err();
    assert_eq!(problem.kind, ProblemKind::PastLimit, "{problem}");
}

#[tokio::test]
async fn a_coordinator_makes_way_for_a_study_that_waits_for_its_memory() {
    let mut scenario = given(&json!({})).await.unwrap();
    scenario.context.host.memory = Memory::new(100 * MIB);
    let game = Game::read(&scenario.manifest().state, &scenario.manifest().summary).unwrap();
    let rules = StudyRules::offline(CensusGame);
    let Ok(TurnStart::Job(first)) = rules.start_turn(&game, &scenario.context).await else { panic!("no job") };
    assert!(!first.holds_up_others());

    let make_way = async move {
        assert!(first.holds_up_others());
        drop(first);
    };
    let (second, ()) = tokio::join!(biased; rules.start_turn(&game, &scenario.context), make_way);
    assert!(second.is_ok());
}

#[tokio::test]
async fn a_missing_seed_is_picked_and_recorded() {
    let seed = async || given(&json!({})).await.unwrap().manifest().summary.settings["seed"].clone();
    assert_ne!(seed().await, seed().await);
}

#[tokio::test]
async fn bad_settings_are_refused_by_name() {
    for (settings, kind, words) in [
        (json!({"soups": 0}), ProblemKind::BadInput, "at least 1 soup"),
        (json!({"soups": "1000000001"}), ProblemKind::PastLimit, "the limit is 1000000000"),
        (json!({"first": "2^63"}), ProblemKind::PastLimit, "`first`"),
        (json!({"seed": 1.5}), ProblemKind::BadInput, "seed"),
        (json!({"symmetry": "C3"}), ProblemKind::BadInput, "C3"),
        (json!({"rule": "B3/S23:T10,10"}), ProblemKind::BadInput, "bounded"),
    ] {
        let Err(problem) = given(&settings).await else { panic!("{settings} was accepted") };
        assert_eq!(problem.kind, kind, "{problem}");
        assert!(problem.detail.contains(words), "{problem}");
    }
}

//! A stored census has the names of its objects as they were then, and a later release may know more.

use serde_json::{Value, json};
use warren_events::from_value;
use warren_game::study::StudyRules;
use warren_game::{Depth, Scenario};
use warren_life_worker::CensusGame;

/// Whether a census verifies once a part of its stored result has been replaced.
async fn verifies_with(part: &str, replacement: &str) -> bool {
    let mut game = Scenario::new(StudyRules::offline(CensusGame));
    game.command(json!({"create": {"settings": {"soups": 2, "seed": "a"}}})).await.unwrap();
    game.turn(u32::MAX, 1).await.unwrap();
    let old: Value = game.manifest().summary.result["resultBlob"].clone();
    let result = String::from_utf8(game.context.load(&from_value(old).unwrap()).await.unwrap().into()).unwrap();
    assert!(result.contains(part), "{result}");
    let new = game.context.store(result.replacen(part, replacement, 1)).await.unwrap();

    let manifest = game.manifest_mut();
    manifest.summary.result["resultBlob"] = json!(new);
    manifest.state["checkpoint"]["result"] = json!(new);
    manifest.blobs.push(new);
    game.verify(Depth::ReplayAll).await.unwrap().valid
}

#[tokio::test]
async fn a_census_verifies_whatever_its_objects_were_called_but_not_with_other_counts() {
    assert!(verifies_with(r#""name":"block""#, r#""name":null"#).await);
    assert!(!verifies_with(r#""name":"block","count":"#, r#""name":"block","count":1"#).await);
}

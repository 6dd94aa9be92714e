//! Identifying patterns and boards, and fetching a census's soups and objects.

use futures::future::join_all;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Warren, binary, on_both_buses, succeeded};

use crate::{GLIDER, R_PENTOMINO, column};

on_both_buses!(patterns_and_boards_are_identified);

async fn patterns_and_boards_are_identified(warren: Warren) {
    a_pattern_may_come_in_any_form_and_nothing_is_recorded(&warren.api).await;
    the_answer_is_that_of_the_command_line(&warren).await;
    a_board_is_identified_at_any_of_its_generations(&warren.api).await;
    bad_requests_are_refused(&warren.api).await;
}

async fn a_pattern_may_come_in_any_form_and_nothing_is_recorded(api: &Api) {
    let games_before = api.get("/api/v1/games").await.json();
    let glider = api.upload("/api/v1/identify", GLIDER).await.json();
    let facts = ["kind", "period", "speed", "apgcode"].map(|field| &glider[field]);
    assert_eq!(json!(facts), json!(["spaceship", 4, "c/4 diagonal", "xq4_153"]));

    let too_large_for_a_message = "#C A comment.\n".repeat(50_000) + GLIDER;
    for body in [json!({"pattern": GLIDER}).to_string(), too_large_for_a_message] {
        assert_eq!(api.upload("/api/v1/identify", body).await.json(), glider);
    }
    for name in ["glider", "xq4_153"] {
        assert_eq!(api.upload("/api/v1/identify", name).await.json()["apgcode"], "xq4_153");
    }
    assert_eq!(api.upload("/api/v1/identify?rule=B8/S8", GLIDER).await.json()["kind"], "extinction");
    assert_eq!(api.get("/api/v1/games").await.json(), games_before);
}

async fn the_answer_is_that_of_the_command_line(warren: &Warren) {
    std::fs::write(warren.file("r.rle"), R_PENTOMINO).unwrap();
    let output = binary("warren").args(["life", "identify", "--json"]).arg(warren.file("r.rle")).output().unwrap();
    let local: Value = succeeded(output).0.parse().unwrap();
    assert_eq!(local["lifespan"], 1103);
    assert_eq!(warren.api.upload("/api/v1/identify", R_PENTOMINO).await.json(), local);
    assert_eq!(warren.api.upload("/api/v1/identify?generations=1e2", R_PENTOMINO).await.json()["kind"], "unknown");
}

async fn a_board_is_identified_at_any_of_its_generations(api: &Api) {
    let game = api.upload("/api/v1/life?jump=100&wait=60", R_PENTOMINO).await.json();
    let identify = async |query| api.get(&Api::path_of(&game, "life", &format!("/identify{query}"))).await.json();
    assert_eq!(identify("").await["lifespan"], 1003);
    assert_eq!(identify("?generation=0").await["lifespan"], 1103);
    assert_eq!(identify("?generations=10").await["kind"], "unknown");
    assert_eq!(api.summary(&game).await, game);
}

async fn bad_requests_are_refused(api: &Api) {
    for (query, body, words) in [
        ("", "", "give a pattern file"),
        ("", "x = 3, y = 3\nb?o!\n", "line 2"),
        ("", "glidr", "did you mean `glider`?"),
        ("?generations=0", GLIDER, "`generations` is from 1 to"),
        ("?generations=1e18", GLIDER, "`generations` is from 1 to"),
        ("?generation=5", GLIDER, "unknown field `generation`"),
        ("?rule=B9", GLIDER, "B9"),
    ] {
        api.upload(&format!("/api/v1/identify{query}"), body).await.refused(400, words);
    }
    let three = api.post("/api/v1/three", json!({})).await.json();
    api.get(&Api::path_of(&three, "life", "/identify")).await.refused(404, "");
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn identifying_ends_at_the_memory_limit_and_the_worker_goes_on() {
    let warren = Warren::single(&[("WARREN_LIFE_MEMORY_MB", "16")]).await;
    let api = &warren.api;
    // Under this rule a glider explodes.
    api.upload("/api/v1/identify?rule=B2/S", GLIDER).await.refused(413, "memory limit of 16 MiB");
    assert_eq!(api.upload("/api/v1/identify", GLIDER).await.json()["kind"], "spaceship");
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn soups_and_objects_can_be_cached_and_fetched_in_a_crowd() {
    let warren = Warren::single(&[("WARREN_MEMORY_MB", "64")]).await;
    let api = &warren.api;
    let soup = api.get("/api/v1/soups?seed=a%26b+%C3%A9&index=1e3&symmetry=D4_%2B2&rule=B36/S23").await;
    let flags = ["life", "soup", "a&b é", "1000", "--symmetry", "D4_+2", "--rule", "B36/S23"];
    assert_eq!(soup.text(), succeeded(binary("warren").args(flags).output().unwrap()).0);
    assert_eq!(soup.headers["cache-control"], "private, max-age=86400");
    assert_eq!(api.get("/api/v1/soups?seed=a&index=0&format=png").await.headers["content-type"], "image/png");
    let refusal = api.get("/api/v1/soups?seed=a&index=0&symmetry=D5").await;
    refusal.refused(400, "`symmetry`");
    assert_eq!(refusal.headers["cache-control"], "no-store");

    let objects = api.get("/api/v1/objects?apgcodes=xs4_33,ov_s1234,xp2_7").await;
    assert_eq!(objects.headers["cache-control"], "private, max-age=86400");
    assert_eq!(column(objects.json().as_array().unwrap(), "rle"), json!(["2o$2o!", null, "o$o$o!"]));
    api.get("/api/v1/objects?apgcodes=xs5_33").await.refused(400, "`xs5_33` is not an apgcode");
    let blocks = |count| format!("/api/v1/objects?apgcodes={}", vec!["xs4_33"; count].join(","));
    assert_eq!(api.get(&blocks(200)).await.json().as_array().unwrap().len(), 200);
    api.get(&blocks(201)).await.refused(413, "at most 200");
    for reply in join_all((0..100).map(async |_| api.get(&blocks(1)).await)).await {
        assert_eq!(reply.json()[0]["rle"], "2o$2o!");
    }
}

//! The page behind nginx, at a sub-path. nginx serves nothing outside it, so an address that is not relative fails.

use warren_integration_tests::{Warren, free_port, start_nginx};

use crate::page::Page;

const SERVER_BLOCK: &str = "
    server {
        listen 127.0.0.1:PORT;
        location / { return 404; }
        location /some/warren/ {
            proxy_pass GATEWAY/;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-Prefix /some/warren;
        }
    }";

#[tokio::test]
#[ignore = "needs Chromium and nginx: run ./scripts/test"]
async fn behind_nginx_every_view_works_at_a_sub_path() {
    let warren = Warren::single(&[]).await;
    let port = free_port();
    let server_block = SERVER_BLOCK.replace("PORT", &port.to_string()).replace("GATEWAY", &warren.api.url);
    let _nginx = start_nginx(&warren, port, &server_block).await;
    let root = format!("http://127.0.0.1:{port}/some/warren/");
    let page = Page::at(warren, &root).await;
    page.shows(".featured", "Gosper glider gun").await;

    // These moves come over an event stream that stays open.
    page.click("Three").await;
    page.fill("Starting number", "56").await;
    page.click("Start a game").await;
    page.shows(".prompt", "Player 1 wins").await;
    page.enter(".chain-link").await;
    page.shows(".sequence-diagram", "END_GAME").await;
    page.click("Export").await;
    assert!(page.downloaded("jsonl").await.starts_with(br#"{"warrenExport""#));

    page.click("Aliens").await;
    page.fill("Cities a side", "6").await;
    page.fill("Aliens", "20").await;
    page.click("Invade").await;
    page.figure("Standing", |standing| standing > 0).await;

    page.click("System").await;
    page.shows(".diagram", "three.inbox").await;
    let script = "return Promise.all([...document.querySelectorAll('a[target]')]
        .map(async ({ href }) => `${(await fetch(href)).status} ${href}`))";
    assert_eq!(
        page.run(script, &[]).await,
        serde_json::json!([format!("200 {root}docs/"), format!("200 {root}metrics")])
    );
    page.click("Messages").await;
    page.shows(".channels", "three.inbox").await;
    // Any request that had lost the sub-path would be a 404 in the console.
    page.close(&[]).await;
}

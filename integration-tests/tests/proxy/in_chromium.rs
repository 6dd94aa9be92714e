//! What a browser sees through the proxy. nginx serves nothing outside the sub-path, so a URL that loses it fails.

use std::time::Duration;

use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use warren_integration_tests::{Process, eventually, provided, start_chromedriver};

use crate::nginx::Nginx;

/// After this the page is loaded again, since Chromium drops its requests when the machine's interfaces change.
const RELOAD_AFTER: Duration = Duration::from_secs(20);

async fn start_browser(nginx: &Nginx) -> (Client, Process) {
    let (driver, process) = start_chromedriver(&nginx.warren).await;
    let capabilities = json!({
        "acceptInsecureCerts": true,
        "goog:chromeOptions": {
            "binary": provided("WARREN_TEST_CHROMIUM"),
            "args": ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"],
        },
    });
    let mut builder = ClientBuilder::new(HttpConnector::new());
    builder.capabilities(serde_json::from_value(capabilities).unwrap());
    (builder.connect(&driver.url).await.unwrap(), process)
}

/// Opens `url`, clicks each of `clicks` as it appears, and waits for `result`. The elements are given by XPath.
async fn visit(browser: &Client, url: &str, clicks: &[&str], result: &str) {
    let find = async |path: &str| browser.wait().at_most(RELOAD_AFTER).for_element(Locator::XPath(path)).await.ok();
    eventually(&format!("{result} at {url}"), async || {
        browser.goto("about:blank").await.ok()?;
        browser.goto(url).await.ok()?;
        for path in clicks {
            browser.execute("arguments[0].click()", vec![json!(find(path).await?)]).await.ok()?;
        }
        find(result).await
    })
    .await;
}

#[tokio::test]
#[ignore = "needs nginx and Chromium: run ./scripts/test"]
async fn behind_nginx_the_page_and_try_it_out_work() {
    let nginx = Nginx::start(&[]).await;
    let (browser, _driver) = start_browser(&nginx).await;
    let game = nginx.warren.api.get("/player1/play/1700").await.json();
    let id = game[0]["gameId"].as_str().unwrap();

    // The page reads a game's moves from its event stream.
    visit(&browser, &format!("{}/warren/#/three/{id}", nginx.origin), &[], "//*[text()='567']").await;
    let script = "return performance.getEntriesByType('resource').map((entry) => entry.name)";
    let fetched: Vec<String> = serde_json::from_value(browser.execute(script, vec![]).await.unwrap()).unwrap();
    let root = format!("{}/warren/", nginx.origin);
    assert!(fetched.len() > 5 && fetched.iter().all(|url| url.starts_with(&root)), "{fetched:?}");

    let clicks = [
        "//button[.//*[@data-path='/api/v1/games']]",
        "//button[contains(., 'Try it out')]",
        "//button[text()='Execute']",
    ];
    let answer = format!("//table[contains(@class, 'live-responses-table')][contains(., '{id}')]");
    visit(&browser, &format!("{}/warren/docs", nginx.origin), &clicks, &answer).await;
    browser.close().await.unwrap();
}

//! The AsyncAPI document, read in the page.

use warren_integration_tests::eventually;

use crate::page::Page;

/// Opens everything that is closed, and says whether there was anything.
const OPEN_ALL: &str = "const closed = [...document.querySelectorAll('article details:not([open])')];
    for (const details of closed) details.open = true;
    return closed.length > 0 || !!document.querySelector('article details > div:empty')";

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_queue_leads_to_its_messages_with_their_fields_ranges_and_examples() {
    let page = Page::open("system").await;
    page.enter(".queue[data-queue='three.inbox']").await;
    page.click("Its messages").await;
    page.lists("article h2", &["three.inboxPublic"]).await;
    page.shows("article .facts", "Sent byyour programsTaken bygateway").await;
    page.shows(".fields li", "intervalMs optionalinteger").await;
    page.shows(".fields .type", "0 to 60,000").await;
    page.shows("article pre", r#""value": 56"#).await;

    page.click("ledger.append").await;
    page.lists("article h2", &["ledger.appendInternal"]).await;
    page.visit("messages?channel=constructor").await;
    page.shows(".blank", "There is no channel constructor").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn every_channel_can_be_read_to_its_last_field() {
    let page = Page::open("system").await;
    page.click("Messages").await;
    page.shows(".channels", "life.inbox").await;
    let document = page.warren.api.get("/asyncapi.json").await.json();
    let channels = document["channels"].as_object().unwrap();
    assert_eq!(page.texts(".messages nav code").await.len(), channels.len());
    for channel in channels.values() {
        let title = channel["title"].as_str().unwrap();
        page.visit(&format!("messages?channel={title}")).await;
        page.lists("article h2 code", &[title]).await;
        let is_all_open = async || (page.run(OPEN_ALL, &[]).await == false).then_some(());
        eventually(&format!("every part of {title}"), is_all_open).await;
        assert_eq!(page.texts(".message").await.len(), channel["messages"].as_object().unwrap().len());
    }
    page.close(&[]).await;
}

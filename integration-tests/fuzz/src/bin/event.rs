//! No JSON panics the readers of events, and a draft that the ledger would take makes a sound link.
#![no_main]

use serde_json::{Value, json};
use uuid::Uuid;
use warren_events::{ChainCheck, Draft, from_value};
use warren_three::Move;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let Ok(json) = serde_json::from_slice::<Value>(text) else { return };
    ChainCheck::default().push(json.clone()).ok();
    if let Ok(made) = from_value::<Move>(json.clone())
        && made.check_alone().is_ok()
    {
        assert!(made.play_out().all(|next| next.check_alone().is_ok() && !next.to_string().is_empty()));
    }
    if let Ok(draft) = from_value::<Draft>(json)
        && draft.check().is_ok()
    {
        let sealed = json!(draft.seal(("fuzz", Uuid::nil()), None, &mut Uuid::nil(), 0));
        ChainCheck::default().push(sealed).unwrap();
    }
});

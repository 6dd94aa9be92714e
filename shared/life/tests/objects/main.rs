//! Identification and the soup census, against what is known of well-known patterns and soups.

mod census;
mod identify;

use warren_life::{Identity, Limits, Options, Universe};

/// From a built-in name, or from the cells of an RLE file.
fn pattern(text: &str, rule: &str) -> Universe {
    let rule = Some(rule.parse().unwrap());
    match warren_life::BuiltIn::find(text) {
        Some(built_in) => built_in.pattern(rule).unwrap().into(),
        None => warren_life::read(text.as_bytes(), rule, &Limits::default()).unwrap().into(),
    }
}

fn identity_of(pattern: &Universe) -> Identity {
    warren_life::identify(pattern, 1 << 15, &Options::default()).unwrap()
}

/// As in `xs4_33:2 xp2_7:1`.
fn objects_of(identity: &Identity) -> String {
    let entries = identity.objects.iter().map(|object| format!("{}:{}", object.apgcode, object.count));
    entries.collect::<Vec<_>>().join(" ")
}

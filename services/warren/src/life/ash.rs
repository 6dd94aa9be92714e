//! The objects that a run has left, for its report.

use std::sync::atomic::Ordering;

use warren_life::{Identity, ObjectCount, Options, Outcome, OutcomeEnding, Universe};

use crate::progress::Progress;
use crate::terminal::grouped;

/// Counting the objects of a larger board could take longer than the run did.
const MAX_POPULATION: u64 = 200_000;
/// As many kinds as fit in a line or two.
const MAX_KINDS_SHOWN: usize = 10;
const ADVICE: &str = "`warren life identify` on the last board";

/// Such as `8 block, 6 glider`, for a run that has come to rest with something alive. `last_board` is called only then.
pub fn describe(
    outcome: &Outcome,
    last_board: impl FnOnce() -> anyhow::Result<Universe>,
    options: &Options,
) -> Option<String> {
    if matches!(outcome.ending, None | Some(OutcomeEnding::Limit | OutcomeEnding::Extinction)) {
        return None;
    }
    if !outcome.population.parse().is_ok_and(|population: u64| population <= MAX_POPULATION) {
        return Some(format!("too much to count here; try {ADVICE}"));
    }
    let _progress = Progress::saying("Counting the ash. Ctrl-C skips that.".into());
    let identify = |board| Ok(warren_life::identify(&board, Identity::DEFAULT_GENERATIONS, options)?);
    let identified = last_board().and_then(identify);
    options.cancel.store(false, Ordering::Relaxed);
    // The run's own result is worth printing even without its ash.
    match identified {
        Ok(identity) if identity.objects.is_empty() => None,
        Ok(identity) => Some(list(&identity.objects)),
        Err(error) => Some(format!("not counted: {error:#}")),
    }
}

fn list(objects: &[ObjectCount]) -> String {
    let entry =
        |object: &ObjectCount| format!("{} {}", grouped(object.count), object.name.as_ref().unwrap_or(&object.apgcode));
    let mut entries: Vec<String> = objects.iter().take(MAX_KINDS_SHOWN).map(entry).collect();
    if objects.len() > MAX_KINDS_SHOWN {
        entries.push(format!("and more, which {ADVICE} lists"));
    }
    entries.join(", ")
}

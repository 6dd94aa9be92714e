//! What some soups have made. Tallies can be merged in any order and any grouping, with the same result.
//!
//! Every list has a limit, and keeps whatever comes first in an order that does not depend on the counts. So an entry
//! that the whole keeps was kept by each of its parts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::report::{CensusObject, CensusReport, LongLivedSoup, UnsettledSoup};
use crate::identify::PatternKind;
use crate::objects::name_of;

const MAX_SAMPLES: usize = 5;
const MAX_UNSETTLED_SOUPS: usize = 300;
const MAX_LONGEST_SOUPS: usize = 10;

/// The room for kinds of still life, and as much again for other kinds, which are rarer and matter more.
const MAX_KINDS_BYTES: usize = 1 << 20;
/// What a kind is taken to need beside its apgcode.
const KIND_OVERHEAD_BYTES: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CensusTally {
    soups: u64,
    /// By apgcode.
    kinds: BTreeMap<String, Kind>,
    unlisted_objects: u64,
    unsettled: Vec<UnsettledSoup>,
    unsettled_total: u64,
    longest: Vec<LongLivedSoup>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Kind {
    count: u64,
    samples: Vec<u64>,
}

impl CensusTally {
    pub fn soups(&self) -> u64 {
        self.soups
    }

    /// Of all kinds, listed or not.
    pub fn total_objects(&self) -> u64 {
        self.kinds.values().map(|kind| kind.count).fold(self.unlisted_objects, u64::saturating_add)
    }

    /// Adds a tally of other soups. Counts saturate, since a tally may come from a file.
    pub fn merge(&mut self, other: &Self) {
        self.soups = self.soups.saturating_add(other.soups);
        self.unlisted_objects = self.unlisted_objects.saturating_add(other.unlisted_objects);
        self.unsettled_total = self.unsettled_total.saturating_add(other.unsettled_total);
        for (apgcode, more) in &other.kinds {
            let kind = self.kinds.entry(apgcode.clone()).or_default();
            kind.count = kind.count.saturating_add(more.count);
            kind.samples.extend(&more.samples);
            kind.samples.sort_unstable();
            kind.samples.truncate(MAX_SAMPLES);
        }
        self.drop_kinds_past_limit();
        self.unsettled.extend(&other.unsettled);
        self.unsettled.sort_by_key(|soup| soup.index);
        self.unsettled.truncate(MAX_UNSETTLED_SOUPS);
        self.add_long_lived(&other.longest);
    }

    pub fn report(&self) -> CensusReport {
        let object = |(apgcode, kind): (&String, &Kind)| CensusObject {
            apgcode: apgcode.clone(),
            name: name_of(apgcode),
            count: kind.count,
            samples: kind.samples.clone(),
        };
        let mut objects: Vec<CensusObject> = self.kinds.iter().map(object).collect();
        objects.sort_by_key(|object| Reverse(object.count));
        CensusReport {
            soups_done: self.soups,
            total_objects: self.total_objects(),
            objects,
            unlisted_objects: self.unlisted_objects,
            unsettled: self.unsettled.clone(),
            unsettled_total: self.unsettled_total,
            longest: self.longest.clone(),
        }
    }

    /// Soups are added in the order of their indices.
    pub(super) fn add_settled<'a>(&mut self, index: u64, apgcodes: impl Iterator<Item = &'a str>) {
        self.soups += 1;
        for apgcode in apgcodes {
            let Some(kind) = self.kinds.get_mut(apgcode) else {
                self.kinds.insert(apgcode.into(), Kind { count: 1, samples: vec![index] });
                continue;
            };
            kind.count += 1;
            if kind.samples.len() < MAX_SAMPLES && !kind.samples.contains(&index) {
                kind.samples.push(index);
            }
        }
    }

    pub(super) fn add_unsettled(&mut self, index: u64, kind: PatternKind) {
        self.soups += 1;
        self.unsettled_total += 1;
        if self.unsettled.len() < MAX_UNSETTLED_SOUPS {
            self.unsettled.push(UnsettledSoup { index, kind });
        }
    }

    /// Whether a later soup with this lifespan would be one of the longest-lived.
    pub(super) fn is_long_lived(&self, lifespan: u64) -> bool {
        self.longest.get(MAX_LONGEST_SOUPS - 1).is_none_or(|last| lifespan > last.lifespan)
    }

    pub(super) fn add_long_lived(&mut self, soups: &[LongLivedSoup]) {
        self.longest.extend(soups);
        self.longest.sort_by_key(|soup| (Reverse(soup.lifespan), soup.index));
        self.longest.truncate(MAX_LONGEST_SOUPS);
    }

    /// Keeps the kinds with the shortest apgcodes that fit.
    pub(super) fn drop_kinds_past_limit(&mut self) {
        let bytes = |apgcode: &String| apgcode.len() + KIND_OVERHEAD_BYTES;
        if self.kinds.keys().map(bytes).sum::<usize>() <= MAX_KINDS_BYTES {
            return;
        }
        let mut kinds = Vec::from_iter(std::mem::take(&mut self.kinds));
        kinds.sort_by_key(|(apgcode, _)| apgcode.len());
        let mut still_life_bytes = 0;
        let mut other_bytes = 0;
        for (apgcode, kind) in kinds {
            let is_still_life = apgcode.starts_with("xs") || apgcode.starts_with("ov_s");
            let used = if is_still_life { &mut still_life_bytes } else { &mut other_bytes };
            *used += bytes(&apgcode);
            if *used <= MAX_KINDS_BYTES {
                self.kinds.insert(apgcode, kind);
            } else {
                self.unlisted_objects = self.unlisted_objects.saturating_add(kind.count);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each soup makes a block, an oscillator of its own, and a still life that every 7,000th soup makes again.
    fn tally(indices: std::ops::Range<u64>) -> CensusTally {
        let mut tally = CensusTally::default();
        for index in indices {
            let still_life = format!("xs9_{}{}", "w".repeat(index as usize % 7 * 40), index % 7_000);
            tally.add_settled(index, ["xs4_33", &still_life, &format!("xp2_{index}")].into_iter());
        }
        tally.drop_kinds_past_limit();
        tally
    }

    #[test]
    fn kinds_past_the_limit_are_counted_and_boundaries_do_not_show() {
        let whole = tally(0..15_000);
        let mut parts = tally(9_000..15_000);
        parts.merge(&tally(0..300));
        parts.merge(&tally(300..9_000));
        assert!(parts == whole);

        let report = whole.report();
        assert_eq!(report.total_objects, 45_000);
        assert!(report.unlisted_objects > 0);
        assert_eq!((report.objects[0].count, &report.objects[0].samples), (15_000, &vec![0, 1, 2, 3, 4]));
        assert!(serde_json::to_vec(&report).unwrap().len() < 2 * MAX_KINDS_BYTES);
    }
}

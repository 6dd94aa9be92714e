//! The names that Life's players have given to objects.

use std::collections::HashMap;
use std::sync::LazyLock;

/// An apgcode and a name on each line. The names are those of LifeWiki and of Stephen Silver's Life Lexicon.
const TABLE: &str = include_str!("names.tsv");

/// Stands for the apgcode of something that repeats only because of the edges of its grid.
pub(crate) const NEEDS_THE_GRID: &str = "zz_GRID";

static NAMES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    TABLE
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .chain([(NEEDS_THE_GRID, "held by the grid's edges")])
        .collect()
});

/// An object keeps its name in any other rule in which it has the same apgcode.
pub(crate) fn name_of(apgcode: &str) -> Option<String> {
    NAMES.get(apgcode).map(|&name| name.to_owned())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::TABLE;
    use crate::{Identity, Limits, Options, identify, read};

    #[test]
    fn each_name_is_of_one_object_of_life_under_its_canonical_apgcode() {
        let mut names = HashSet::new();
        for line in TABLE.lines() {
            let (apgcode, name) = line.split_once('\t').unwrap();
            let pattern = read(apgcode.as_bytes(), None, &Limits::default()).unwrap();
            let found = identify(&pattern.into(), Identity::DEFAULT_GENERATIONS, &Options::default()).unwrap();
            assert_eq!((found.apgcode.as_deref(), found.name.as_deref()), (Some(apgcode), Some(name)));
            assert_eq!(found.lifespan, Some(0), "{name}");
            assert!(names.insert(name), "{name} names two objects");
        }
        assert!(names.len() >= 300);
    }
}

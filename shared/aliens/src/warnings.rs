//! Oddities of a map that change the game: one sentence for each kind, with an example.

use crate::map::Map;
use crate::roads::{Direction, OneWayRoads};
use crate::settings::Rules;

pub fn warnings(map: &Map, rules: Rules, one_way: &OneWayRoads) -> Vec<String> {
    let encoding = "the map is not Unicode and was read as Windows-1252; if names look wrong, save it as UTF-8";
    let roadless = "the map has no roads, so no alien can move; a road is written like `Foo north=Bar`";
    let all = [
        map.guessed_encoding.then(|| encoding.into()),
        (map.roads() == 0 && map.cities() > 1).then(|| roadless.into()),
        missing_equals_signs(map),
        map.stray_text_warning(),
        one_way_roads(map, rules, one_way),
    ];
    all.into_iter().flatten().collect()
}

fn one_way_roads(map: &Map, rules: Rules, one_way: &OneWayRoads) -> Option<String> {
    let road = one_way.all().iter().min_by_key(|road| (road.from, road.direction as u8))?;
    let from = map.names.get(road.from);
    let to = map.names.get(road.to);
    let roads = counted(one_way.all().len(), "road is", "roads are");
    let found = format!("{roads} one-way, such as `{from} {}={to}`", road.direction.name());
    Some(match rules {
        Rules::AliensMove => format!("{found}; rules 1 take roads as written, and rules 2 add the return roads"),
        Rules::CitiesMove => {
            format!(
                "{found}: no return road can be added, as {to} has another road {}",
                road.direction.opposite().name()
            )
        }
    })
}

/// `Foo north Bar` is a valid name, but more likely a road without its `=`.
fn missing_equals_signs(map: &Map) -> Option<String> {
    let is_direction = |word: &str| Direction::ALL.iter().any(|direction| direction.name() == word);
    let mut odd =
        map.names.with_spaces().filter(|name| name.split(|c: char| !c.is_alphanumeric()).skip(1).any(is_direction));
    let example = odd.next()?;
    let names = counted(1 + odd.count(), "name holds", "names hold");
    Some(format!("{names} a direction, such as `{example}`; a road needs `=`, as in `Foo north=Bar`"))
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

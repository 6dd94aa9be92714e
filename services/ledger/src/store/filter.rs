//! What a list of games is narrowed by, as SQL.

use warren_protocol::{GameId, GameQuery};

pub struct Filter {
    /// Each starts with `AND`.
    pub conditions: String,
    /// For their parameters, in order.
    pub values: Vec<String>,
}

impl Filter {
    /// The parameters are numbered from `first_parameter`.
    pub fn of(query: &GameQuery, first_parameter: usize) -> Self {
        let mut values = Vec::new();
        let mut parameter = |value: String| {
            values.push(value);
            format!("${}", first_parameter + values.len() - 1)
        };
        let mut conditions = String::new();
        if let Some(game) = &query.game {
            conditions += &format!("AND game = {} ", parameter(game.clone()));
        }
        if let Some(status) = query.status {
            conditions += &format!("AND status = {} ", parameter(status.as_str().into()));
        }
        if let Some(search) = query.search.as_deref().map(lower_case) {
            let literal = search.replace('!', "!!").replace('%', "!%").replace('_', "!_");
            let mut matches = format!("search_name LIKE {} ESCAPE '!'", parameter(format!("%{literal}%")));
            if GameId::is_short(&search) {
                matches += &format!(" OR id LIKE {}", parameter(format!("%{search}")));
            }
            conditions += &format!("AND ({matches}) ");
        }
        Self { conditions, values }
    }
}

/// Letter by letter, so that a part of a name becomes a part of the result. `str::to_lowercase` looks at neighbours.
pub fn lower_case(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}

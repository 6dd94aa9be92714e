//! The alien invasion: maps, rules and a generator. Knows nothing of brokers, HTTP or SQL.

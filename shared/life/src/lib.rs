//! The Game of Life: rules, pattern files and engines. Knows nothing of brokers, HTTP or SQL.

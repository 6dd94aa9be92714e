//! Selecting and writing many rows in few statements.
//!
//! Each statement takes a power of two of ids or rows, so that a handful of prepared ones serve every batch.

use std::collections::BTreeSet;

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Database, Sqlite};

const MOST_ROWS_PER_STATEMENT: usize = 64;

pub enum SqlValue {
    Text(Option<String>),
    Number(Option<i64>),
}

pub fn text(value: impl ToString) -> SqlValue {
    SqlValue::Text(Some(value.to_string()))
}

pub fn number(value: i64) -> SqlValue {
    SqlValue::Number(Some(value))
}

/// `SELECT {columns_and_table} WHERE id IN (…) {ending}`.
pub async fn select_by_id(
    connection: &mut AnyConnection,
    columns_and_table: &str,
    ids: &BTreeSet<String>,
    ending: &str,
) -> sqlx::Result<Vec<AnyRow>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let count = ids.len().next_power_of_two();
    let sql = format!("SELECT {columns_and_table} WHERE id IN ({}) {ending}", placeholders(connection, 1, count));
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for id in ids.iter().cloned().chain(std::iter::repeat(String::new())).take(count) {
        query = query.bind(id);
    }
    query.fetch_all(connection).await
}

/// `INSERT INTO {table_and_columns} VALUES … {ending}`.
pub async fn insert<const COLUMNS: usize>(
    connection: &mut AnyConnection,
    table_and_columns: &str,
    rows: Vec<[SqlValue; COLUMNS]>,
    ending: &str,
) -> sqlx::Result<()> {
    let sql = |values: &str| format!("INSERT INTO {table_and_columns} VALUES {values} {ending}");
    execute_with_values(connection, rows, sql).await
}

/// `sql` makes a statement from the placeholders of some of the rows: `($1, $2), ($3, $4)`. It may add none of its own.
pub async fn execute_with_values<const COLUMNS: usize>(
    connection: &mut AnyConnection,
    rows: Vec<[SqlValue; COLUMNS]>,
    sql: impl Fn(&str) -> String,
) -> sqlx::Result<()> {
    let mut rows = rows.into_iter();
    while rows.len() > 0 {
        let count = (1 << rows.len().ilog2()).min(MOST_ROWS_PER_STATEMENT);
        let row_placeholders = |row| format!("({})", placeholders(connection, row * COLUMNS + 1, COLUMNS));
        let values: Vec<_> = (0..count).map(row_placeholders).collect();
        let mut query = sqlx::query(AssertSqlSafe(sql(&values.join(", "))));
        for value in rows.by_ref().take(count).flatten() {
            query = match value {
                SqlValue::Text(text) => query.bind(text),
                SqlValue::Number(number) => query.bind(number),
            };
        }
        query.execute(&mut *connection).await?;
    }
    Ok(())
}

/// `$first, …` for `count` values.
fn placeholders(connection: &AnyConnection, first: usize, count: usize) -> String {
    // SQLite searches a list for each placeholder that has a number, which is slow when there are hundreds.
    if connection.backend_name() == Sqlite::NAME {
        return vec!["?"; count].join(", ");
    }
    (first..first + count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ")
}

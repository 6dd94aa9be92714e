//! The ledger and its store, through its queues, on SQLite and on PostgreSQL alike. This covers proposals,
//! announcements, recovery, imports, cleaning up, backup and restore, and the upgrade of a released database.
//!
//! No lease or timer runs out by itself here. A test that needs time to pass moves the times in the database instead.

/// Makes two tests of each `async fn(Rig)`: one on SQLite, and one on PostgreSQL.
macro_rules! on_both_databases {
    ($($test:ident,)*) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test($crate::rig::Rig::on_sqlite().await).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL: run ./scripts/test"]
            async fn postgres() {
                super::$test($crate::rig::Rig::on_postgres().await).await;
            }
        }
    )*};
}

mod announcements;
mod cleanup;
mod imports;
mod operations;
mod proposals;
mod recovery;
mod rig;
mod updates;
mod upgrade;

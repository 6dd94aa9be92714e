//! Where the database is.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use url::Url;

pub enum Location {
    Sqlite(PathBuf),
    Postgres(Url),
}

impl Location {
    pub fn in_data_folder() -> anyhow::Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "warren");
        let folders = folders.context("there is no home folder to keep games in: set WARREN_DATABASE_URL")?;
        Ok(Self::Sqlite(folders.data_local_dir().join("warren.db")))
    }

    /// Makes a file's folder, and gives the URL for sqlx.
    pub(super) fn prepare(&self) -> std::io::Result<String> {
        let path = match self {
            Self::Postgres(url) => return Ok(url.to_string()),
            Self::Sqlite(path) => std::path::absolute(path)?,
        };
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        // The file URL escapes what sqlx would take for a query.
        let url = Url::from_file_path(&path).map_err(|()| std::io::Error::other("not a usable path"))?;
        let escaped = if cfg!(windows) { url.path().trim_start_matches('/') } else { url.path() };
        Ok(format!("sqlite:{escaped}?mode=rwc"))
    }

    /// Whether waiting might mend the error, as when a server is still starting.
    pub fn may_come_up(&self, error: &sqlx::Error) -> bool {
        matches!(self, Self::Postgres(_)) && matches!(error, sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut)
    }
}

impl FromStr for Location {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        match text.split_once(':') {
            Some(("sqlite", rest)) => {
                let path = rest.strip_prefix("//").unwrap_or(rest);
                ensure!(!path.is_empty(), "sqlite:// needs the path of a file");
                ensure!(path != ":memory:", "for a throw-away database, set WARREN_PROFILE=test instead");
                Ok(Self::Sqlite(path.into()))
            }
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(text.parse()?)),
            _ => bail!("expected sqlite://PATH or postgres://USER:PASSWORD@HOST/DATABASE"),
        }
    }
}

/// Without the user, the password and the query, which can hold one too.
impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(formatter),
            Self::Postgres(url) => {
                write!(formatter, "postgres://{}", &url[url::Position::BeforeHost..url::Position::AfterPath])
            }
        }
    }
}

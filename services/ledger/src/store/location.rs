//! Where the database is.

use std::fmt;
use std::path::{Path, PathBuf};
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

    /// The password replaces any that a server's URL has. A file needs none.
    pub fn with_password(mut self, password: Option<String>) -> Self {
        if let (Self::Postgres(url), Some(password)) = (&mut self, password) {
            // sqlx reads the query last. Unlike `Url::set_password`, this escapes `%`, and needs no host in the URL.
            url.query_pairs_mut().append_pair("password", &password);
        }
        self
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
                let path = without_options(rest.strip_prefix("//").unwrap_or(rest))?;
                ensure!(!path.is_empty(), "sqlite:// needs the path of a file");
                ensure!(path != ":memory:", "for a throw-away database, set WARREN_PROFILE=test instead");
                Ok(Self::Sqlite(path.into()))
            }
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(text.parse()?)),
            _ => bail!("expected sqlite://PATH or postgres://USER:PASSWORD@HOST/DATABASE"),
        }
    }
}

/// Other programs' SQLite URLs often end in `?mode=rwc`, which asks for what Warren does anyway.
fn without_options(text: &str) -> anyhow::Result<&str> {
    let Some((path, options)) = text.rsplit_once('?').filter(|(_, options)| options.contains('=')) else {
        return Ok(text);
    };
    // Release 0.1.0 took the options for a part of the name, and its games are in that file.
    if Path::new(text).is_file() {
        return Ok(text);
    }
    ensure!(options == "mode=rwc", "sqlite:// takes no option but `?mode=rwc`, and this has `?{options}`");
    Ok(path)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn file_of(url: &str) -> Result<String, String> {
        url.parse::<Location>().map(|location| location.to_string()).map_err(|error| error.to_string())
    }

    #[test]
    fn options_are_no_part_of_the_name_of_a_file() {
        assert_eq!(file_of("sqlite://w.db?mode=rwc").unwrap(), "w.db");
        assert_eq!(file_of("sqlite://what?.db").unwrap(), "what?.db");
        assert!(file_of("sqlite://w.db?mode=ro").unwrap_err().contains("`?mode=ro`"));
        assert!(file_of("sqlite://?mode=rwc").unwrap_err().contains("needs the path"));
    }

    #[test]
    fn a_password_is_not_shown() {
        let location: Location = "postgres://warren:old@db/games".parse().unwrap();
        assert_eq!(location.with_password(Some("new".into())).to_string(), "postgres://db/games");
    }
}

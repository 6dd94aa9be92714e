//! The formats that we write, and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::error::Error;
use crate::quote::quoted;

/// A format that patterns can be written in. Parses from its name or an extension.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    #[default]
    Rle,
    Plaintext,
    Life106,
    Macrocell,
    /// The classic game state.
    Json,
    Png,
    Gif,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Rle, Self::Plaintext, Self::Life106, Self::Macrocell, Self::Json, Self::Png, Self::Gif];

    /// The name, and then the extensions with the usual one first.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Rle => &["rle", "rle"],
            Self::Plaintext => &["plaintext", "cells", "txt"],
            Self::Life106 => &["life106", "lif", "life"],
            Self::Macrocell => &["macrocell", "mc"],
            Self::Json => &["json", "json"],
            Self::Png => &["png", "png"],
            Self::Gif => &["gif", "gif"],
        }
    }

    /// The format that a file's extension stands for, looking past `.gz`.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "gz" => Self::of_path(Path::new(path.file_stem()?)),
            extension => extension.parse().ok(),
        }
    }

    pub fn extension(self) -> &'static str {
        self.names()[1]
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Rle | Self::Plaintext | Self::Life106 | Self::Macrocell => "text/plain; charset=utf-8",
            Self::Json => "application/json",
            Self::Png => "image/png",
            Self::Gif => "image/gif",
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |format: &Self| format.names().iter().any(|name| name.eq_ignore_ascii_case(text));
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let known = Self::ALL.map(|format| format.to_string()).join(", ");
            Error::Invalid(format!("the format {} is not one of {known}", quoted(text)))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.names()[0])
    }
}

//! The folders in which a rule's name is looked up as `NAME.rule`.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::rule_file::{MAX_RULE_FILE_BYTES, RuleText, is_rule_name};
use crate::error::Error;

/// Where Golly keeps a user's own rules, within their home folder, and then where packages put its rules.
const IN_HOME: [&str; 3] = [".golly/Rules", ".local/share/golly/Rules", "Library/Application Support/Golly/Rules"];
const INSTALLED: [&str; 2] = ["/usr/local/share/golly/Rules", "/usr/share/golly/Rules"];

/// Folders of Golly's `.rule` files. An earlier one wins. The default is none.
#[derive(Debug, Clone, Default)]
pub struct RuleFolders(Vec<PathBuf>);

impl RuleFolders {
    /// If `folders` is empty, those of an installed Golly.
    pub fn or_gollys(folders: &[PathBuf]) -> Self {
        if !folders.is_empty() {
            return Self(folders.to_vec());
        }
        let in_home = std::env::home_dir().into_iter().flat_map(|home| IN_HOME.map(|folder| home.join(folder)));
        Self(in_home.chain(INSTALLED.map(PathBuf::from)).filter(|folder| folder.is_dir()).collect())
    }

    /// The same folders, with `first` searched before them.
    pub fn after(&self, first: &Path) -> Self {
        Self([&[first.into()], &self.0[..]].concat())
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<RuleText>, Error> {
        let Some(mut text) = self.read(name)? else { return Ok(None) };
        // Rules such as Worm-1 and Worm-2 may keep their colours in Worm-shared.
        if let Some((family, _)) = name.rsplit_once('-')
            && let Some(shared) = self.read(&format!("{family}-shared"))?
        {
            text.add_colors_of(&shared);
        }
        Ok(Some(text))
    }

    fn read(&self, name: &str) -> Result<Option<RuleText>, Error> {
        // Any other name could lead out of the folders.
        if !is_rule_name(name) {
            return Ok(None);
        }
        for folder in &self.0 {
            let path = folder.join(format!("{name}.rule"));
            let mut bytes = Vec::new();
            match File::open(&path).and_then(|file| file.take(MAX_RULE_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
                Ok(_) => return RuleText::from_bytes(&bytes).map(Some),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(Error::Invalid(format!("cannot read {path:?}: {error}"))),
            }
        }
        Ok(None)
    }

    /// For a message about a rule that was not found.
    pub(super) fn listed(&self) -> String {
        if self.0.is_empty() {
            return "no folder of rules is set".into();
        }
        format!("it is not in {}", Vec::from_iter(self.0.iter().map(|folder| format!("{folder:?}"))).join(" or "))
    }
}

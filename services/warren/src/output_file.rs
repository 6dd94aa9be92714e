//! A file named by `--out`: checked before the work starts, and replaced whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Fails now if the file could not be written later. Leaves nothing behind.
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        // A link is followed, not replaced.
        let file = Self(fs::canonicalize(path).unwrap_or_else(|_| path.into()));
        let check = if file.0.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            Err(io::ErrorKind::IsADirectory.into())
        } else if file.is_device() {
            Ok(())
        } else {
            file.temporary().map(drop)
        };
        check.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(file)
    }

    pub fn write(&self, contents: impl FnOnce(&mut File) -> io::Result<()>) -> anyhow::Result<()> {
        self.write_with(|file| contents(file).with_context(|| self.failure()))
    }

    /// For contents that can fail for reasons of their own, which are not put down to the file.
    pub fn write_with(&self, contents: impl FnOnce(&mut File) -> anyhow::Result<()>) -> anyhow::Result<()> {
        if self.is_device() {
            return contents(&mut File::options().write(true).open(&self.0).with_context(|| self.failure())?);
        }
        let mut temporary = self.temporary().with_context(|| self.failure())?;
        contents(temporary.as_file_mut())?;
        if let Ok(old) = fs::metadata(&self.0) {
            temporary.as_file().set_permissions(old.permissions()).with_context(|| self.failure())?;
        }
        temporary.persist(&self.0).map(drop).map_err(io::Error::from).with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.0.display())
    }

    /// Such as `/dev/null` or a pipe, which must not be renamed over.
    fn is_device(&self) -> bool {
        fs::metadata(&self.0).is_ok_and(|metadata| !metadata.is_file())
    }

    /// Beside the file, so that renaming is atomic, and with the permissions of any new file.
    fn temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self.0.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        tempfile::Builder::new().prefix(".warren-").make_in(folder, |path| File::create_new(path))
    }
}

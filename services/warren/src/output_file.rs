//! A file named by `--out`: checked before the work starts, and replaced whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

pub struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Fails now if the file could not be written later. Leaves nothing behind.
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        // A link is followed, not replaced.
        let file = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.into()) };
        let check = if file.path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            Err(io::ErrorKind::IsADirectory.into())
        } else if file.is_device() {
            Ok(())
        } else {
            file.create_temporary().map(drop)
        };
        check.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(file)
    }

    pub fn write(&self, contents: impl FnOnce(&mut File) -> io::Result<()>) -> anyhow::Result<()> {
        self.write_with(|file| contents(file).with_context(|| self.error_context()))
    }

    /// Like [`Self::write`], but an error from `contents` is returned as it is, without "cannot write FILE" before it.
    pub fn write_with<T>(&self, contents: impl FnOnce(&mut File) -> anyhow::Result<T>) -> anyhow::Result<T> {
        if self.is_device() {
            let mut device = File::options().write(true).open(&self.path).with_context(|| self.error_context())?;
            return contents(&mut device);
        }
        let mut temporary = self.create_temporary().with_context(|| self.error_context())?;
        let value = contents(temporary.as_file_mut())?;
        if let Ok(old) = fs::metadata(&self.path) {
            temporary.as_file().set_permissions(old.permissions()).with_context(|| self.error_context())?;
        }
        temporary.persist(&self.path).map_err(io::Error::from).with_context(|| self.error_context())?;
        Ok(value)
    }

    /// Whether writing would replace the file at `path`, which need not exist yet.
    pub fn replaces(&self, path: &Path) -> bool {
        let resolved = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
        !self.is_device() && resolved(&self.path) == resolved(path)
    }

    fn error_context(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    /// Whether the path is something like `/dev/null` or a pipe, which must be written to and not replaced.
    fn is_device(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| !metadata.is_file())
    }

    /// The temporary file is in the same folder, so that renaming it is atomic. It gets the permissions of any new
    /// file, where `tempfile` would by default make it private.
    fn create_temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        tempfile::Builder::new().prefix(".warren-").make_in(folder, |path| File::create_new(path))
    }
}

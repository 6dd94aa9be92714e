//! The wording of errors about limits, which the engines share with the rest of the crate.

pub(crate) const MIB: u64 = 1 << 20;

/// How every message about the memory limit starts. `Error::Limit` holds only text, so this is what marks them.
pub(crate) const OVER_MEMORY_LIMIT: &str = "the pattern needs more than the memory limit";

/// The same for the limit on a file's size.
pub(crate) const OVER_FILE_LIMIT: &str = "the file, uncompressed, is larger than the limit";

pub(crate) fn over_memory_limit(limit_bytes: u64) -> String {
    format!("{OVER_MEMORY_LIMIT} of {}", size(limit_bytes))
}

pub(crate) fn over_file_limit(limit_bytes: u64) -> String {
    format!("{OVER_FILE_LIMIT} of {}", size(limit_bytes))
}

/// A number of bytes, as people say it.
fn size(bytes: u64) -> String {
    match bytes {
        MIB.. if bytes.is_multiple_of(MIB) => format!("{} MiB", bytes / MIB),
        _ => format!("{bytes} bytes"),
    }
}

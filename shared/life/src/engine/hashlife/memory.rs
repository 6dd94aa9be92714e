//! Memory for HashLife, which reads it at random and so is only as fast as its cache and page-table misses.
#![allow(unsafe_code, reason = "atomics over mapped pages, and a prefetch, which has no safe form")]

use std::io;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{MmapOptions, MmapRaw};

const HUGE_PAGE_BYTES: usize = 2 << 20;
const HUGE_PAGE_WORDS: usize = HUGE_PAGE_BYTES / size_of::<u64>();

/// Words that start as zeros and that threads share. Those that were never used cost no memory.
pub(super) struct Words(MmapRaw);

impl Words {
    pub fn new(len: usize) -> io::Result<Self> {
        let pages = MmapOptions::new().len(len * size_of::<u64>()).no_reserve_swap().map_anon()?;
        // The start stays on ordinary pages, since clearing a huge one takes longer than a small jump does.
        #[cfg(target_os = "linux")]
        if pages.len() > HUGE_PAGE_BYTES {
            let start = HUGE_PAGE_BYTES / 4;
            // Only advice: ordinary pages work too.
            let _ = pages.advise_range(memmap2::Advice::HugePage, start, pages.len() - start);
        }
        Ok(Self(pages.into()))
    }

    /// Zeroes `len` words. Whoever starts on a huge page also has the system clear the next one, so that the other
    /// threads do not all come to wait for it.
    pub fn clear(&self, start: usize, len: usize) {
        self[start..][..len].iter().for_each(|word| word.store(0, Ordering::Relaxed));
        let is_new_page = start % HUGE_PAGE_WORDS < len;
        let is_large = start >= 3 * HUGE_PAGE_WORDS;
        if is_new_page
            && is_large
            && let Some(word) = self.get(start + HUGE_PAGE_WORDS)
        {
            // A write that changes nothing.
            let _ = word.compare_exchange(0, 0, Ordering::Relaxed, Ordering::Relaxed);
        }
    }
}

impl Deref for Words {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the pages are aligned, writable and reached only through this slice, and any bytes are a valid word.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<u64>()) }
    }
}

/// Starts to bring `words[index]` into the cache.
#[inline(always)]
pub(super) fn prefetch(words: &[AtomicU64], index: usize) {
    let address = words.as_ptr().wrapping_add(index);
    // SAFETY: every x86-64 processor has this instruction, and whatever the address it has no effect but on timing.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

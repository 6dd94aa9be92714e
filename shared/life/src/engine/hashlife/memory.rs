//! Hints to the system and the processor. HashLife reads memory at random, so its speed is that of its misses.
#![allow(unsafe_code, reason = "neither hint has a safe form")]

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Makes room for `capacity` items if the system allows, on huge pages if it has them. Untouched room costs nothing.
pub(super) fn reserve<T>(items: &mut Vec<T>, capacity: usize) {
    // If this fails, the list grows as it goes.
    if items.try_reserve_exact(capacity.saturating_sub(items.len())).is_err() {
        return;
    }
    let (start, bytes) = (items.as_mut_ptr().cast::<u8>(), items.capacity() * size_of::<T>());
    let skipped = start.align_offset(HUGE_PAGE_BYTES);
    if bytes.saturating_sub(skipped) >= HUGE_PAGE_BYTES {
        // SAFETY: the range lies within the list's allocation, and this advice does not change what it holds.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(start.add(skipped).cast(), bytes - skipped, libc::MADV_HUGEPAGE);
        }
    }
}

/// Starts to bring `item` into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has this instruction, and it has no effect but on timing.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

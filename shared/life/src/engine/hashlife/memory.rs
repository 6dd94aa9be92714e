//! Memory for HashLife, which reads it at random and so is only as fast as its cache and page-table misses.
#![allow(unsafe_code, reason = "lists over mapped pages, and a prefetch, which has no safe form")]

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapOptions};

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// A list of fixed capacity, on huge pages where the system has them. Room that was never used costs no memory.
pub(super) struct Arena<T> {
    pages: MmapMut,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Arena<T> {
    /// `len` items that are all zeros, with room for `capacity`.
    pub fn zeroed(len: usize, capacity: usize) -> io::Result<Self> {
        let bytes = (len.max(capacity) * size_of::<T>()).next_multiple_of(HUGE_PAGE_BYTES);
        let pages = MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?;
        // Only advice: ordinary pages work too.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self { pages, len, items: PhantomData })
    }

    /// Returns the item's index. Panics if there is no room.
    pub fn push(&mut self, item: T) -> usize {
        self.pages[self.len * size_of::<T>()..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&item));
        self.len += 1;
        self.len - 1
    }

    /// Keeps the items for which `keep` yields true, in order, and gives the pages of the rest back.
    pub fn retain(&mut self, keep: impl Iterator<Item = bool>) {
        let mut kept = 0;
        for (index, _) in (0..self.len).zip(keep).filter(|&(_, keep)| keep) {
            self[kept] = self[index];
            kept += 1;
        }
        self.len = kept;
        #[cfg(target_os = "linux")]
        {
            let used = (kept * size_of::<T>()).next_multiple_of(HUGE_PAGE_BYTES);
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: this zeroes the pages past the last item, and nothing refers to those.
            let _ = unsafe { self.pages.unchecked_advise_range(advice, used, self.pages.len() - used) };
        }
    }
}

impl<T: Pod> Deref for Arena<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        const { assert!(align_of::<T>() <= 4096) };
        // SAFETY: `len` items fit in the pages, which are aligned for them, and any bytes are a valid `Pod`.
        unsafe { std::slice::from_raw_parts(self.pages.as_ptr().cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Arena<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.pages.as_mut_ptr().cast(), self.len) }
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

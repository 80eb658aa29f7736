//! A heap that is quick to touch.

/// Prepares glibc's heap for a short-lived program, and does nothing elsewhere. Call it once, at
/// the start of `main`.
///
/// The first touch of each 4 KB page traps into the kernel, which is a fifth of a small job's time.
/// So freed blocks are kept, and the first few megabytes come in huge pages. Later ones do not: a
/// virtual machine that returns idle memory to its host takes milliseconds to get each back.
pub fn prepare_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::prepare_heap();
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::hint::black_box;

    const HUGE_PAGE: usize = 2 << 20;
    const HUGE_PAGES: usize = 2;

    /// glibc keeps a freed block only if it has freed a larger one before, of under 32 MB: see
    /// `M_MMAP_THRESHOLD` in mallopt(3).
    const LARGEST_KEPT: usize = 31 << 20;

    pub(super) fn prepare_heap() {
        drop(black_box(Vec::<u8>::with_capacity(LARGEST_KEPT)));

        let mut block = Vec::<u8>::with_capacity((1 + HUGE_PAGES) * HUGE_PAGE);
        let before = block.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let pages = &mut block.spare_capacity_mut()[before..][..HUGE_PAGES * HUGE_PAGE];
        #[expect(unsafe_code, reason = "`madvise` has no safe interface")]
        // SAFETY: the pages are ours, and this advice changes neither their contents nor their
        // protection. If it is refused, they stay small.
        unsafe {
            libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_HUGEPAGE);
        }
        // The heap gets the pages back, and what lies before them is left unused.
        block.shrink_to(before);
        std::mem::forget(black_box(block));
    }
}

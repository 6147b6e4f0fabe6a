//! Keeps a long-running process's memory level.

/// By default glibc keeps eight heaps for each core, and the more large blocks are freed, the more
/// of them each heap holds back. Batches of games and rating fits would slowly swell them all.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn keep_level() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // SAFETY: these only tune the allocator, and are called before the process starts a thread.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, cores.clamp(2, 256) as i32);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_level() {}

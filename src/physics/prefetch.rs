//! Asking for memory ahead of its use.
//!
//! A large world does not fit in the cache, and a step would spend most of its time waiting for
//! one body after another. It knows which are coming, so it asks for them early. No result depends
//! on this, and on other processors it does nothing.

/// How many items ahead a loop over a list asks.
pub const AHEAD: usize = 12;

/// Each item of a list, with one that comes a little later.
#[inline(always)]
pub fn with_coming<T>(list: &[T]) -> impl Iterator<Item = (&T, &T)> {
    (0..list.len()).map(|place| (&list[place], &list[(place + AHEAD).min(list.len() - 1)]))
}

/// Starts to load the cache line in which `value` begins.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    safe_arch::prefetch_t0(value);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Starts to load an item of a list, if there is one at `index`.
#[inline(always)]
pub fn prefetch_at<T>(list: &[T], index: usize) {
    if let Some(item) = list.get(index) {
        prefetch(item);
    }
}

//! Threads that run games.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use std::thread;

/// A main thread has as much stack, so deep recursion in a script ends the same way on any.
const STACK_BYTES: usize = 8 << 20;

pub fn for_game() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// With no `count`, one for each core.
pub fn pool(count: Option<usize>) -> Result<ThreadPool, ThreadPoolBuildError> {
    ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).stack_size(STACK_BYTES).build()
}

//! Spreads independent work over the cores. No thread outlives a call, so a process may fork between calls.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, Builder};

use crate::memory;

/// glibc reserves 64 MiB for each thread. Under `ulimit -v`, that should leave most of it to the input.
const ADDRESS_SPACE_FOR_A_THREAD: u64 = 256 << 20;
/// Reading and printing are not shared, so more threads would gain little, and each reserves address space.
const MOST_THREADS: usize = 4;
/// What a main thread has, since every walk over a value recurses.
pub(crate) const STACK_BYTES: usize = 8 << 20;
/// Bounds the memory, and lets the other threads go on while one has a slow job.
const JOBS_AHEAD: usize = 8;

/// Gives `work` each job that `produce` hands over, and `take` the results in that order.
///
/// `produce` returns the last job, which this thread does itself. So a small input starts no thread.
pub(crate) fn in_order<J: Send, R: Send>(
    produce: impl FnOnce(&mut dyn FnMut(J)) -> J,
    work: impl Fn(J) -> R + Sync,
    mut take: impl FnMut(R),
) {
    let (jobs, queue) = mpsc::channel::<(J, SyncSender<R>)>();
    let queue = Mutex::new(queue);
    let next_job = || queue.lock().ok()?.recv().ok();
    let serve = || std::iter::from_fn(next_job).for_each(|(job, result)| drop(result.send(work(job))));
    thread::scope(|scope| {
        // Owned here, so that the threads also end if this one panics.
        let jobs = jobs;
        let (mut threads, mut pending) = (None, VecDeque::<Receiver<R>>::new());
        let start = |_: &usize| Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve).is_ok();
        let last = produce(&mut |job| {
            if *threads.get_or_insert_with(|| (0..wanted_threads()).filter(start).count()) == 0 {
                return take(work(job));
            }
            let (sender, result) = mpsc::sync_channel(1);
            pending.push_back(result);
            let _ = jobs.send((job, sender));
            if pending.len() > JOBS_AHEAD {
                take(result_of(pending.pop_front()));
            }
        });
        let last = work(last);
        pending.into_iter().for_each(|result| take(result_of(Some(result))));
        take(last);
    });
}

fn wanted_threads() -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let affordable = memory::address_space().map_or(u64::MAX, |bytes| bytes / ADDRESS_SPACE_FOR_A_THREAD);
    Some((cores.min(MOST_THREADS) as u64).min(affordable) as usize)
        .filter(|threads| *threads > 1)
        .unwrap_or(0)
}

fn result_of<R>(pending: Option<Receiver<R>>) -> R {
    pending.and_then(|result| result.recv().ok()).expect("a thread has panicked")
}

//! Shares the questions of a survey or a sweep among threads, and puts their answers back in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::{Job, Patience, Work};

/// Answers are collected in batches, since waking the caller for each would cost more than a small one does.
const BATCH: usize = 512;
const LONGEST_WAIT: Duration = Duration::from_millis(20);
/// Workers rest while this many answers are uncollected, as when the output's reader is slow.
const MOST_UNCOLLECTED: usize = 8 * BATCH;
const STACK_BYTES: usize = 16 << 20;

/// What happens during a survey or a sweep.
#[derive(Debug)]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Event<'a, R> {
    /// A row has just been computed, perhaps ahead of its turn. This is the time to store it.
    Computed(&'a R),
    /// The next row in order. It is not new if it comes from an earlier run.
    Next { row: R, is_new: bool },
    /// There is nothing more for a moment. This is the time to flush.
    Lull,
}

/// A row, and whether it is new.
pub(crate) type Answered<R> = (R, bool);

pub(crate) struct Workers {
    /// For the asking thread, which does nothing but collect, and so has no time limit.
    watching: Work,
    job: Job,
    pub count: usize,
    /// How far past the first unanswered question they may go. It bounds the rows that wait for their turn.
    pub most_ahead: u64,
    must_stop: Arc<AtomicBool>,
}

/// One question's place in the order, as its worker sees it.
pub(crate) struct Turn<'a>(&'a dyn Fn() -> Result<()>);

impl Turn<'_> {
    /// Returns once every earlier question has its answer. It fails if the work must stop.
    pub fn wait(&self) -> Result<()> {
        self.0()
    }
}

struct Shared<R> {
    state: Mutex<State<R>>,
    /// For the asking thread.
    has_answers: Condvar,
    /// For the workers.
    has_room: Condvar,
}

struct State<R> {
    uncollected: Vec<(u64, Answered<R>)>,
    /// The rows that have been handed over in order.
    delivered: u64,
    working: usize,
    /// Why the questions ended early.
    failure: Option<Error>,
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts a worker out however it ends, so that the asking thread never waits for one that has gone.
struct Leaving<'a, R>(&'a Shared<R>, &'a AtomicBool);

impl<R> Drop for Leaving<'_, R> {
    fn drop(&mut self) {
        self.1.fetch_or(std::thread::panicking(), Ordering::Relaxed);
        locked(&self.0.state).working -= 1;
        self.0.has_answers.notify_one();
    }
}

impl Workers {
    /// One for each of the job's threads, but no more than there are questions.
    pub fn new(job: &Job, total: Option<u64>) -> Self {
        let mut watching = Work::new(job.clone().time(Duration::MAX));
        watching.begin(Patience::Endless);
        watching.progress.total = total;
        let count = (watching.threads() as u64).min(total.unwrap_or(u64::MAX)).max(1) as usize;
        Self { watching, job: job.clone(), count, most_ahead: u64::MAX, must_stop: Arc::default() }
    }

    /// The whole job's threads and memory.
    pub fn resources(&self) -> (usize, u64) {
        (self.watching.threads(), self.watching.memory())
    }

    /// A job for a worker. It is interrupted when all must stop, or when its own watcher `gives_up`.
    pub fn job(&self, threads: usize, memory: u64, gives_up: impl Fn() -> bool + Send + Sync + 'static) -> Job {
        let must_stop = self.must_stop.clone();
        self.job.clone().threads(threads).memory(memory).watch(move |_| {
            if must_stop.load(Ordering::Relaxed) || gives_up() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    /// Answers the questions until they end, `receive` fails, or the job's watcher breaks. Each worker makes its own
    /// function with `answerer`. That gives `None` if it was interrupted.
    pub fn run<Q, R: Send, A, E: From<Error>>(
        &mut self,
        questions: impl Iterator<Item = Result<Q>> + Send,
        answerer: impl Fn(usize) -> A + Sync,
        receive: &mut dyn FnMut(Event<R>) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E>
    where
        A: FnMut(Q, Turn) -> Option<Answered<R>>,
    {
        let state = State { uncollected: Vec::new(), delivered: 0, working: self.count, failure: None };
        let shared = Shared { state: Mutex::new(state), has_answers: Condvar::new(), has_room: Condvar::new() };
        let questions = Mutex::new((0u64..).zip(questions.fuse()));
        let (must_stop, most_ahead) = (self.must_stop.clone(), self.most_ahead);
        let stops = || must_stop.load(Ordering::Relaxed);
        let wait_while = |is_early: &dyn Fn(&State<R>) -> bool| {
            drop(shared.has_room.wait_while(locked(&shared.state), |state| is_early(state) && !stops()));
        };
        let work = |worker: usize| {
            let _leaving = Leaving(&shared, &must_stop);
            let mut answer = answerer(worker);
            while !stops() {
                let Some((place, question)) = locked(&questions).next() else { return };
                let question = match question {
                    Ok(question) => question,
                    Err(error) => return locked(&shared.state).failure = Some(error),
                };
                wait_while(&|state| {
                    place - state.delivered >= most_ahead || state.uncollected.len() >= MOST_UNCOLLECTED
                });
                let wait = || {
                    shared.has_answers.notify_one();
                    wait_while(&|state| state.delivered < place);
                    if stops() { Err(Error::new(ErrorKind::Interrupted, "interrupted")) } else { Ok(()) }
                };
                let Some(answered) = (!stops()).then(|| answer(question, Turn(&wait))).flatten() else { return };
                let mut state = locked(&shared.state);
                state.uncollected.push((place, answered));
                if state.uncollected.len() == BATCH {
                    shared.has_answers.notify_one();
                }
            }
        };
        std::thread::scope(|scope| {
            let mut refused = 0;
            for worker in 0..self.count {
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                refused += usize::from(thread.spawn_scoped(scope, move || work(worker)).is_err());
            }
            if refused == self.count {
                return Err(Error::new(ErrorKind::Io, "the system refused to start a thread").into());
            }
            locked(&shared.state).working -= refused;
            let collected = self.collect(&shared, receive);
            self.stop(&shared);
            collected
        })
    }

    fn stop<R>(&self, shared: &Shared<R>) {
        // Under the lock, so that no worker is between its look at the flag and its sleep.
        let _state = locked(&shared.state);
        self.must_stop.store(true, Ordering::Relaxed);
        shared.has_room.notify_all();
    }

    fn collect<R, E: From<Error>>(
        &mut self,
        shared: &Shared<R>,
        receive: &mut dyn FnMut(Event<R>) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let (mut early, mut delivered, mut interruption) = (BTreeMap::new(), 0, None);
        loop {
            let mut state = locked(&shared.state);
            state.delivered = delivered;
            shared.has_room.notify_all();
            if state.working > 0 && state.uncollected.len() < BATCH {
                state = shared.has_answers.wait_timeout(state, LONGEST_WAIT).unwrap_or_else(PoisonError::into_inner).0;
            }
            let (batch, has_ended) = (std::mem::take(&mut state.uncollected), state.working == 0);
            drop(state);
            self.watching.progress.done += batch.len() as u64;
            for (place, (row, is_new)) in batch {
                if is_new {
                    receive(Event::Computed(&row))?;
                }
                early.insert(place, (row, is_new));
            }
            // After an interruption, the rows behind a gap are handed over too.
            while let Some(first) = early.first_entry().filter(|first| *first.key() == delivered || has_ended) {
                let (row, is_new) = first.remove();
                receive(Event::Next { row, is_new })?;
                delivered += 1;
            }
            receive(Event::Lull)?;
            if has_ended {
                return interruption.or(locked(&shared.state).failure.take()).map_or(Ok(()), |error| Err(error.into()));
            } else if interruption.is_none()
                && let Err(error) = self.watching.check_limits()
            {
                interruption = Some(error);
                self.stop(shared);
            }
        }
    }
}

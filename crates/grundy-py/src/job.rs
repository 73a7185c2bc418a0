//! Runs a question without the GIL, and carries Ctrl-C and progress across.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use grundy::{Convention, Error, Progress, Solver, Subject};
use grundy_host::Checkpoint;
use pyo3::prelude::*;

use crate::error::{raised, take_passing};

/// Taking the GIL can mean a wait of 5 ms.
const LOOK_EVERY: Duration = Duration::from_millis(100);
const SAVE_EVERY: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq)]
struct Limits {
    threads: usize,
    memory: u64,
    time: Option<Duration>,
}

#[pyclass(frozen, module = "grundy._core")]
pub struct Job {
    limits: Limits,
    misere: bool,
    progress: Option<Py<PyAny>>,
    checkpoint: Option<PathBuf>,
}

/// What the question under way has to do with Python.
struct Link {
    progress: Option<Py<PyAny>>,
    looked: Instant,
    /// From a signal's handler or from `progress`.
    raised: Option<PyErr>,
}

#[derive(Clone)]
struct Watcher(Arc<Mutex<Link>>);

impl Watcher {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(Link { progress: None, looked: Instant::now(), raised: None })))
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn look(&self, &Progress { done, total, .. }: &Progress) -> ControlFlow<()> {
        let mut link = self.link();
        if link.raised.is_none() && link.looked.elapsed() >= LOOK_EVERY {
            let tell = |py: Python| match &link.progress {
                Some(progress) => progress.call1(py, (done, total)).map(drop),
                None => Ok(()),
            };
            link.raised = Python::attach(|py| py.check_signals().and_then(|()| tell(py))).err();
            link.looked = Instant::now();
        }
        if link.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

thread_local! {
    /// Positions come in series, which share their tables. It is out of its cell while it works.
    static KEPT: Cell<Option<(Limits, Watcher, Box<Solver>)>> = const { Cell::new(None) };
}

#[pyfunction]
pub fn clear_cache() {
    KEPT.take();
}

#[pyfunction]
pub fn default_memory() -> Option<u64> {
    grundy_host::default_memory()
}

#[pymethods]
impl Job {
    #[new]
    fn new(
        threads: usize,
        memory: u64,
        time: Option<f64>,
        misere: bool,
        progress: Option<Py<PyAny>>,
        checkpoint: Option<PathBuf>,
    ) -> Self {
        let time = time.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        Self { limits: Limits { threads, memory, time }, misere, progress, checkpoint }
    }
}

impl Job {
    pub fn memory(&self) -> u64 {
        self.limits.memory
    }

    pub fn time(&self) -> Option<Duration> {
        self.limits.time
    }

    fn watched_by(&self, watcher: &Watcher) -> grundy::Job {
        let (Limits { threads, memory, time }, watcher) = (self.limits, watcher.clone());
        let job = grundy::Job::new().threads(threads).memory(memory).watch(move |progress| watcher.look(progress));
        match time {
            Some(time) => job.time(time),
            None => job,
        }
    }

    fn run<T: Send>(&self, py: Python, watcher: &Watcher, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
        let progress = self.progress.as_ref().map(|progress| progress.clone_ref(py));
        *watcher.link() = Link { progress, looked: Instant::now(), raised: None };
        let result = py.detach(work);
        let mut link = watcher.link();
        link.progress = None;
        link.raised.take().or(take_passing()).map_or(result, Err)
    }

    fn convention(&self) -> Convention {
        if self.misere { Convention::Misere } else { Convention::Normal }
    }

    pub fn with_job<T: Send>(&self, py: Python, work: impl FnOnce(grundy::Job) -> PyResult<T> + Send) -> PyResult<T> {
        let watcher = Watcher::new();
        self.run(py, &watcher, || work(self.watched_by(&watcher)))
    }

    /// Asks a new solver, so that the answer owes nothing to earlier questions, and its memory is freed.
    pub fn ask<T: Send>(&self, py: Python, question: impl FnOnce(&mut Solver) -> PyResult<T> + Send) -> PyResult<T> {
        self.with_job(py, |job| {
            let mut solver = Solver::new(job);
            solver.set_convention(self.convention());
            question(&mut solver)
        })
    }

    pub fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// The same, where a checkpoint, if the job has one, saves the work on `subject`.
    pub fn ask_saving<T: Send>(
        &self,
        py: Python,
        subject: impl FnOnce() -> Result<Subject, Error> + Send,
        mut question: impl FnMut(&mut Solver) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (answer, unsaved) = self.ask(py, |solver| {
            let Some(path) = &self.checkpoint else { return Ok((question(solver).map_err(raised)?, None)) };
            let mut checkpoint = Checkpoint::open(path, subject().map_err(raised)?, solver).map_err(raised)?;
            checkpoint.ask(SAVE_EVERY, solver, question).map_err(raised)
        })?;
        if let Some(unsaved) = unsaved {
            py.import("grundy._errors")?.call_method1("warn_unsaved", (unsaved.message(),))?;
        }
        Ok(answer)
    }

    /// Asks the solver that this thread keeps.
    pub fn ask_kept<T: Send>(
        &self,
        py: Python,
        question: impl FnOnce(&mut Solver) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let (limits, watcher, mut solver) = KEPT.take().filter(|kept| kept.0 == self.limits).unwrap_or_else(|| {
            let watcher = Watcher::new();
            (self.limits, watcher.clone(), Box::new(Solver::new(self.watched_by(&watcher))))
        });
        solver.set_convention(self.convention());
        let answer = self.run(py, &watcher, || question(&mut solver));
        KEPT.set(Some((limits, watcher, solver)));
        answer
    }
}

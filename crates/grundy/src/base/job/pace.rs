//! Estimates how long work will take, from its progress so far.
//!
//! The time for n steps is taken to grow as a power of n: the first power where each heap has a few moves, and the
//! second where it has about n. Three moments of the work show which power fits.

use std::time::Duration;

use super::Progress;

const POWERS: [f64; 3] = [1.0, 1.5, 2.0];

#[derive(Clone, Copy, Default)]
struct Moment {
    seconds: f64,
    done: f64,
}

/// Moments of the present stage of the work, which is the time since its total last changed.
#[derive(Default)]
pub(super) struct Pace {
    total: Option<u64>,
    first: Moment,
    /// Between a quarter and a half of the way from `first` to `last`.
    middle: Moment,
    /// It becomes `middle` when the stage is twice as old.
    next_middle: Moment,
    last: Moment,
}

impl Pace {
    pub fn note(&mut self, elapsed: Duration, progress: Progress) {
        let now = Moment { seconds: elapsed.as_secs_f64(), done: progress.done as f64 };
        if progress.total != self.total || now.done < self.last.done {
            *self = Self { total: progress.total, first: now, middle: now, next_middle: now, last: now };
        } else if now.seconds - self.first.seconds >= 2.0 * (self.next_middle.seconds - self.first.seconds) {
            self.middle = std::mem::replace(&mut self.next_middle, now);
        }
        self.last = now;
    }

    /// The time from the start of the question to the end of this stage, if it has a total and is moving.
    pub fn seconds_in_all(&self) -> Option<f64> {
        let (Self { first, middle, last, .. }, total) = (self, self.total? as f64);
        if last.done <= middle.done || total <= last.done {
            return None;
        }
        // If the time grows as `power` from `middle` to `last`, this is when so many steps are done.
        let when = |done: f64, power: f64| {
            let share =
                (done.powf(power) - middle.done.powf(power)) / (last.done.powf(power) - middle.done.powf(power));
            middle.seconds + share * (last.seconds - middle.seconds)
        };
        let misfit = |power: f64| (when(first.done, power) - first.seconds).abs();
        let power = POWERS.into_iter().min_by(|&one, &other| misfit(one).total_cmp(&misfit(other)))?;
        Some(when(total, power))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The estimate after ten seconds, for work that has `done(t)` steps done at t seconds.
    fn estimate(total: Option<u64>, done: impl Fn(f64) -> f64) -> Option<f64> {
        let mut pace = Pace::default();
        for tick in 1..=1000 {
            let elapsed = Duration::from_millis(10 * tick);
            pace.note(elapsed, Progress { done: done(elapsed.as_secs_f64()) as u64, total, searching: false });
        }
        pace.seconds_in_all()
    }

    #[test]
    fn the_estimate_follows_the_growth_of_the_cost() {
        let is_near = |estimate: Option<f64>, truth: f64| (estimate.unwrap() / truth - 1.0).abs() < 0.01;
        assert!(is_near(estimate(Some(1_000_000_000), |t| 1e5 * t), 1e4));
        assert!(is_near(estimate(Some(1_000_000_000), |t| 1e5 * t.sqrt()), 1e8));
        // Work that goes on from a checkpoint of 90 seconds.
        assert!(is_near(estimate(Some(10_000_000), |t| 1e5 * (t + 90.0).sqrt()), 1e4 - 90.0));
    }

    #[test]
    fn there_is_no_estimate_without_a_total_or_without_progress() {
        assert_eq!(estimate(None, |t| 1e5 * t), None);
        assert_eq!(estimate(Some(100), |_| 5.0), None);
    }
}

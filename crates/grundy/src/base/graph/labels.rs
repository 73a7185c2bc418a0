//! The generalised Sprague-Grundy function of Smith, with the counters of Fraenkel and Perl.
//!
//! In round i, a vertex gets value i if it has no follower of that value, and each of its followers without a finite
//! value has one. A vertex that is then left with neither the value i nor such a follower is infinite.

use super::Lists;
use crate::base::error::Result;
use crate::base::job::Work;

pub(crate) struct Labels {
    /// `None` where it is infinite.
    pub values: Vec<Option<u32>>,
    /// The order in which the finite values were found. A move away from a value can be answered by one back to it
    /// with a lower counter, so a winner who keeps the counters low ends the game.
    pub counters: Vec<u32>,
}

impl Labels {
    /// Labels the vertices `0..len`, where each edge leads from its first end to its second.
    pub fn new(len: usize, edges: &[[u32; 2]], work: &mut Work) -> Result<Self> {
        let mut counter = 0;
        let leaders = Lists::new(len, || edges.iter().map(|&[from, to]| (to, from)));
        let (mut values, mut counters) = (vec![None; len], vec![0; len]);
        // For each vertex: its followers that have no finite value, those of them that are not yet answered in this
        // round, and the rounds up to the last in which a follower got its value.
        let (mut open, mut waiting, mut answered) = (vec![0u32; len], vec![0u32; len], vec![0u32; len]);
        edges.iter().for_each(|&[from, _]| open[from as usize] += 1);
        let (mut active, mut is_active) = (Vec::from_iter(0..len as u32), vec![true; len]);
        let mut value = 0;
        while !active.is_empty() {
            active.iter().for_each(|&vertex| waiting[vertex as usize] = open[vertex as usize]);
            let mut ready = Vec::from_iter(active.iter().copied().filter(|&vertex| open[vertex as usize] == 0));
            let mut done = 0;
            while let Some(&vertex) = ready.get(done) {
                (values[vertex as usize], counters[vertex as usize]) = (Some(value), counter);
                (counter, done, is_active[vertex as usize]) = (counter + 1, done + 1, false);
                for &leader in leaders.of(vertex) {
                    open[leader as usize] -= 1;
                    let is_new = std::mem::replace(&mut answered[leader as usize], value + 1) != value + 1;
                    if !is_new || values[leader as usize].is_some() {
                        continue;
                    }
                    work.spend(10 + 4 * leaders.of(leader).len() as u64)?;
                    for &before in leaders.of(leader).iter().filter(|&&before| is_active[before as usize]) {
                        waiting[before as usize] -= 1;
                        ready.extend((waiting[before as usize] == 0).then_some(before));
                    }
                }
            }
            active.iter().for_each(|&vertex| is_active[vertex as usize] &= answered[vertex as usize] == value + 1);
            active.retain(|&vertex| is_active[vertex as usize]);
            value += 1;
        }
        Ok(Self { values, counters })
    }
}

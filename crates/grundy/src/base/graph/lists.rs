//! Adjacency lists, stored end to end.

/// A list of numbers for each vertex, all in one array.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Lists {
    /// Where each list starts in `items`, and then where the last one ends.
    pub starts: Vec<u32>,
    pub items: Vec<u32>,
}

impl Lists {
    /// `pairs` gives each item after its vertex. They keep their order.
    pub fn new<I: Iterator<Item = (u32, u32)>>(len: usize, pairs: impl Fn() -> I) -> Self {
        let mut starts = vec![0u32; len + 2];
        pairs().for_each(|(vertex, _)| starts[vertex as usize + 2] += 1);
        (2..len + 2).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut items = vec![0; starts[len + 1] as usize];
        for (vertex, item) in pairs() {
            let next = &mut starts[vertex as usize + 1];
            (items[*next as usize], *next) = (item, *next + 1);
        }
        starts.pop();
        Self { starts, items }
    }

    /// For each of the vertices `0..len`, its edges by their places. A loop is there once.
    pub fn incidence(len: usize, edges: &[[u32; 2]]) -> Self {
        let ends = |(&[a, b], edge): (&[u32; 2], u32)| [(a, edge), (b, edge)].into_iter().take(1 + usize::from(a != b));
        Self::new(len, || edges.iter().zip(0..).flat_map(ends))
    }

    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn of(&self, vertex: u32) -> &[u32] {
        &self.items[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// The vertices in an order in which every edge leads forwards, where each list holds the vertices that edges
    /// lead to. Those that are on a cycle, or that one leads to, are left out.
    pub fn forward_order(&self) -> Vec<u32> {
        let mut waiting = vec![0u32; self.len()];
        for &to in &self.items {
            waiting[to as usize] += 1;
        }
        let mut order = Vec::from_iter((0..self.len() as u32).filter(|&vertex| waiting[vertex as usize] == 0));
        let mut done = 0;
        while let Some(&from) = order.get(done) {
            for &to in self.of(from) {
                waiting[to as usize] -= 1;
                if waiting[to as usize] == 0 {
                    order.push(to);
                }
            }
            done += 1;
        }
        order
    }

    /// The vertices that the lists lead to from `start`, which comes first, by breadth.
    pub fn reached_from(&self, start: u32) -> Vec<u32> {
        let (mut reached, mut is_reached) = (vec![start], vec![false; self.len()]);
        is_reached[start as usize] = true;
        let mut done = 0;
        while let Some(&from) = reached.get(done) {
            reached.extend(self.of(from).iter().filter(|&&to| !std::mem::replace(&mut is_reached[to as usize], true)));
            done += 1;
        }
        reached
    }

    /// Each list in rising order, with no repeats.
    pub fn simplified(&self) -> Self {
        let (mut simple, mut list) = (Self { starts: vec![0], items: Vec::new() }, Vec::new());
        for vertex in 0..self.len() as u32 {
            self.of(vertex).clone_into(&mut list);
            list.sort_unstable();
            list.dedup();
            simple.items.extend(&list);
            simple.starts.push(simple.items.len() as u32);
        }
        simple
    }
}

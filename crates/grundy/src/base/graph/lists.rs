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

    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn of(&self, vertex: u32) -> &[u32] {
        &self.items[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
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

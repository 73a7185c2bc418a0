//! The graph of a rule, in the numbers that the rule sees.

/// A vertex is the number that it was given or, if the vertices have names, its rank among them from 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Network {
    /// In rising order.
    pub vertices: Vec<i64>,
    /// One for each vertex, or none if the vertices are numbers.
    pub names: Vec<String>,
    /// For each of `vertices`, those to which an edge leads from it, in rising order.
    pub neighbours: Vec<Vec<i64>>,
    /// Each edge once, in rising order. An undirected one has its lesser end first.
    pub edges: Vec<(i64, i64)>,
    pub is_directed: bool,
    /// What follows `on` and `directed`, as it reads back.
    pub text: String,
}

impl Network {
    /// `edges` join members of `vertices`, which rise.
    pub fn new(
        vertices: Vec<i64>,
        names: Vec<String>,
        mut edges: Vec<(i64, i64)>,
        is_directed: bool,
        text: String,
    ) -> Self {
        if !is_directed {
            edges = edges.into_iter().map(|(u, v)| (u.min(v), u.max(v))).collect();
        }
        edges.sort_unstable();
        edges.dedup();
        let mut neighbours = vec![Vec::new(); vertices.len()];
        let place = |vertex: i64| vertices.partition_point(|&other| other < vertex);
        // The edges are in order, so each list comes out in order too.
        for &(u, v) in &edges {
            neighbours[place(u)].push(v);
            if !is_directed && u != v {
                neighbours[place(v)].push(u);
            }
        }
        Self { vertices, names, neighbours, edges, is_directed, text }
    }

    /// Where a vertex is in `vertices`.
    pub fn place(&self, vertex: i64) -> Option<usize> {
        self.vertices.binary_search(&vertex).ok()
    }

    pub fn name(&self, vertex: i64) -> Option<&str> {
        self.names.get(usize::try_from(vertex).ok()?).map(String::as_str)
    }
}

//! Builds a graph, and stops as soon as it is too large.

use std::fmt::Write;
use std::ops::Range;

use super::{Graph, Room, Size};
use crate::base::error::Result;

pub(crate) struct Builder {
    pub graph: Graph,
    room: Room,
    size: Size,
    name_bytes: usize,
}

impl Builder {
    pub fn new(room: Room) -> Self {
        Self { graph: Graph::default(), room, size: Size::default(), name_bytes: 0 }
    }

    /// Begins with vertices that have these numbers for names.
    pub fn numbered(numbers: Range<usize>, room: Room) -> Result<Self> {
        let size = Size { vertices: numbers.len(), ..Size::default() };
        room.fit(size)?;
        let (mut graph, mut name) = (Graph::default(), String::new());
        for number in numbers {
            name.clear();
            let _ = write!(name, "{number}");
            graph.names.add(&name);
        }
        Ok(Self { graph, room, size, name_bytes: 0 })
    }

    /// The vertex of this name, which is added if it is new.
    pub fn vertex(&mut self, name: &str) -> Result<u32> {
        let vertex = self.graph.names.add(name);
        if vertex as usize == self.size.vertices {
            self.size.vertices += 1;
            self.name_bytes += name.len() + 1;
            // Until it has an edge, a vertex is written alone.
            self.room.fit(Size { written: self.size.written.max(self.name_bytes), ..self.size })?;
        }
        Ok(vertex)
    }

    pub fn join(&mut self, edge: [u32; 2]) -> Result<()> {
        self.size.edges += 1;
        self.size.written += self.graph.written_len(edge);
        self.room.fit(self.size)?;
        self.graph.edges.push(edge);
        Ok(())
    }
}

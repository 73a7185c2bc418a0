//! How the positions of a typed rule are drawn, and what a player points at to move.

use num_bigint::BigUint;

use super::change::{Change, changes, members, numbers_in};
use super::parts::{PartMove, Parts};
use super::structured;
use crate::base::graph::{Graph, NumberedGraph};
use crate::base::words::{shortened, wrapped};
use crate::engine::typed::Program;
use crate::engine::typed::tree::{Kind, Tree, Value};
use crate::model::picture::{Picture, TileRow, Touch};

/// Off a graph, a position of more numbers and letters than this is just written out.
const MOST_DRAWN: usize = 400;

/// What a position marks on the rule's graph.
#[derive(Clone)]
pub(super) struct Marked {
    vertices: Vec<u32>,
    /// Where the position has a set of edges, the graph of just those.
    graph: Option<Graph>,
}

/// The ways to draw a rule's positions.
#[derive(Clone, Copy)]
enum Style<'a> {
    Amounts,
    /// A pile for each number, where there are only lists and numbers.
    Piles(&'a Tree),
    /// A row of tiles for each variable.
    Tiles(&'a Tree),
    Graph(&'a Tree, &'a NumberedGraph),
}

fn style(program: &Program) -> Style<'_> {
    let Some(tree) = structured(program) else { return Style::Amounts };
    let is_piles = tree.variables.iter().all(|each| matches!(each.kind, Kind::Number | Kind::List | Kind::Heaps));
    match &tree.graph {
        Some(graph) if tree.variables.iter().any(|each| each.holds_vertices) => Style::Graph(tree, graph),
        _ if is_piles => Style::Piles(tree),
        _ => Style::Tiles(tree),
    }
}

fn size(number: i64) -> BigUint {
    number.unsigned_abs().into()
}

/// The variable whose vertices are marked: a token if there is one, and otherwise a set or a list.
fn marking(tree: &Tree) -> Option<usize> {
    let places = (0..tree.variables.len()).filter(|&place| tree.variables[place].holds_vertices);
    let places = places.filter(|&place| tree.variables[place].kind != Kind::Pairs);
    places.min_by_key(|&place| tree.variables[place].kind != Kind::Number)
}

fn marked(parts: &Parts, tree: &Tree, graph: &NumberedGraph) -> Marked {
    let vertices_of = |variable: usize| {
        let values = Vec::from_iter(parts.each().map(|part| tree.values(part.flat).swap_remove(variable)));
        numbers_in(&values).into_iter().map(|number| graph.vertex(number))
    };
    let pairs = tree.variables.iter().position(|each| each.kind == Kind::Pairs && each.holds_vertices);
    let left = pairs.map(|variable| {
        let ends = Vec::from_iter(vertices_of(variable));
        let mut edges = Vec::from_iter(ends.chunks_exact(2).filter_map(|pair| Some([pair[0]?, pair[1]?])));
        edges.sort_unstable();
        Graph::new(graph.graph.names.clone(), edges).drawn_as(graph.graph.figure)
    });
    let vertices = marking(tree).map(|variable| vertices_of(variable).flatten().collect());
    Marked { vertices: vertices.unwrap_or_default(), graph: left }
}

/// The name of a variable in one of the parts.
fn label(parts: &Parts, place: usize, name: &str) -> String {
    if parts.is_one() { shortened(name, 12) } else { format!("piece {}, {}", place + 1, shortened(name, 12)) }
}

fn piles(parts: &Parts, tree: &Tree) -> Vec<(String, BigUint)> {
    let lists = tree.variables.iter().filter(|each| each.kind != Kind::Number).count();
    let mut piles = Vec::new();
    for part in parts.each() {
        for (variable, value) in tree.variables.iter().zip(tree.values(part.flat)) {
            for (entry, number) in (1..).zip(numbers_in([&value])) {
                let name = match variable.kind {
                    Kind::Number => variable.name.clone(),
                    _ if lists == 1 => format!("heap {entry}"),
                    _ => format!("{} {entry}", variable.name),
                };
                piles.push((label(parts, part.place, &name), size(number)));
            }
        }
    }
    piles
}

fn tiles(parts: &Parts, tree: &Tree) -> Vec<TileRow> {
    let face = |member: Value| match member {
        Value::Word(letter) => String::from_iter(letter),
        other => other.to_string(),
    };
    let mut rows = Vec::new();
    for part in parts.each() {
        for (variable, value) in tree.variables.iter().zip(tree.values(part.flat)) {
            rows.push(TileRow {
                name: label(parts, part.place, &variable.name),
                tiles: members(value).into_iter().map(face).collect(),
                is_word: variable.kind == Kind::Word,
            });
        }
    }
    rows
}

pub(super) fn picture(parts: &Parts) -> Picture<'_> {
    let written = || {
        let text = shortened(parts.written(&parts.flat).join(" ").replace(',', ", "), 1500);
        Picture::Lines(wrapped(text.split(' '), 76))
    };
    match style(&parts.program) {
        Style::Amounts if parts.program.is_take => Picture::Heaps(parts.flat.iter().copied().map(size).collect()),
        Style::Amounts => Picture::Tuples { variables: &parts.program.variables, coordinates: &parts.flat },
        Style::Graph(tree, whole) => {
            let Marked { vertices, graph } = &**parts.marked.get_or_init(|| marked(parts, tree, whole).into());
            let graph = graph.as_ref().unwrap_or(&whole.graph);
            Picture::Graph { graph, is_directed: whole.is_directed, ground: &[], tokens: vertices }
        }
        _ if parts.flat.is_empty() => Picture::Lines(vec!["Nothing is left.".into()]),
        _ if parts.flat.len() > MOST_DRAWN => written(),
        Style::Piles(tree) => match piles(parts, tree) {
            // Empty lists may still have moves, and those need a label to point at.
            none if none.is_empty() => Picture::Tiles(tiles(parts, tree)),
            piles => Picture::Labelled(piles),
        },
        Style::Tiles(tree) => Picture::Tiles(tiles(parts, tree)),
    }
}

pub(super) fn caption(parts: &Parts) -> Option<String> {
    let Style::Graph(tree, _) = style(&parts.program) else { return None };
    let position = if parts.flat.is_empty() { "nothing".into() } else { parts.written(&parts.flat).join(" ") };
    let mark = marking(tree).map(|place| format!(" Marked: {}.", shortened(&tree.variables[place].name, 12)));
    Some(format!("Position: {}.{}", shortened(position, 60), mark.unwrap_or_default()))
}

pub(super) fn prompt(program: &Program) -> Option<&'static str> {
    matches!(style(program), Style::Graph(..)).then_some("Choose the vertices of your move.")
}

pub(super) fn touch(parts: &Parts, made: &PartMove) -> Touch {
    let (program, from) = (&*parts.program, &parts.flat[made.span.clone()]);
    match style(program) {
        Style::Amounts if from.len() == 1 => {
            Touch::Pile { place: made.place, parts: made.left.iter().copied().map(size).collect(), at_start: false }
        }
        Style::Amounts => {
            Touch::lowering(made.span.start, from, if made.left.len() == from.len() { &made.left } else { &[] })
        }
        Style::Piles(tree) => {
            // Each list has its length among the numbers, and that is no pile.
            let lists = tree.variables.iter().filter(|each| each.kind != Kind::Number).count();
            in_piles(made.span.start - lists * made.place, &changes(program, tree, from, &made.left))
        }
        Style::Tiles(tree) => in_tiles(made, &changes(program, tree, from, &made.left)),
        Style::Graph(tree, graph) => on_graph(made, &changes(program, tree, from, &made.left), tree, graph),
    }
}

/// `first` is the first pile of the part that changes.
fn in_piles(mut first: usize, changes: &[Change]) -> Touch {
    let mut lowered = Vec::new();
    for change in changes {
        let (gone, came) = (change.numbers_gone(), numbers_in(&change.came));
        if gone.len() == 1 && changes.iter().filter(|change| !change.is_none()).count() == 1 {
            let parts = came.into_iter().map(size).collect();
            return Touch::Pile { place: first + change.gone[0], parts, at_start: false };
        }
        // Heaps that became empty are missing from the start.
        let after = std::iter::repeat_n(0, gone.len().saturating_sub(came.len())).chain(came);
        for ((&place, before), after) in change.gone.iter().zip(gone).zip(after) {
            if after < before {
                lowered.push((first + place, size(after)));
            }
        }
        first += change.before.len();
    }
    Touch::Piles(lowered)
}

fn in_tiles(made: &PartMove, changes: &[Change]) -> Touch {
    let mut cells = Vec::new();
    for (change, row) in changes.iter().zip(made.place * changes.len()..) {
        let is_chosen = |&&place: &&usize| made.choices.iter().any(|choice| choice.value == change.before[place]);
        let places = match (change.kind, &change.gone[..]) {
            (Kind::Word, &[first, .., last]) => vec![first, last],
            (Kind::Set | Kind::Pairs, gone) if gone.iter().any(|place| is_chosen(&place)) => {
                gone.iter().filter(is_chosen).copied().collect()
            }
            (_, gone) => gone.into(),
        };
        cells.extend(places.into_iter().map(|place| [row, place]));
    }
    Touch::Cells(cells)
}

/// The vertices that the move's loops choose, or failing those the ones that it changes.
fn on_graph(made: &PartMove, changes: &[Change], tree: &Tree, graph: &NumberedGraph) -> Touch {
    let chosen = made.choices.iter().filter(|choice| tree.vertex_slots[choice.slot]);
    let mut numbers = numbers_in(chosen.map(|choice| &choice.value));
    for (change, variable) in changes.iter().zip(&tree.variables) {
        if numbers.is_empty() && variable.holds_vertices {
            numbers = [change.numbers_gone(), numbers_in(&change.came)].concat();
        }
    }
    let mut vertices = numbers.into_iter().filter_map(|number| graph.vertex(number));
    let first = vertices.next().unwrap_or(0);
    Touch::Vertices([first, vertices.next().unwrap_or(first)])
}

//! A list of edges, one to a line, perhaps under a header or a contest's count line.

use std::borrow::Cow;

use super::super::normal;
use super::{lines, on_line, refusal};
use crate::base::error::{Error, Result};
use crate::base::graph::{Builder, Graph, Room, numeral};
use crate::base::words::{brief, plural};
use crate::syntax::plain;

/// The names that headers give to the two ends, with letters and digits alone.
const HEADS: [[&str; 2]; 17] = [
    ["source", "target"],
    ["source", "destination"],
    ["source", "dest"],
    ["src", "dst"],
    ["src", "dest"],
    ["from", "to"],
    ["fromnode", "tonode"],
    ["fromnodeid", "tonodeid"],
    ["origin", "destination"],
    ["tail", "head"],
    ["parent", "child"],
    ["nodea", "nodeb"],
    // These could as well be vertices.
    ["start", "end"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["v1", "v2"],
    ["u", "v"],
];
const PLAIN_HEADS: usize = 12;

type Cells<'a> = Vec<Cow<'a, str>>;

/// Where the ends of an edge are in a row of so many cells.
#[derive(Clone, Copy)]
struct Columns {
    ends: [usize; 2],
    count: usize,
}

/// The separator outside a line's quotes. The file's `usual` one comes first, since a name may hold another.
fn separator(line: &str, usual: Option<char>) -> Option<char> {
    let mut separators = usual.into_iter().chain(['\t', ';', '|', ',', '，']);
    separators.find(|&c| line.split('"').step_by(2).any(|outside| outside.contains(c)))
}

fn cells<'a>(line: &'a str, usual: Option<char>, cells: &mut Cells<'a>) {
    cells.clear();
    if line.bytes().all(|c| c.is_ascii_digit() || c == b' ') {
        return cells.extend(line.split_ascii_whitespace().map(Cow::from));
    }
    // NetworkX puts an edge's attributes in braces.
    let line = line.split_once('{').filter(|_| line.ends_with('}')).map_or(line, |(ends, _)| ends);
    let line = line.trim_end_matches([',', ';', ' ', '\t']);
    let line = line.strip_prefix(['(', '[']).and_then(|line| line.strip_suffix([')', ']'])).unwrap_or(line);
    let (separator, mut is_quoted) = (separator(line, usual), false);
    let split = line.trim_matches('|').split(|c: char| {
        is_quoted ^= c == '"';
        !is_quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
    });
    let bare = split.map(|cell| cell.trim().trim_start_matches('=').trim_matches(['"', '\'', '“', '”']).trim());
    cells.extend(bare.filter(|cell| separator.is_some() || !cell.is_empty()).map(normal));
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    let dashes = ["->", "--", "→", "-"];
    match &cells[..] {
        [_, dash, _] if dashes.contains(&&**dash) => drop(cells.remove(1)),
        [only] => {
            let ends = dashes.iter().find(|dash| only.contains(*dash)).map(|dash| only.split(dash));
            *cells = ends.map_or(cells.clone(), |ends| ends.map(|end| end.trim().to_owned().into()).collect());
        }
        _ => {}
    }
    for cell in cells {
        if whole(cell).len() < cell.len() {
            *cell = whole(cell).to_owned().into();
        }
    }
}

/// Data frames save whole numbers as `12.0`.
pub(super) fn whole(cell: &str) -> &str {
    cell.strip_suffix(".0").filter(|whole| numeral(whole).is_some()).unwrap_or(cell)
}

/// Whether a line is written as only an edge is: with a dash or an arrow, in brackets, or with attributes.
fn is_surely_edge(line: &str) -> bool {
    line.contains(|c| matches!(plain(c), '-' | '>' | '→' | '{' | '(' | '['))
}

pub(super) fn row(line: &str) -> Cells<'_> {
    let mut row = Vec::new();
    cells(line, None, &mut row);
    row
}

fn words(row: &Cells) -> Vec<String> {
    row.iter().map(|cell| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")).collect()
}

/// The columns that a header names, and whether its words could hardly be vertices.
fn head(row: &Cells) -> Option<(Columns, bool)> {
    let words = words(row);
    HEADS.iter().enumerate().find_map(|(place, names)| {
        let [first, second] = names.map(|name| words.iter().position(|word| word == name));
        Some((Columns { ends: [first?, second?], count: row.len() }, place < PLAIN_HEADS || row.len() > 2))
    })
}

/// Whether a line is a header of edges. The second answer says that its words could hardly be vertices.
pub(super) fn is_header(line: &str) -> (bool, bool) {
    let words = words(&row(line));
    let place = HEADS.iter().position(|names| names.iter().all(|name| words.iter().any(|word| word == name)));
    (place.is_some(), place.is_some_and(|place| place < PLAIN_HEADS))
}

/// Why a cell cannot be a vertex.
pub(super) fn cell_fault(cell: &str) -> Option<&'static str> {
    let is_numeric = || {
        cell.contains(|c: char| c.is_ascii_digit())
            && cell.chars().all(|c| c.is_ascii_digit() || " ,.+-'eE".contains(c))
            && cell.matches('.').count() < 2
    };
    match cell {
        "NaN" | "nan" | "NA" | "N/A" | "n/a" | "NULL" | "null" | "inf" => Some("stands for a missing value"),
        _ if cell.bytes().all(|c| c.is_ascii_alphanumeric()) => None,
        _ if cell.starts_with('#') => Some("is a spreadsheet's error, and not a vertex"),
        _ if !cell.contains(char::is_alphanumeric) => Some("is not the name of a vertex"),
        _ if is_numeric() => Some("is neither a plain whole number nor a name"),
        _ => None,
    }
}

/// `header` is the text of one, which may come again where files were joined.
fn edges<'a>(
    rows: impl Iterator<Item = (usize, &'a str)> + Clone,
    columns: Columns,
    header: &str,
    room: Room,
) -> Result<Builder> {
    let (mut builder, mut row, mut usual) = (Builder::new(room), Vec::new(), separator(header, None));
    let all = rows.clone();
    for (line, text) in rows.filter(|(_, text)| *text != header) {
        if builder.graph.edges.is_empty() {
            usual = usual.or(separator(text, None));
        }
        cells(text, usual, &mut row);
        if text.matches('"').count() % 2 == 1 {
            return Err(refusal(line, "this quotation is not closed"));
        } else if row.len() > columns.count {
            let error = refusal(line, format!("an edge has two ends, and `{}` has {} cells", brief(text), row.len()));
            return Err(error.with_hint(too_many_cells_hint(all, row.len())));
        } else if columns.ends.iter().any(|&end| row.get(end).is_none_or(|cell| cell.is_empty())) {
            let error = refusal(line, format!("an edge has two ends, and `{}` lacks one", brief(text)));
            return Err(error.with_hint("put # before a title; a vertex with no edge needs a count line, or DOT"));
        }
        let [from, to] = columns.ends.map(|end| match cell_fault(&row[end]) {
            Some(fault) => Err(refusal(line, format!("`{}` {fault}", brief(&row[end])))),
            None => builder.vertex(&row[end]).map_err(|error| on_line(line, error)),
        });
        builder.join([from?, to?]).map_err(|error| on_line(line, error))?;
    }
    Ok(builder)
}

/// What a row of too many cells may be. Weights would give the rows after the first one length.
fn too_many_cells_hint<'a>(rows: impl Iterator<Item = (usize, &'a str)>, cells: usize) -> &'static str {
    let rows = Vec::from_iter(rows.take(100).map(|(_, text)| row(text)));
    if rows.iter().all(|row| row.len() == 3 && row[0].eq_ignore_ascii_case("e")) {
        "DIMACS needs a line such as `p edge 4 5` before its edges"
    } else if rows.iter().skip(1).all(|row| row.len() == cells) && cells <= 4 {
        "if the others are weights, name the columns in a header: source, target, weight; an adjacency list needs the \
         ending .adjlist"
    } else {
        "put one edge on each line, or give an adjacency list the ending .adjlist"
    }
}

pub(super) fn read(text: &str, room: Room, notes: &mut Vec<String>) -> Result<Graph> {
    let (mut rows, pair) = (lines(text), Columns { ends: [0, 1], count: 2 });
    // Titles may stand above a header.
    let header = rows.clone().take(6).enumerate().find_map(|(place, (_, text))| {
        let titles =
            rows.clone().take(place).all(|(_, title)| row(title).len() != 2 || !title.contains(char::is_numeric));
        head(&row(text)).filter(|&(_, is_plain)| is_plain && titles).map(|(columns, _)| (place, columns, text))
    });
    if let Some((place, columns, text)) = header {
        let graph = edges(rows.clone().skip(place + 1), columns, text, room)?.graph;
        if graph.edges.is_empty() {
            return Err(Error::illegal("there is a header, but no edge under it"));
        } else if columns.count > 2 || row(text).iter().all(|name| graph.names.find(name).is_none()) {
            notes.extend((place > 0).then(|| format!("the {} above the header went unread", plural(place, "line"))));
            return Ok(graph);
        }
    }
    let (all, (line, text)) = (rows.clone(), rows.next().unwrap_or_default());
    let first = row(text);
    let mut builder = match edges(rows.clone(), pair, "", room) {
        Ok(builder) if first.len() <= 2 => builder,
        Ok(_) => return edges(all, pair, "", room).map(|builder| builder.graph),
        // The first line's fault comes first, unless that line may be a count.
        Err(error) if first.len() == 1 && numeral(&first[0]).is_some() => return Err(error),
        Err(error) => return edges(all, pair, "", room).and(Err(error)),
    };
    let rest = &builder.graph;
    let numbers: Option<Vec<usize>> = (0..rest.len() as u32).map(|vertex| numeral(rest.names.get(vertex))).collect();
    let is_apart = first.iter().all(|name| rest.names.find(name).is_none()) && !rest.edges.is_empty();
    match (&Vec::from_iter(first.iter().map(|cell| numeral(cell)))[..], numbers) {
        ([_, _], _) if is_surely_edge(text) && first.iter().all(|cell| numeral(cell).is_some()) => {}
        ([None, None], Some(_)) if is_apart => {
            notes.push(format!("line {line} was read as a header"));
            return Ok(builder.graph);
        }
        ([None, None], None) if is_apart && head(&first).is_some() => {
            let error = refusal(line, format!("`{}` could be a header or an edge", brief(text)));
            return Err(error.with_hint("put # before a header, or begin with the header `source target`"));
        }
        ([None, None], None) if is_apart && rest.edges.len() > 2 => {
            notes.push(format!("line {line} was read as an edge; if it is a header, put # before it"));
        }
        (&[Some(len)], numbers) => {
            return counted(len, rest, numbers.as_deref(), line, room, notes)?.ok_or_else(|| {
                let first = usize::from(rest.names.find("0").is_none());
                let is_stray =
                    |name: &Cow<str>| !numeral(name).is_some_and(|number| (first..first + len).contains(&number));
                let stray = rows.find_map(|(line, text)| Some((line, row(text).into_iter().find(is_stray)?)));
                let (at, name) = stray.unwrap_or_default();
                refusal(at, format!("line {line} counts {len} vertices from {first}, and `{}` is not one", brief(name)))
            });
        }
        (&[Some(len), Some(count)], Some(numbers)) if count == rest.edges.len() => {
            match counted(len, rest, Some(&numbers), line, room, notes)? {
                Some(graph) => return Ok(graph),
                None => {
                    notes.push(format!("line {line} was read as an edge: as a count line it would leave vertices out"))
                }
            }
        }
        (&[Some(len), Some(count)], Some(numbers))
            if len > 2 && count > 1 && numbers.iter().all(|&number| number <= len) =>
        {
            let found = plural(rest.edges.len(), "edge");
            notes.push(format!(
                "line {line} was read as an edge: as a count line it would need {count} edges after it, not {found}"
            ));
        }
        _ => {}
    }
    // The first line is an edge after all.
    let alone = edges(all.take(1), pair, "", room)?.graph;
    let [from, to] = alone.edges[0].map(|end| builder.vertex(alone.names.get(end)));
    builder.join([from?, to?])?;
    builder.graph.edges.rotate_right(1);
    Ok(builder.graph)
}

/// The graph under a count line of `len` vertices, unless one of them is out of its range.
fn counted(
    len: usize,
    rest: &Graph,
    numbers: Option<&[usize]>,
    line: usize,
    room: Room,
    notes: &mut Vec<String>,
) -> Result<Option<Graph>> {
    let Some(numbers) = numbers else { return Ok(None) };
    let first = usize::from(!numbers.contains(&0));
    if numbers.iter().any(|number| number - first >= len) {
        return Ok(None);
    }
    let vertices = Builder::numbered(first..len.saturating_add(first), room).map_err(|error| on_line(line, error))?;
    let range =
        if len == 0 { "there is no vertex".into() } else { format!("the vertices are {first}..{}", first + len - 1) };
    notes.push(format!("line {line} was read as a count line, so {range}"));
    let edges = rest.edges.iter().map(|edge| edge.map(|end| (numbers[end as usize] - first) as u32)).collect();
    Ok(Some(Graph::new(vertices.graph.names, edges)))
}

use crate::{Parser, Position};

fn read(game: &str, text: &str) -> Result<Position, crate::Error> {
    let text = text.to_owned();
    Parser::new().files(move |_| Ok(text.clone())).position(&game.replace("{}", "file my graph.txt"))
}

#[test]
fn files_as_people_save_them_read_alike() {
    let files = [
        "1 2\n2 3\n3 1\n3 4\n",
        "\u{feff}# a graph\r\n1\t2\r\n\r\n2  3 # the base\r\n% more\r\n3,1\r\n3;4;;\r\n",
        "1-2\r2 -> 3\r(3, 1)\r3 -- 4",
        "Source,Target\n\"1\",\"2\"\n2, 3\n3.0,1.0\nSource,Target\n3,4,\n,\n",
        "sep=;\nMy graph;;\n;from;to;weight\n0;1;2;0,5\n1;2;3;\n2;3;1;7\n3;3;4;1\n",
        "target\tsource\n2\t1\n3\t2\n1\t3\n4\t3\n",
        "left right\n1 2\n2 3\n3 1\n3 4\n",
        "1 2 {}\n2 3 {'weight': 4, 'a': 1}\n3 1 {}\n3 4 {}\n",
        "| u | v |\n|---|---|\n| 1 | 2 |\n| 2 | 3 |\n| 3 | 1 |\n| 3 | 4 |\n",
        "4 4\n1 2\n2 3\n3 1\n3 4\n",
        "4\n1 2\n2 3\n3 1\n3 4\n",
        "/* a\n graph */ strict graph \"G\" { rankdir=LR; node [shape=box]\n1 -- 2:n -- \"3\" [label=\"a \\\" ] b\"]; 2 -- 1\n3 -- {1 4} }",
        "digraph { subgraph cluster { 1->2 } 2 -> 3; 3 -> 1, 4 [label=<<b>x</b>>] // done\n}",
    ];
    for text in files {
        let position = read("hackenbush {} ground 1 + nim 1", text).map(|position| position.to_string());
        assert_eq!(position, Ok("hackenbush edges 1-2 2-3 3-1 3-4 ground 1 + nim 1".into()), "{text}");
    }
}

#[test]
fn a_reading_that_could_be_otherwise_has_a_note() {
    let files = [
        ("4 1\n1 2\n", "1-2 3 4", "the vertices are 1..4"),
        ("3\n0 1\n", "0-1 2", "the vertices are 0..2"),
        ("1 2\n2 3\n3 4\n", "1-2 2-3 3-4", "read as an edge"),
        ("4 3\n1 2\n2 3\n", "4-3 1-2 2-3", "3 edges after it, not 2"),
        ("New York,St. Paul\n", "New_York-St__Paul", "`New York` is now `New_York`"),
        ("Person,Friend\na,b\nb,c\nc,d\n", "Person-Friend a-b b-c c-d", "if it is a header"),
        ("Ann,Bob\nBOB,Ann\n", "Ann-Bob BOB-Ann", "`BOB` and `Bob` are two vertices"),
        ("1,2\n2,3\n3,4\n4,l0\n", "1-2 2-3 3-4 4-l0", "`l0` is a vertex of its own"),
        ("from,to\na,b;c\n", "a-b_c", "`b;c` is now"),
        ("start end\nstart a\n", "start-end start-a", ""),
        (">>graph6<<DQc\n", "0-2 1-3 0-4 3-4", ""),
    ];
    for (text, edges, note) in files {
        let position = read("node-kayles {}", text).unwrap();
        assert_eq!(position.to_string(), format!("node-kayles edges {edges}"));
        assert!(position.notes().concat().contains(note) && position.notes().is_empty() == note.is_empty(), "{text}");
    }
}

#[test]
fn a_fault_is_named_by_its_line() {
    let files = [
        ("1 2\n\n2\n", "line 3: an edge has two ends"),
        ("1 2\r\n2 3 5\r\n", "line 2: an edge has two ends"),
        ("1 2 5\n2 3 5\n", "line 1: an edge has two ends"),
        ("1,2\n2,#N/A\n", "line 2: `#N/A` is a spreadsheet's error"),
        ("1;2\n1,000;2\n", "line 2: `1,000` is neither"),
        ("3\n1 2\n2 4\n", "line 3: line 1 counts 3 vertices"),
        ("u v\na b\n", "line 1: `u v` could be a header or an edge"),
        ("a b,c\na_b,c\n", "could be one vertex or two"),
        ("0 1\n1 0\n1 2\n2 1\n", "both directions"),
        ("DQc\nDQc\n", "line 2: a second graph"),
        ("graph {\n0 -- 1\n1 -> 2\n}", "line 3: expected `--`"),
        ("graph {\n0 -- 1\n1-2\n}", "line 3: expected a vertex"),
        ("graph {\n0 -- \"1\n}", "line 2: this quotation is not closed"),
        ("graph {\n0 -- 1\n", "line 2: expected a vertex or `}`, but the file ends"),
        ("1,2\nNaN,3\n", "line 2: `NaN` stands for a missing value"),
        ("1,2\n,3\n", "line 2: an edge has two ends"),
        ("a,b\nb,\"c\nd-e\"\n", "line 2: this quotation is not closed"),
        ("source,target\n", "no edge under it"),
        ("# nothing\n", "no graph"),
    ];
    for (text, cause) in files {
        let error = read("hackenbush {}", text).unwrap_err();
        assert!(error.message().starts_with("my graph.txt, ") && error.message().contains(cause), "{text}: {error}");
    }
    for text in ["graph { a -- b }", "digraph { a -> b [dir=both] }"] {
        assert!(read("digraph {} at a", text).unwrap_err().message().contains("lead"), "{text}");
    }
}

/// The graph in a file of this name, as `game` prints it, and its notes.
fn edges_in(game: &str, path: &str, text: &str) -> Result<(String, String), crate::Error> {
    let text = text.to_owned();
    let position =
        Parser::new().files(move |_| Ok(text.clone())).position(&game.replace("{}", &format!("file {path}")))?;
    let (before, after) = game.split_once("{}").unwrap();
    let printed = position.to_string();
    let edges = printed.strip_prefix(&format!("{before}edges ")).and_then(|rest| rest.strip_suffix(after));
    Ok((edges.unwrap().into(), position.notes().concat()))
}

#[test]
fn a_line_that_can_only_be_an_edge_is_never_a_count() {
    for first in ["3 2 {}", "3->2", "3-2", "3 -- 2", "3 → 2", "3–2", "(3, 2)", "[3,2]", "3 2 {'weight': 1}"] {
        let read = edges_in("node-kayles {}", "g", &format!("{first}\n3 1\n2 1\n"));
        assert_eq!(read, Ok(("3-2 3-1 2-1".into(), String::new())), "{first}");
    }
    assert_eq!(edges_in("node-kayles {}", "g", "3 2\n3-1\n2-1\n").unwrap().0, "3-1 2-1");
}

#[test]
fn dot_is_read_by_its_grammar() {
    let digraphs = [
        ("subgraph s { b } c -> d; a -> subgraph s { c }", "c-d a-b a-c"),
        ("subgraph s { subgraph t { b } } a -> subgraph s {}", "a-b"),
        ("subgraph s { subgraph t { b } } a -> subgraph t { c }", "a-c b"),
        ("subgraph s { a } -> subgraph s { b }", "a-a a-b b-a b-b"),
        ("a -> { b -> c } -> d", "b-c a-b a-c b-d c-d"),
        ("\"long\\\nname\" -> a; \"long\\\r\nname\" -> longname", "longname-a longname-longname"),
        ("a -> b [x=-.5, y=1.; z=-0.5][w=.5]", "a-b"),
        ("label = \"x\" + \"y\"; a -> \"b\" + /* c */ \"d\" [label=\"e\" + \"f\"]; a -> bd", "a-bd a-bd"),
        ("a -> b [key=x]; a -> b [key=\"x\"]; a -> b [key=y]; b -> a [key=x]", "a-b a-b b-a"),
        ("edge [key=x]; a -> b; a -> b", "a-b a-b"),
        ("NODE [dir=both]; a:\"p\":ne -> \"node\" [label=\"\\\\\"]; SubGraph {}", "a-node"),
        ("a -> {} -> b", "a b"),
    ];
    for (body, edges) in digraphs {
        let read = edges_in("digraph {} at a", "g", &format!("digraph \"G\" + \"H\" {{ {body} }}"));
        assert_eq!(read, Ok((edges.into(), String::new())), "{body}");
    }
    assert_eq!(edges_in("hackenbush {}", "g", "graph { 0 -- 1 [key=a] 1 -- 0 [key=a] }").unwrap().0, "0-1");
    assert!(edges_in("hackenbush {}", "g", "graph { 0 -- 1 [style=invis] }").unwrap().1.contains("invisibly"));
    let many = crate::base::words::joined(0..2000, " ");
    let refused = [
        (format!("graph {}", "{".repeat(100_000)), "at most 100 deep"),
        ("graph { \"a\" + b }".into(), "a quotation after"),
        ("graph { a -- node }".into(), "needs quotes"),
        (format!("graph {{ subgraph s {{ {many} }} {} }}", "subgraph s {} -- {};".repeat(7000)), "too many times"),
    ];
    for (text, cause) in refused {
        assert!(edges_in("hackenbush {}", "g", &text).unwrap_err().message().contains(cause), "{cause}");
    }
}

#[test]
fn dimacs_sparse6_and_adjacency_lists_are_read() {
    let files = [
        ("g.col", "c a tail\r\n\r\np edge 5 2\r\nn 1 7\r\ne 1 2\r\nc more\r\nE\t2\t3\r\n", "1-2 2-3 4 5"),
        ("g.gr", "p tw 3 2\n1 2\n2 3\n", "1-2 2-3"),
        ("g.s6", ">>sparse6<<:Fa@x^\n", "0-1 0-2 1-2 5-6 3 4"),
        ("g.adjlist", "# NetworkX\n1 2 3\n2 3\n3\n4\n", "1-2 1-3 2-3 4"),
        ("g.ADJLIST", "vertex,neighbours\n1,2,3\n2,1,\n3,1,\n", "1-2 1-3"),
        ("g.adjlist", "3 2\n3 1\n2 1\n", "3-2 3-1 2-1"),
        ("g.txt", "1: 2, 3\n2: [1]\n3: 1\n4:\n", "1-2 1-3 4"),
    ];
    for (path, text, edges) in files {
        assert_eq!(edges_in("hackenbush {} ground 1", path, text).map(|(edges, _)| edges), Ok(edges.into()), "{text}");
    }
    assert_eq!(edges_in("digraph {} at 1", "g.adjlist", "1 2\n2 1\n").unwrap().0, "1-2 2-1");
    assert_eq!(edges_in("digraph {} at 1", "g", "p sp 2 1\na 2 1 9\n").unwrap().0, "2-1");
    let refused = [
        ("g", "p edge 3 3\ne 1 2\ne 2 3\n", "line 1: this counts 3 edges, and the file has 2"),
        ("g", "p edge 3 1\ne 0 2\n", "line 2: line 1 counts 3 vertices from 1"),
        ("g", "p edge 3 1\ne 1\n", "line 2"),
        ("g", "p cnf 3 1\n1 -2 0\n", "a formula"),
        ("g", "e 1 2\ne 2 3\n", "p edge"),
        ("g.adjlist", "1 2 3\n2 1\n", "one edge or two"),
        ("g.txt", "1 2 3 4\n2 3\n", ".adjlist"),
    ];
    for (path, text, cause) in refused {
        assert!(edges_in("hackenbush {} ground 1", path, text).unwrap_err().to_string().contains(cause), "{text}");
    }
    assert!(edges_in("digraph {} at 1", "g", "p edge 2 1\ne 1 2\n").unwrap_err().message().contains("which way"));
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let files = [
        ("g", "<?xml version='1.0'?>\n<graphml>\n<edge source=\"a\" target=\"b\"/>\n</graphml>\n", "GraphML"),
        ("g", "<gexf></gexf>", "GEXF"),
        ("g", "graph [\n  node [\n    id 0\n  ]\n]\n", "GML"),
        ("g", "graph\n[\n]\n", "GML"),
        ("g", "{\"nodes\": [{\"id\": 0}], \"links\": []}", "JSON"),
        ("g", "[\n [0, 1],\n [1, 2]\n]", "JSON"),
        ("g", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n", "Matrix Market"),
        ("g", "*Vertices 2\n*Edges\n1 2\n", "Pajek"),
        ("g", "graph TD\nA-->B\n", "Mermaid"),
        ("g.tgf", "1 A\n2 B\n#\n1 2\n", "Trivial Graph Format"),
        ("g", "0 1 1\n1 0 0\n1 0 0\n", "an adjacency matrix"),
        ("g", "3\n011\n100\n100\n", "an adjacency matrix"),
        ("g", "[[0, 1, 1],\n [1, 0, 0],\n [1, 0, 0]]\n", "an adjacency matrix"),
        ("g", ",v1,v2,v3\nv1,0.0,1.0,1.0\nv2,1.0,0.0,0.0\nv3,1.0,0.0,0.0\n", "an adjacency matrix"),
        ("g", "u,v,w\n0,1,1\n1,0,0\n1,0,0\n", "an adjacency matrix"),
    ];
    for (path, text, format) in files {
        let error = edges_in("node-kayles {}", path, text).unwrap_err().to_string();
        assert!(error.contains(format) && error.contains("does not read") && !error.contains("weight"), "{error}");
    }
    let weighted = "u,v,a,b\n1,2,5,5\n2,3,5,5\n3,4,5,5\n4,5,5,5\n";
    assert_eq!(edges_in("node-kayles {}", "g", weighted).unwrap().0, "1-2 2-3 3-4 4-5");
}

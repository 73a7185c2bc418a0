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

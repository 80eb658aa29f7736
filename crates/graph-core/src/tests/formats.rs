use std::borrow::Cow;
use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::graph;
use crate::format::{self, Annotation, Format};
use crate::{Edge, EdgeKind, Graph, GraphClass, Knowledge, NamedGraph};

const PIECES: [&str; 37] = [
    "a",
    "B",
    "é",
    "1",
    "1.",
    " ",
    "\t",
    "\n",
    "\"",
    "\\",
    "'",
    ";",
    ",",
    ":",
    "=",
    "-",
    "*",
    "(",
    ")",
    "[",
    "]",
    "_",
    "//",
    "-->",
    "o-o",
    "<",
    "&",
    "dd",
    "\nGraph Nodes:\n",
    "\nGraph Edges:\n",
    "from,to",
    ",kind",
    " --> ",
    "\naddtemporal\n",
    "\nrequiredgroup\n",
    "\nforbiddirect\n",
    "\n2* ",
];

fn gibberish(stream: &mut ChaCha8Rng, longest: usize) -> String {
    let length = stream.random_range(1..=longest);
    (0..length)
        .map(|_| *PIECES.choose(stream).unwrap())
        .collect()
}

fn random_graph(stream: &mut ChaCha8Rng) -> NamedGraph {
    let names = (0..6).map(|_| gibberish(stream, 3).trim().to_owned());
    let names: BTreeSet<String> = names.filter(|name| !name.is_empty()).collect();
    let class = *GraphClass::ALL.choose(stream).unwrap();
    let pairs = (0..names.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let edges = pairs.filter_map(|(a, b)| {
        let kind = *EdgeKind::ALL
            .choose(stream)
            .filter(|&&kind| class.admits(kind))?;
        Some(if stream.random() {
            (a, kind, b)
        } else {
            (b, kind, a)
        })
    });
    let graph = Graph::from_edges(class, names.len(), edges);
    NamedGraph::new(names.into_iter().collect(), graph)
}

fn annotate(edge: Edge) -> Annotation {
    Annotation {
        weight: (edge.from == 0).then_some(-0.25),
        frequency: Some(0.9),
        required: edge.from == 0,
        ..Annotation::default()
    }
}

fn guard(name: &str) -> Cow<'_, str> {
    match name.trim_start_matches('\'').starts_with('=') {
        true => format!("'{name}").into(),
        false => name.into(),
    }
}

#[test]
fn what_is_written_reads_back() {
    for seed in 0..2000 {
        let named = random_graph(&mut ChaCha8Rng::seed_from_u64(seed));
        let write = |format| format::write(format, &named.names, &named.graph, annotate);
        assert_eq!(
            format::read(&write(Format::Tetrad)).as_ref(),
            Ok(&named),
            "seed {seed}"
        );

        let list = format::read_guarded(&write(Format::Csv(guard)), guard).unwrap();
        let number = |v: usize| {
            named
                .names
                .iter()
                .position(|name| *name == list.names[v])
                .unwrap()
        };
        let graph = list.graph.renumbered(named.names.len(), number);
        assert_eq!(graph, named.graph, "seed {seed}");
    }
}

/// Tetrad's reader splits the line after `Graph Nodes:` at `,` and `;`, takes brackets for a node's
/// type, and splits each line from `Graph Edges:` to the next blank one at spaces.
#[test]
fn tetrad_can_read_any_names() {
    for seed in 0..2000 {
        let named = random_graph(&mut ChaCha8Rng::seed_from_u64(seed));
        let text = format::write(Format::Tetrad, &named.names, &named.graph, annotate);
        let section = |heading| {
            let rest = text
                .lines()
                .map(str::trim)
                .skip_while(move |line| *line != heading);
            rest.skip(1).take_while(|line| !line.is_empty())
        };
        let nodes = section("Graph Nodes:").flat_map(|line| line.split([',', ';']));
        let nodes: Vec<&str> = nodes.collect();
        assert_eq!(
            BTreeSet::from_iter(&nodes).len(),
            named.names.len(),
            "{text}"
        );
        let is_in = |node: &str, open, close| node.starts_with(open) && node.ends_with(close);
        assert!(
            !nodes
                .iter()
                .any(|n| is_in(n, '(', ')') || is_in(n, '[', ']')),
            "{text}"
        );

        let found =
            section("Graph Edges:").map(|line| Vec::from_iter(line.split_whitespace().skip(1)));
        let expected = named
            .graph
            .edges()
            .map(|e| vec![nodes[e.from], e.kind.symbol(), nodes[e.to]]);
        assert!(found.eq(expected), "{text}");
    }
}

#[test]
fn an_edge_list_compares_as_its_graph_does() {
    let names = ["0", "1", "2", "3", "4", "latent"].map(String::from);
    let truth = graph(
        GraphClass::Dag,
        6,
        "0 --> 1, 5 --> 1, 5 --> 2, 3 --> 2, 4 --> 0",
    );
    let truth = NamedGraph::new(names.into(), truth);
    for class in GraphClass::ALL {
        for edges in ["", "0 --> 1", "0 --- 1", "0 o-> 1, 1 <-> 2, 3 o-> 2"] {
            let graph = graph(class, 5, edges);
            if graph.edges().all(|edge| class.admits(edge.kind)) {
                let estimate = NamedGraph::new(truth.names[..5].to_vec(), graph);
                let csv = format::write(
                    Format::Csv(guard),
                    &estimate.names,
                    &estimate.graph,
                    annotate,
                );
                let list = format::read(&csv).unwrap();
                assert_eq!(list.compare(&truth), estimate.compare(&truth), "{csv}");
            }
        }
    }
}

#[test]
fn no_text_makes_a_parser_panic_or_an_error_span_lines() {
    let mut stream = ChaCha8Rng::seed_from_u64(1);
    let starts = [
        "",
        "Graph Nodes:\na;B\nGraph Edges:\n",
        "from,to,kind\n",
        "addtemporal\n1 ",
    ];
    for start in starts.iter().cycle().take(20_000) {
        let text = start.to_string() + &gibberish(&mut stream, 12);
        let knowledge = text.parse::<Knowledge>();
        if let Ok(knowledge) = &knowledge {
            let outcome = knowledge.resolve(&["a", "B"], |name| Ok(vec![name.len() % 2]));
            assert!(
                outcome
                    .err()
                    .is_none_or(|error| !error.to_string().contains('\n'))
            );
        }
        for error in [knowledge.err(), format::read(&text).err()]
            .into_iter()
            .flatten()
        {
            assert!(
                (1..=text.lines().count().max(1)).contains(&error.line),
                "{text:?}"
            );
            assert!(!error.problem.contains('\n'), "{text:?}");
        }
    }
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let clean = "Graph Nodes:\nA;B;\"C c\"\n\nGraph Edges:\n1. A --> B\n2. B o-> \"C c\"\n";
    let expected = format::read(clean).unwrap();
    assert_eq!(
        expected.graph,
        graph(GraphClass::Pag, 3, "0 --> 1, 1 o-> 2")
    );
    for text in [
        &clean.replace('\n', "\r\n"),
        &clean.replace('\n', "\r"),
        &format!("\u{feff}{}", clean.replace('\n', " \n\n\t")),
        "A title\ngraph  NODES :\nA, B,\nC c\nGRAPH EDGES\nB <-- A\nC c <-O B // why\nA --> B",
        "Graph Nodes: A; B; C c;\nGraph Edges:\n1. A --> B [A --> B dd]:0.9;[edge]:0.9 dd pl\n\
         2. B o-> C c pd\nGraph Attributes:\nScore: 1.5\n\nAmbiguous triples:\n<A, B, C>",
        "from,to,kind\nA,B,-->\nB,C c,o->",
        "\n Kind ; TO ; From\r\n-->;B;A\r\n;;\r\n\r\n'--> ;B;A\r\no->;\"C c\";B\r\n",
    ] {
        let found = format::read(text).unwrap();
        assert_eq!(
            (&found.names, &found.graph),
            (&expected.names, &expected.graph),
            "{text}"
        );
    }
}

#[test]
fn all_of_tetrads_edges_are_read() {
    for (lines, class, edges) in [
        (
            "A --> B\nB --> A\nB --> C",
            GraphClass::Mixed,
            "0 <-> 1, 1 --> 2",
        ),
        ("A --> B\nA <-> B", GraphClass::Mixed, "0 <-> 1"),
        ("A --o B\nC o-- B", GraphClass::Pag, "0 o-o 1, 1 o-o 2"),
        (
            "1. A ... B [no edge]:0.7\n2. C <-- B",
            GraphClass::Dag,
            "1 --> 2",
        ),
    ] {
        let read = format::read(&format!("Graph Nodes:\nA;B;C\n\nGraph Edges:\n{lines}"));
        assert_eq!(read.unwrap().graph, graph(class, 3, edges), "{lines}");
    }
}

#[test]
fn faults_are_reported_with_their_line() {
    let edges = |lines: &str| format!("Graph Nodes:\nA;B\n\nGraph Edges:\n{lines}");
    let faulty = [
        String::new(),
        "Graph Nodes:\nA;B;A".to_owned(),
        "Graph Nodes:\nA;B".to_owned(),
        edges("1. A --> C"),
        edges("1. A -> B"),
        edges("1. A --> A"),
        edges("1. \"A --> B"),
        "from,to,kind\n\n\nA,B,=>".to_owned(),
        "from,to\nA,B\nC".to_owned(),
    ];
    let messages = faulty.map(|text| format::read(&text).unwrap_err().to_string());
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn names_stay_text_in_every_format() {
    let names = ["=1+1", "%a \"b\"", "<script>&"];
    let pag = graph(GraphClass::Pag, 3, "0 --> 1, 2 o-> 1, 0 o-o 2");
    let formats = [
        Format::Tetrad,
        Format::Dot,
        Format::GraphMl,
        Format::Csv(guard),
    ];
    let files = formats.map(|format| format::write(format, &names, &pag, annotate));
    insta::assert_snapshot!(files.join("\n"));
}

#[test]
fn an_edge_list_may_have_titles_above_its_header() {
    let plain = format::read("from,to\na,b\n").unwrap();
    assert_eq!(
        format::read("sep=;\nMy edges\n\nFrom;To\na;b\n").unwrap(),
        plain
    );
    let tetrad = format::read("Graph Nodes:\nfrom;to\n\nGraph Edges:\n1. from --> to\n");
    assert_eq!(tetrad.unwrap().graph, plain.graph);
}

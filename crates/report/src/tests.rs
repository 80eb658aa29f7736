use roxmltree::Document;

use crate::*;

const AWKWARD: &str = "<script>&\"\u{1}";

fn link(ends: (usize, usize), marks: (Mark, Mark)) -> Link {
    Link {
        ends,
        marks,
        tone: Tone::Blue,
        strength: 1.0,
        level: 1.0,
        fragile: false,
        note: AWKWARD.into(),
        tooltip: AWKWARD.into(),
    }
}

fn network(names: Vec<String>, links: Vec<Link>) -> Network {
    let (legend, level) = (Vec::new(), "frequency");
    Network {
        names,
        links,
        legend,
        level,
    }
}

/// One picture of each kind, with a name and a number for each of `values`.
fn pictures(values: &[f64]) -> Vec<Picture> {
    let names = vec![AWKWARD.to_owned(); values.len()];
    let points: Vec<_> = values.iter().map(|&value| [value, value]).collect();
    let shapes = [
        Shape::Line(points.clone()),
        Shape::Dashed(points.clone()),
        Shape::Cells(
            points
                .iter()
                .map(|&point| ([point, [0.0; 2]], 0.5))
                .collect(),
        ),
        Shape::Readouts(
            values
                .iter()
                .map(|&value| (value, AWKWARD.to_owned()))
                .collect(),
        ),
        Shape::Dots(points),
        Shape::Band(values.iter().map(|&value| [value; 3]).collect()),
    ];
    let chart = |scale| Chart {
        width: Width::Half,
        x: Axis::new(AWKWARD, scale),
        y: Axis::fitted(AWKWARD),
        layers: shapes
            .clone()
            .map(|shape| Layer::new(shape, Tone::Blue).label(AWKWARD).tag(AWKWARD))
            .into(),
    };
    let row = |&value: &f64| Row {
        label: AWKWARD.into(),
        value,
        interval: Some([-value, value]),
        ..Row::default()
    };
    let ranking = Ranking {
        width: Width::Full,
        axis: Axis::fitted(AWKWARD),
        rows: values.iter().map(row).collect(),
        rule: None,
        legend: Vec::new(),
    };
    let heat_map = HeatMap {
        names: names.clone(),
        cells: vec![(0, 1, 0.5)],
    };
    let links = vec![link((0, 1), (Mark::Circle, Mark::Arrow))];
    vec![
        chart(Scale::Fitted).draw(AWKWARD),
        chart(Scale::Steps(names.clone())).draw(AWKWARD),
        ranking.draw(AWKWARD),
        heat_map.draw(AWKWARD),
        Chart::draw_panels(&[(AWKWARD.into(), chart(Scale::Fitted))], AWKWARD),
        network(names.clone(), links.clone())
            .draw(AWKWARD)
            .caption(AWKWARD),
        network(names, vec![links[0].clone(); 500]).draw(AWKWARD),
    ]
}

#[test]
fn pictures_are_well_formed_whatever_the_names_and_numbers() {
    let cases: [&[f64]; 6] = [
        &[],
        &[1.0],
        &[0.0, 0.5, 1.0],
        &[1e15, 1e15 + 1.0],
        &[1e-300, 2e-300],
        &[f64::NAN, f64::INFINITY, -f64::MAX, 2.0],
    ];
    for picture in cases.into_iter().flat_map(pictures) {
        let svg = picture.svg();
        let document = Document::parse(&svg).unwrap();
        let mut nodes = document.descendants();
        assert!(!nodes.clone().any(|node| node.has_tag_name("script")));
        assert!(nodes.any(|node| node.text() == Some("<script>&\"\u{fffd}")));
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}

/// Where the group around `node` is moved to.
fn origin(node: roxmltree::Node) -> [f64; 2] {
    let transform = node.parent().unwrap().attribute("transform").unwrap();
    let mut numbers = transform
        .split(['(', ' ', ')'])
        .filter_map(|part| part.parse().ok());
    [(); 2].map(|()| numbers.next().unwrap())
}

#[test]
fn each_mark_is_drawn_at_its_own_end() {
    let links = vec![link((1, 0), (Mark::Circle, Mark::Arrow))];
    let picture = network(vec!["a".into(), "b".into()], links).draw("");
    let svg = picture.svg();
    let document = Document::parse(&svg).unwrap();
    let circle = document
        .descendants()
        .rfind(|node| node.has_tag_name("circle"))
        .unwrap();
    let distance = |name| {
        let label = document
            .descendants()
            .find(|node| node.text() == Some(name));
        let (centre, start) = (origin(label.unwrap()), origin(circle));
        (centre[0] - start[0]).hypot(centre[1] - start[1])
    };
    assert!(circle.attribute("cx").unwrap().parse::<f64>().unwrap() < 10.0);
    assert!(distance("b") < 20.0 && distance("a") > 60.0);
}

/// Four cliques of six, and a weak link from each node to the next clique.
fn cliques(name: impl Fn(usize) -> String) -> Network {
    let plain = |ends| link(ends, (Mark::Tail, Mark::Tail));
    let pairs = (0..24).flat_map(|a| (0..a).map(move |b| (a, b)));
    let strong = pairs.filter(|(a, b)| a % 4 == b % 4).map(plain);
    let weak = (0..24).map(|a| Link {
        strength: 0.3,
        ..plain((a, (a + 1) % 24))
    });
    network((0..24).map(name).collect(), strong.chain(weak).collect())
}

/// Each node's centre, half its size, and its colour.
fn boxes(picture: &Picture) -> Vec<([f64; 2], [f64; 2], String)> {
    let svg = picture.svg();
    let document = Document::parse(&svg).unwrap();
    let nodes = document
        .descendants()
        .filter(|node| node.has_attribute("data-node"));
    let read = |node: roxmltree::Node| {
        let rect = node.first_child().unwrap();
        let half = ["x", "y"].map(|name| -rect.attribute(name).unwrap().parse::<f64>().unwrap());
        (
            origin(rect),
            half,
            rect.attribute("fill").unwrap().to_owned(),
        )
    };
    nodes.map(read).collect()
}

#[test]
fn strongly_linked_nodes_lie_together_and_share_a_tint() {
    let boxes = boxes(&cliques(|node| node.to_string()).draw(""));
    for (a, (at, _, tint)) in boxes.iter().enumerate() {
        let distance = |&b: &usize| (boxes[b].0[0] - at[0]).hypot(boxes[b].0[1] - at[1]);
        let others = (0..24).filter(|&b| b != a);
        let nearest = others.min_by(|x, y| distance(x).total_cmp(&distance(y)));
        assert_eq!(nearest.unwrap() % 4, a % 4);
        assert!((0..24).all(|b| (boxes[b].2 == *tint) == (a % 4 == b % 4)));
    }
}

#[test]
fn a_layout_repeats_and_keeps_long_names_apart() {
    let network = cliques(|node| "name_".repeat(1 + node % 6));
    assert_eq!(network.draw("").svg(), network.draw("").svg());
    let boxes = boxes(&network.draw(""));
    for (place, (at, half, _)) in boxes.iter().enumerate() {
        for (other, other_half, _) in &boxes[..place] {
            assert!(
                (0..2).any(|axis| (at[axis] - other[axis]).abs() > half[axis] + other_half[axis])
            );
        }
    }
}

#[test]
fn a_picture_alone_has_its_legend_and_caption() {
    let chart = Chart {
        width: Width::Half,
        x: Axis::fitted("x"),
        y: Axis::fitted("y"),
        layers: vec![Layer::new(Shape::Horizontal(1.0), Tone::Blue).label("the key")],
    };
    let caption = "Each of these words is there. ".repeat(9);
    let svg = chart.draw("The title").caption(&caption).svg();
    let document = Document::parse(&svg).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    let words = Vec::from_iter(texts.filter_map(|node| node.text())).join(" ");
    assert!(words.starts_with(&format!("The title the key {caption}")));
}

#[test]
fn a_long_name_keeps_both_of_its_ends() {
    for name in [
        "systolic_blood_pressure_at_visit_12",
        "收缩压在第十二次随访时的测量值12",
    ] {
        let short = text::shorten(name, 100.0);
        let (head, tail) = short.split_once('…').unwrap();
        assert!(name.starts_with(head) && !head.is_empty() && tail.ends_with("12"));
        assert!(text::width(&short) <= 100.0);
    }
}

#[test]
fn both_names_of_a_pair_keep_their_ends() {
    let short = text::shorten(
        "pressure_at_the_first_visit_1 – weight_at_the_second_visit_2",
        200.0,
    );
    assert!(short.starts_with("pres") && short.contains("_1 – wei") && short.ends_with("_2"));
    assert!(text::width(&short) <= 200.0);
}

#[test]
fn ticks_are_labelled_without_rounding_error() {
    let label = |value| Scale::Fitted.label(value, &(-1.0..1.0));
    assert_eq!(
        [0.1 + 0.2, 0.3 - 0.1 - 0.2, -0.5].map(label),
        ["0.3", "0", "−0.5"]
    );
}

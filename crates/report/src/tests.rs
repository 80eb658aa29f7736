use roxmltree::Document;

use crate::*;

const AWKWARD: &str = "<script>&\"\u{1}";

fn link(ends: (usize, usize), marks: (Mark, Mark)) -> Link {
    Link {
        ends,
        marks,
        tone: Tone::Blue,
        strength: 1.0,
        dashed: false,
        fragile: false,
        note: AWKWARD.into(),
        tooltip: AWKWARD.into(),
    }
}

fn network(names: Vec<String>, nodes: Nodes, links: Vec<Link>) -> Network {
    let (legend, strength, dashed) = (Vec::new(), "strength", "dashed");
    Network {
        names,
        nodes,
        links,
        legend,
        strength,
        dashed,
    }
}

/// One picture of each kind, with a name and a number for each of `values`.
fn pictures(values: &[f64]) -> Vec<Picture> {
    let names = vec![AWKWARD.to_owned(); values.len()];
    let points: Vec<_> = values.iter().map(|&value| [value, value]).collect();
    let shapes = [
        Shape::Line(points.clone()),
        Shape::Dashed(points.clone()),
        Shape::Dots(points),
        Shape::Band(values.iter().map(|&value| [value; 3]).collect()),
    ];
    let chart = |scale| Chart {
        width: Width::Half,
        x: Axis::new(AWKWARD, scale),
        y: Axis::fitted(AWKWARD),
        layers: shapes
            .clone()
            .map(|shape| Layer::new(shape, Tone::Blue).label(AWKWARD))
            .into(),
    };
    let row = |&value: &f64| Row {
        label: AWKWARD.into(),
        value,
        margin: value,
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
        network(names.clone(), Nodes::Named, links.clone()).draw(AWKWARD),
        network(names, Nodes::Dots, links).draw(AWKWARD),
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
        let document = Document::parse(picture.svg()).unwrap();
        let mut nodes = document.descendants();
        assert!(!nodes.clone().any(|node| node.has_tag_name("script")));
        assert!(nodes.any(|node| node.text() == Some("<script>&\"\u{fffd}")));
        assert!(!picture.svg().contains("NaN") && !picture.svg().contains("inf"));
    }
}

#[test]
fn each_mark_is_drawn_at_its_own_end() {
    let links = vec![link((1, 0), (Mark::Circle, Mark::Arrow))];
    let picture = network(vec!["a".into(), "b".into()], Nodes::Named, links).draw("");
    let document = Document::parse(picture.svg()).unwrap();
    let origin = |node: roxmltree::Node| -> Vec<f64> {
        let transform = node.parent().unwrap().attribute("transform").unwrap();
        transform
            .split(['(', ' ', ')'])
            .filter_map(|part| part.parse().ok())
            .collect()
    };
    let circle = document
        .descendants()
        .find(|node| node.has_tag_name("circle"))
        .unwrap();
    let distance = |name| {
        let label = document
            .descendants()
            .find(|node| node.text() == Some(name));
        let (centre, start) = (origin(label.unwrap()), origin(circle));
        (centre[0] - start[0]).hypot(centre[1] - start[1])
    };
    assert_eq!(circle.attribute("cx"), Some("5"));
    assert!(distance("b") < 20.0 && distance("a") > 60.0);
}

#[test]
fn a_layout_repeats_and_keeps_its_nodes_apart() {
    let radii: Vec<f64> = (0..40)
        .map(|node| 12.0 + f64::from(node % 5) * 10.0)
        .collect();
    let links: Vec<_> = (1..40)
        .flat_map(|node| [(node / 3, node), (node - 1, node)])
        .collect();
    let points = layout::place_clearly(&radii, &links, 40.0);
    assert_eq!(points, layout::place_clearly(&radii, &links, 40.0));
    for (a, b) in (0..40).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let distance = (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
        assert!(distance > radii[a] + radii[b], "{a} and {b} overlap");
    }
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

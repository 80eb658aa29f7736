//! Covariance files.

use dataset::{Covariance, Data, ReadOptions};
use ndarray::array;

use crate::{load, strings};

const TRIANGLE: &str = "50\na b c\n1.0\n.5 2\n-.25 0 1.125\n";

#[test]
fn every_form_gives_the_same_matrix() {
    let matrix = array![[1.0, 0.5, -0.25], [0.5, 2.0, 0.0], [-0.25, 0.0, 1.125]];
    let expected =
        Data::Covariance(Covariance::new(strings(&["a", "b", "c"]), 50, matrix).unwrap());
    for text in [
        TRIANGLE.to_owned(),
        format!("/covariance\n\n// note\n{TRIANGLE}"),
        format!("A title\n{TRIANGLE}"),
        TRIANGLE.replace(' ', "\t").replace('\n', "\r\n"),
        TRIANGLE.replace(' ', "\u{a0}"),
        TRIANGLE.replace(' ', ", "),
        TRIANGLE.replace(' ', ";").replace('.', ","),
        TRIANGLE.replace('.', ","),
        "50,,\n\"a\",\"b\",\"c\"\n1,,\n.5,2,\n-.25,0,1.125\n".to_owned(),
        "50\n,a,b,c\na,1,.5,-.25\nb,.5,2,0\nc,-.25,0,1.125\n".to_owned(),
        "50\na b c\n1 .5 -.25\n.5 2 0\n-.25 0 1.125\n".to_owned(),
    ] {
        assert_eq!(
            load(&text).map(|loaded| loaded.data).ok().as_ref(),
            Some(&expected),
            "{text}"
        );
    }
}

#[test]
fn knowledge_may_follow_the_matrix() {
    let knowledge = "/knowledge\naddtemporal\n1 a";
    let Data::Covariance(read) = load(format!("{TRIANGLE}\n{knowledge}")).unwrap().data else {
        panic!()
    };
    assert_eq!(read.knowledge(), Some(&*("\n".repeat(6) + knowledge)));
    assert_eq!(read.digest(), load(TRIANGLE).unwrap().data.digest());
}

#[test]
fn variables_can_be_left_out() {
    let options = ReadOptions {
        exclude: strings(&["B"]),
        ..ReadOptions::default()
    };
    let loaded = dataset::read_from(TRIANGLE.as_bytes(), &options).unwrap();
    assert_eq!(
        loaded.summary,
        "the covariances of 2 variables, from 50 rows; left out `b`"
    );
    assert_eq!(
        loaded.data.digest(),
        load("50\na c\n1\n-.25 1.125\n").unwrap().data.digest()
    );
    assert_ne!(
        loaded.data.digest(),
        load("51\na c\n1\n-.25 1.125\n").unwrap().data.digest()
    );
}

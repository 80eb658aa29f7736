use proptest::prelude::*;

use super::*;
use crate::limits;

fn labels(text: &str, dot: &[&str]) -> Result<String, Error> {
    let mut algebra = Terms::new(dot);
    let terms = algebra.expand(&text.parse::<Formula>()?.terms)?;
    let name = |&variable: &usize| algebra.variables.get_index(variable).unwrap().0.as_str();
    let label = |term: &Vec<usize>| term.iter().map(name).collect::<Vec<_>>().join(":");
    let intercept = algebra.intercept.then(|| "1".to_owned());
    let all: Vec<String> = intercept
        .into_iter()
        .chain(terms.iter().map(label))
        .collect();
    Ok(all.join(" "))
}

fn refusal(text: &str) -> String {
    labels(text, &[]).unwrap_err().to_string()
}

#[test]
fn terms_expand_in_the_order_of_r() {
    for (formula, expected) in [
        ("y ~ b:a + a", "1 a b:a"),
        ("~ a*b*c", "1 a b c a:b a:c b:c a:b:c"),
        ("~ (a + b + c)^2 - b:a", "1 a b c a:c b:c"),
        ("~ (a + b)/c", "1 a b a:b:c"),
        ("~ (a + b):(c + d)", "1 a:c a:d b:c b:d"),
        ("~ a + a:a + a^2", "1 a"),
        ("~ . - q + p:q", "1 p `r s` p:q"),
        ("~ -1 + a", "a"),
        ("~ a + 0", "a"),
        ("~ 0 + a - 0", "1 a"),
        ("a + offset(log(t))", "1 a"),
    ] {
        assert_eq!(
            labels(formula, &["p", "q", "r s"]).unwrap(),
            expected,
            "{formula}"
        );
    }
}

#[test]
fn a_formula_is_spelt_as_r_spells_it() {
    let typed = "log( y )~ns(x,df=4L)+I(-x**2/.5)*`a b`+relevel(g,'it\\'s')+I(!(x>=1e1))";
    let spelt =
        "log(y) ~ ns(x, df = 4) + I(-x^2/0.5) * `a b` + relevel(g, \"it's\") + I(!(x >= 10))";
    assert_eq!(typed.parse::<Formula>().unwrap().to_string(), spelt);
}

#[test]
fn an_error_points_at_its_place_on_one_line() {
    let formulas = [
        "y ~ x + * z",
        "y ~ log(x",
        "y ~ floor space",
        "y = x",
        "y ~ x +\n",
        "y ~ `é",
        "y ~ 2x",
        "y ~ x + 2",
        "y ~ a %o% b",
        "y ~ x | id",
        "y ~ re(random = ~ 1 | id)",
        "y ~ x:offset(t)",
    ];
    insta::assert_snapshot!(formulas.map(refusal).join("\n"));
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for opener in ["(", "-", "f(", "x^", "!"] {
        assert!(refusal(&(opener.repeat(100_000) + "x")).contains("levels of nesting"));
    }
    assert!(refusal(&"x+".repeat(limits::FORMULA_BYTES)).contains("bytes"));
    assert!(refusal("(a+b+c+d+e+f+g+h+i)^1000000000").contains("variables in an interaction"));

    let names: Vec<String> = (0..20_000).map(|i| format!("x{i}")).collect();
    let dot: Vec<&str> = names.iter().map(String::as_str).collect();
    assert!(
        labels(".^2", &dot)
            .unwrap_err()
            .to_string()
            .contains("terms in a formula")
    );
    assert_eq!(
        labels(&names.join("+"), &[]).unwrap(),
        labels(".", &dot).unwrap()
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3_000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_refused_or_reads_back_from_its_spelling(
        text in r#"y?~?([-!(]?(a|b|é|\.|0|1|2\.5|f\(a,k=b|`[ \\`n]{0,2}`|'.?')\)?[-+*:^/<=&,]?){1,4}"#
    ) {
        if let Ok(formula) = text.parse::<Formula>() {
            prop_assert_eq!(formula.to_string().parse::<Formula>().unwrap(), formula);
            let _either = labels(&text, &["a"]);
        }
    }
}

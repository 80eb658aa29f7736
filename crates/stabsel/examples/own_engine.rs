//! Selects terms with an engine of one's own: here, a screen by correlation with the response.

use stabsel::learners::regression::{Current, Engine, Search, Sign, Task};
use stabsel::learners::settings::{Domain, Parameter};
use stabsel::resample::{Context, Failure};
use stabsel::{Seed, Select, simulate};

struct Screen;

impl Engine for Screen {
    fn name(&self) -> &str {
        "screen"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("bound", Domain::Share, 0.2)]
    }

    fn start<'a>(&self, task: Task<'a>) -> Box<dyn Search + 'a> {
        Box::new(Screening(task))
    }
}

struct Screening<'a>(Task<'a>);

impl Search for Screening<'_> {
    fn select(
        &mut self,
        current: &mut Current,
        _: Option<f64>,
        _: &mut Context,
    ) -> Result<(), Failure> {
        let Task {
            replicate,
            candidates,
            settings,
            ..
        } = self.0;
        let (y, rows) = (replicate.response().y, replicate.rows() as f64);
        let mean = y.iter().sum::<f64>() / rows;
        let spread = (y.iter().map(|y| (y - mean).powi(2)).sum::<f64>() * rows).sqrt();
        for &term in candidates {
            // The columns are standardised.
            for column in replicate.data().terms()[term].all_columns() {
                let products = replicate.column(column).iter().zip(y).map(|(x, y)| x * y);
                let correlation = products.sum::<f64>() / spread;
                if correlation.abs() >= settings.number("bound") {
                    current.terms.insert(term, Sign::of(&[correlation]));
                }
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let simulated = simulate::regression::generate(&Default::default(), Seed(1))?;
    let select = Select::new()
        .mu("y ~ 1")
        .mu_scope("~ .")
        .own_engine(&Screen);
    print!(
        "{}",
        select
            .set("bound", 0.15)
            .threshold(0.6)
            .fit(simulated.table)?
    );
    Ok(())
}

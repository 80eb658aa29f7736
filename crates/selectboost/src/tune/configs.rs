//! The configurations that lists of values multiply out to.

use std::collections::BTreeMap;

use dataset::names;
use gamlss::Family;
use learners::regression::{Engine, Engines};
use learners::settings::{self, Overrides, Value};
use serde_json::{Map, Value as Json};

use crate::{Error, Options, Problem, limits};

/// One value for each name that is tried.
pub type Config = BTreeMap<String, Value>;

/// A configuration, and what it stands for.
#[derive(Clone)]
pub(super) struct Candidate {
    pub config: Config,
    pub family: Family,
    pub options: Options,
}

/// Every distinct combination of the `tried` values, laid over the problem's family and `options`.
pub(super) fn product(
    tried: &BTreeMap<String, Vec<Value>>,
    problem: &Problem<'_>,
    options: &Options,
) -> Result<Vec<Candidate>, Error> {
    let lengths = tried.values().map(Vec::len);
    let count = lengths.fold(1, usize::saturating_mul);
    if tried.is_empty() || count == 0 {
        return Err(Error::usage(
            "there is nothing to compare; give values to try, such as engine=stepwise,lasso",
        ));
    } else if count > limits::CONFIGURATIONS {
        return Err(Error::Usage(format!(
            "the values make more configurations than the limit of {}; try fewer",
            limits::CONFIGURATIONS
        )));
    }
    let mut all = vec![Candidate {
        config: Config::new(),
        family: problem.spec.base.family,
        options: options.clone(),
    }];
    for (name, values) in tried {
        let each = |known: Candidate| values.iter().map(move |to| known.clone().with(name, to));
        all = all.into_iter().flat_map(each).collect::<Result<_, _>>()?;
    }
    without_foreign_settings(all, problem.engine)
}

impl Candidate {
    /// Sets the family, an option, or else a setting of the engines.
    fn with(mut self, name: &str, value: &Value) -> Result<Self, Error> {
        self.config.insert(name.to_owned(), value.clone());
        let (key, mut fields) = (name.replace('-', "_"), fields(&self.options));
        match key.as_str() {
            "family" => self.family = value.to_string().parse().map_err(Error::usage)?,
            "subsamples" | "set" => {
                let problem = format!("`{name}` cannot be tried; give it one value for all");
                return Err(Error::Usage(problem));
            }
            _ if fields.contains_key(&key) => {
                fields.insert(key, json(value));
                self.options = serde_json::from_value(fields.into())
                    .map_err(|why| Error::Usage(format!("`{name}` cannot be {value}: {why}")))?;
            }
            _ => _ = self.options.set.insert(name.to_owned(), value.clone()),
        }
        Ok(self)
    }

    /// Whether one of its engines has a setting of this name.
    fn knows(&self, name: &str, value: &Value, custom: Option<&dyn Engine>) -> Result<bool, Error> {
        let alone = Overrides::from([(name.to_owned(), value.clone())]);
        let checked = Engines::new(&self.options.engines(self.family, custom)?, &alone);
        Ok(!matches!(checked, Err(settings::Error::Name(_))))
    }

    /// The error for a tried `name` that is neither an option nor a setting.
    fn unknown(&self, name: &str, custom: Option<&dyn Engine>) -> Result<Error, Error> {
        let engines = self.options.engines(self.family, custom)?;
        let settings = engines.iter().flat_map(|engine| engine.parameters());
        let options = fields(&self.options).into_iter().map(|(name, _)| name);
        let mut offered: Vec<String> = settings.map(|one| one.name).chain(options).collect();
        offered.push("family".to_owned());
        offered.sort_unstable();
        offered.dedup();
        let offered: Vec<&str> = offered.iter().map(String::as_str).collect();
        Ok(Error::Usage(format!(
            "there is no option or setting `{name}`; the closest are {}",
            names::closest(name, &offered).join(", ")
        )))
    }
}

/// Takes from each configuration the settings that only the engines of others have, and drops the
/// repeats that this leaves.
fn without_foreign_settings(
    all: Vec<Candidate>,
    custom: Option<&dyn Engine>,
) -> Result<Vec<Candidate>, Error> {
    let (mut distinct, mut known) = (Vec::<Candidate>::new(), BTreeMap::<String, bool>::new());
    for mut candidate in all {
        for (name, value) in candidate.options.set.clone() {
            let is_own = candidate.knows(&name, &value, custom)?;
            if !is_own {
                candidate.options.set.remove(&name);
                candidate.config.remove(&name);
            }
            *known.entry(name).or_default() |= is_own;
        }
        if distinct.iter().all(|one| one.config != candidate.config) {
            distinct.push(candidate);
        }
    }
    match known.iter().find(|&(_, &is_known)| !is_known) {
        Some((name, _)) => Err(distinct[0].unknown(name, custom)?),
        None => Ok(distinct),
    }
}

fn fields(options: &Options) -> Map<String, Json> {
    match serde_json::to_value(options) {
        Ok(Json::Object(fields)) => fields,
        _ => unreachable!("options are a struct of plain data"),
    }
}

/// A typed value as an option's field takes it. The word `off` unsets the option.
fn json(value: &Value) -> Json {
    match value {
        Value::Number(number) => (*number).into(),
        Value::Word(word) => match word.as_str() {
            "true" | "yes" => true.into(),
            "false" | "no" => false.into(),
            "off" => Json::Null,
            word => word.into(),
        },
    }
}

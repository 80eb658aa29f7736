//! Which engine selects for which parameter, and with what settings.

use dataset::names;
use gamlss::Parameter;

use super::Engine;
use crate::settings::{self, Error, Overrides, Settings};

/// An engine for each parameter, with checked settings.
#[derive(Clone)]
pub struct Engines<'a>(pub(super) Vec<Assignment<'a>>);

#[derive(Clone)]
pub(super) struct Assignment<'a> {
    pub engine: &'a dyn Engine,
    pub parameters: Vec<Parameter>,
    pub settings: Settings,
}

impl<'a> Engines<'a> {
    /// Checks `overrides` against `engines`, which hold one engine for each parameter in order.
    ///
    /// A plain name, such as `alpha`, reaches every engine that has it. One such as `lasso.alpha`
    /// reaches that engine alone, and prevails.
    pub fn new(engines: &[&'a dyn Engine], overrides: &Overrides) -> Result<Self, Error> {
        let mut distinct: Vec<(&'a dyn Engine, Vec<Parameter>)> = Vec::new();
        for (&engine, parameter) in engines.iter().zip(Parameter::ALL) {
            let mut known = distinct.iter_mut();
            match known.find(|(other, _)| other.name() == engine.name()) {
                Some((_, parameters)) => parameters.push(parameter),
                None => distinct.push((engine, vec![parameter])),
            }
        }
        let mut offered: Vec<_> = distinct.iter().flat_map(|of| of.0.parameters()).collect();
        offered.sort_by(|a, b| a.name.cmp(&b.name));
        offered.dedup_by(|a, b| a.name == b.name);

        let mut own = vec![Overrides::new(); distinct.len()];
        for (name, value) in overrides {
            if let Some((engine, name)) = name.split_once('.') {
                let in_use = distinct.iter().map(|(engine, _)| engine.name());
                let place = names::find("engine in use", engine, in_use)?;
                let parameters = distinct[place].0.parameters();
                let name = &settings::Parameter::find(&parameters, name)?.name;
                own[place].insert(name.clone(), value.clone());
                continue;
            }
            let name = &settings::Parameter::find(&offered, name)?.name;
            for (own, (engine, _)) in own.iter_mut().zip(&distinct) {
                if engine.parameters().iter().any(|has| has.name == *name) {
                    own.entry(name.clone()).or_insert_with(|| value.clone());
                }
            }
        }

        let assign = |((engine, parameters), own): ((&'a dyn Engine, _), Overrides)| {
            let declared = engine.parameters();
            // A default such as `auto` may be spelt out, though it lies outside its domain.
            let changes = own.iter().filter(|&(name, value)| {
                let mut defaults = declared.iter();
                !defaults.any(|one| one.name == *name && one.default == *value)
            });
            Ok(Assignment {
                engine,
                parameters,
                settings: Settings::check(&declared, changes)?,
            })
        };
        let assignments = distinct.into_iter().zip(own).map(assign);
        assignments.collect::<Result<_, _>>().map(Self)
    }

    /// Every setting's value, named so that [`Engines::new`] gives the same again.
    pub fn resolved(&self) -> Overrides {
        if let [only] = &self.0[..] {
            return only.settings.values().clone();
        }
        let qualified = self.0.iter().flat_map(|one| {
            let values = one.settings.values().iter();
            values.map(|(name, value)| (format!("{}.{name}", one.engine.name()), value.clone()))
        });
        qualified.collect()
    }
}

//! From the options as a user gave them to the JSON of their structs.

use dataset::names;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Command, Kind};
use crate::Error;

impl Command {
    /// Reads options that are given by their flags' names, or as `settings` holds them. Null is the
    /// default, and any other key is refused.
    pub(crate) fn read<T: Serialize + DeserializeOwned>(
        &self,
        given: &Map<String, Value>,
    ) -> Result<T, Error> {
        let mut stored = json!({});
        for (key, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            if let Some(flag) = self.flags.iter().find(|flag| flag.name == *key) {
                let place = flag.path.iter().try_fold(&mut stored, |within, key| {
                    (within.is_object() || within.is_null()).then(|| &mut within[key])
                });
                let misplaced = || Error::Usage(format!("`{}` takes a dictionary", flag.path[0]));
                *place.ok_or_else(misplaced)? = flag.kind.stored(key, value)?;
            } else {
                stored[key] = value.clone();
            }
        }
        let options = T::deserialize(stored).map_err(Error::usage)?;
        let (known, flags) = (
            json!(options),
            Vec::from_iter(self.flags.iter().map(|flag| &*flag.name)),
        );
        let is_unknown = |key: &&String| known.get(key).is_none() && !flags.contains(&key.as_str());
        given.keys().find(is_unknown).map_or(Ok(options), |key| {
            let (command, closest) = (self.name, names::closest(key, &flags).join(", "));
            Err(Error::Usage(format!(
                "`{command}` has no option `{key}`; the closest are {closest}"
            )))
        })
    }
}

impl Kind {
    /// Checks a `value` of the option `name`, and spells it as its field does.
    fn stored(&self, name: &str, value: &Value) -> Result<Value, Error> {
        let named = |error| Error::Usage(format!("`{name}`: {error}"));
        let text = || String::deserialize(value).map_err(named);
        Ok(match (self, value) {
            (Self::Switch { stored, .. }, _) => {
                stored[usize::from(bool::deserialize(value).map_err(named)?)].clone()
            }
            (Self::Integer(_), _) => u64::deserialize(value).map_err(named)?.into(),
            (Self::Number, _) => f64::deserialize(value).map_err(named)?.into(),
            (Self::Text, Value::Number(number)) => number.to_string().into(),
            (Self::Text, _) => text()?.into(),
            (Self::Scalar, &Value::Bool(is_on)) => if is_on { "yes" } else { "no" }.into(),
            (Self::Scalar | Self::File, _) => value.clone(),
            (Self::Choice { words, .. }, _) => {
                let offered = words.iter().map(|(word, _)| word.as_str());
                words[names::find(name, &text()?, offered)?]
                    .0
                    .clone()
                    .into()
            }
            (Self::List(kind), Value::String(axis))
                if matches!(**kind, Self::Number | Self::Scalar) =>
            {
                self.stored(name, &json!(stars::parse_axis(axis)?))?
            }
            (Self::List(kind), Value::Array(items)) => {
                let items = items.iter().map(|item| kind.stored(name, item));
                items.collect::<Result<_, _>>()?
            }
            (Self::List(kind), _) => json!([kind.stored(name, value)?]),
            (Self::Map(kind), Value::Object(entries)) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| Ok((key, kind.stored(name, value)?)));
                entries.collect::<Result<_, Error>>()?
            }
            (Self::Map(_), _) => {
                return Err(Error::Usage(format!(
                    "`{name}` takes a dictionary of names and values"
                )));
            }
        })
    }
}

//! The functions of templates: Go's own, Sprig 3.3 and those of function-go-templating.

mod call;
mod casing;
mod crossplane;
mod dates;
mod dicts;
mod encoding;
mod language;
mod lists;
mod math;
mod paths;
mod patterns;
mod random;
mod runtime;
mod semver;
mod semver_range;
mod strings;
mod urls;
mod values;

use std::collections::BTreeMap;

use super::value::{ANY_MAP, IntType, Outcome, Stop, Val, fail};
use call::Call;
pub(in crate::render) use encoding::decode_base64;
pub(super) use runtime::Runtime;

/// Its names with spaces between, its parameters and its body.
///
/// A parameter is `a` for anything, `b` for a boolean, `d` a duration, `f` a float64, `i` an int, `l` an
/// int64, `m` a map, `s` a string, `t` a time or `v` a version. A last `*` repeats the one before it.
pub(super) struct Function(&'static str, &'static str, fn(&mut Call) -> Outcome);

const TABLES: [&[Function]; 15] = [
    casing::FUNCTIONS,
    crossplane::FUNCTIONS,
    dates::FUNCTIONS,
    dicts::FUNCTIONS,
    encoding::FUNCTIONS,
    language::FUNCTIONS,
    lists::FUNCTIONS,
    math::FUNCTIONS,
    paths::FUNCTIONS,
    patterns::FUNCTIONS,
    random::FUNCTIONS,
    semver::FUNCTIONS,
    strings::FUNCTIONS,
    urls::FUNCTIONS,
    values::FUNCTIONS,
];

pub(super) fn functions() -> BTreeMap<&'static str, &'static Function> {
    TABLES
        .into_iter()
        .flatten()
        .flat_map(|function| function.0.split(' ').map(move |name| (name, function)))
        .collect()
}

/// A method takes its receiver first.
pub(super) fn method(receiver: &Val, name: &str) -> Option<&'static Function> {
    let table = match receiver {
        Val::Int(_, IntType::Duration | IntType::Month | IntType::Weekday) => dates::DURATION_METHODS,
        Val::Struct(object) if object.type_name.ends_with(".Time") => dates::TIME_METHODS,
        Val::Struct(object) if object.type_name == semver::TYPE => semver::METHODS,
        _ => return None,
    };
    table.iter().find(|method| method.0.split(' ').any(|known| known == name))
}

impl Function {
    pub(super) fn check_count(&self, name: &str, count: usize) -> Outcome<()> {
        let (least, repeats) =
            self.1.strip_suffix('*').map_or((self.1.len(), false), |rest| (rest.len() - 1, true));
        if count == least || (repeats && count > least) {
            return Ok(());
        }
        let (bound, plural) = (if repeats { "at least " } else { "" }, if least == 1 { "" } else { "s" });
        fail(format!("`{name}` takes {bound}{least} argument{plural}, not {count}"))
    }

    /// Adds the next argument. Only a number written in the template changes its type to fit.
    pub(super) fn accept(
        &self,
        name: &str,
        arguments: &mut Vec<Val>,
        value: Val,
        is_constant: bool,
    ) -> Outcome<()> {
        let letters = self.1.trim_end_matches('*').as_bytes();
        let letter = letters.get(arguments.len()).or(letters.last()).copied().unwrap_or(b'a');
        let (type_name, expected) = match letter {
            b'b' => ("bool", "a boolean"),
            b'd' => ("time.Duration", "a duration"),
            b'f' => ("float64", "a floating-point number (see `float64`)"),
            b'i' => ("int", "a plain integer (see `int`)"),
            b'l' => ("int64", "a sized integer (see `int64`)"),
            b'm' => (ANY_MAP, "a map"),
            b's' => ("string", "a string"),
            b't' => ("time.Time", "a time"),
            b'v' => (semver::TYPE, "a version"),
            _ => (value.type_name(), "anything"),
        };
        arguments.push(match (letter, value) {
            (b'a', Val::Missing) => Val::Nil,
            (_, value) if value.type_name() == type_name => value,
            (b'm', value) if matches!(value, Val::Missing) || (is_constant && value.is_nil()) => {
                Val::nil_map(ANY_MAP)
            }
            (b'd' | b'l', value @ Val::Int(..)) if is_constant => value,
            (b'f', Val::Int(number, _)) if is_constant => Val::Float(number as f64),
            (b'd' | b'i' | b'l', Val::Float(number)) if is_constant && number.fract() == 0.0 => {
                Val::int(number as i64)
            }
            (_, value) => {
                let (place, found) = (arguments.len() + 1, value.described());
                return fail(format!("argument {place} of `{name}` must be {expected}, not {found}"));
            }
        });
        Ok(())
    }

    pub(super) fn call(&self, name: &str, arguments: &[Val], runtime: &mut Runtime) -> Outcome {
        runtime.work(
            2 + arguments
                .iter()
                .map(|value| if let Val::Str(text) = value { text.len() / 16 } else { 0 })
                .sum::<usize>(),
        )?;
        match (self.2)(&mut Call { name, arguments, runtime }) {
            Ok(value) => runtime.account_for(&value).map(|()| value),
            Err(Stop::Error(message)) => fail(format!("`{name}`: {message}")),
            Err(limit) => Err(limit),
        }
    }
}

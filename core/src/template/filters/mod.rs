//! The filters and methods that templates have on top of minijinja's own, or in their place.

mod collections;
mod encoding;
mod fragments;
mod logic;
mod methods;
mod patterns;
mod text;

use std::sync::LazyLock;

use minijinja::value::{ArgType, Kwargs};
use minijinja::{Environment, Error, State, UndefinedBehavior, Value};

use super::number::plain;

pub(super) fn add_to(environment: &mut Environment) {
    collections::add_to(environment);
    encoding::add_to(environment);
    fragments::add_to(environment);
    logic::add_to(environment);
    patterns::add_to(environment);
    text::add_to(environment);
    environment.remove_filter("pprint");
    environment.set_unknown_method_callback(methods::call);
}

/// Where minijinja's own filters and tests can still be called. It counts no steps, so the caller pays.
pub(super) fn builtin() -> State<'static, 'static> {
    static UNCHANGED: LazyLock<Environment> = LazyLock::new(|| {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment
    });
    UNCHANGED.empty_state()
}

/// An argument that may be given by position or by name.
fn argument<'a, T>(given: Option<T>, named: &'a Kwargs, name: &'a str) -> Result<Option<T>, Error>
where
    T: ArgType<'a, Output = T>,
{
    Ok(given.or(named.get::<Option<T>>(name)?))
}

/// The same for a whole number, which may be a spelled one.
fn whole_number<T>(given: Option<Value>, named: &Kwargs, name: &str) -> Result<Option<T>, Error>
where
    T: TryFrom<Value, Error = Error>,
{
    argument(given, named, name)?.map(|number| plain(&number).try_into()).transpose()
}

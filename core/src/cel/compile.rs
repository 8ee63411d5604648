//! Whether the server takes an expression: parse, check types, estimate cost.
//! As `compileRule` and `CompileCELExpression`.

use std::collections::HashMap;

use super::declared::Declared;
use super::functions::Library;
use super::syntax::Unreadable;
use super::types::Type;
use super::variables::{DEVICE, NAMESPACE, REQUEST};
use super::{check, cost, parse};
use crate::diagnostic::{Code, Diagnostic, quote};

/// What an expression can refer to.
#[derive(Clone)]
pub(crate) struct Environment<'s> {
    pub(crate) library: Library,
    variables: Vec<(&'static str, Type<'s>)>,
    /// The fields of `variables`.
    defined: HashMap<&'s str, Type<'s>>,
    /// The schema of `self` or `device`. Only the cost of an expression that has one is estimated.
    subject: Option<Declared<'s>>,
}

pub(crate) struct Compiled<'s> {
    result: Type<'s>,
    /// At worst, for one value.
    pub(crate) cost: u64,
    pub(crate) reads_old: bool,
}

/// Why the server does not take an expression, or why we cannot tell.
pub(crate) enum Refusal {
    Finding(Box<Diagnostic>),
    /// A name in the expression, and what is to be said of it.
    OfName(String, String),
}

impl<'s> Environment<'s> {
    /// `None` if rules cannot see the value.
    pub(crate) fn of_rule(library: Library, subject: Declared<'s>, old_is_optional: bool) -> Option<Self> {
        let new = subject.value_type()?;
        let old = if old_is_optional { Type::optional(new.clone()) } else { new.clone() };
        let variables = vec![("self", new), ("oldSelf", old)];
        Some(Self { library, variables, defined: HashMap::new(), subject: Some(subject) })
    }

    /// Of a webhook or a policy.
    pub(crate) fn of_admission(library: Library, has_params: bool) -> Self {
        let mut variables = vec![
            ("object", Type::Dyn),
            ("oldObject", Type::Dyn),
            ("request", Type::Struct(Declared::new(&REQUEST, false))),
            ("namespaceObject", Type::Struct(Declared::new(&NAMESPACE, false))),
            ("authorizer", Type::Opaque("Authorizer")),
            ("authorizer.requestResource", Type::Opaque("ResourceCheck")),
        ];
        variables.extend(has_params.then_some(("params", Type::Dyn)));
        Self { library, variables, defined: HashMap::new(), subject: None }
    }

    pub(crate) fn of_device_selector(library: Library) -> Self {
        let device = Declared::new(&DEVICE, false);
        Self {
            library,
            variables: vec![("device", Type::Struct(device))],
            defined: HashMap::new(),
            subject: Some(device),
        }
    }

    pub(super) fn can_bind(&self) -> bool {
        self.variable("device").is_some()
    }

    pub(crate) fn with_variables(mut self) -> Self {
        self.variables.push(("variables", Type::Variables));
        self
    }

    pub(crate) fn without_authorizer(mut self) -> Self {
        self.variables.retain(|(name, _)| !name.starts_with("authorizer"));
        self
    }

    /// Adds a field to `variables`. One that did not compile can be anything.
    pub(crate) fn define(&mut self, name: &'s str, compiled: Option<Compiled<'s>>) {
        self.defined.insert(name, compiled.map_or(Type::Dyn, |it| it.result.as_variable()));
    }

    pub(super) fn variable(&self, name: &str) -> Option<Type<'s>> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, it)| it.clone())
    }

    pub(super) fn defined(&self, name: &str) -> Option<Type<'s>> {
        self.defined.get(name).cloned()
    }

    /// The result must have exactly one of the `wanted` types, if any are given: `dyn` does not do for `bool`.
    pub(crate) fn compile(&self, source: &str, wanted: &[Type<'s>]) -> Result<Compiled<'s>, Refusal> {
        let tree = parse::parse(source)?;
        let typed = check::check(&tree, self)?;
        if !wanted.is_empty() && !wanted.contains(&typed.result) {
            return Err(Refusal::of_result(&typed.result, wanted));
        }
        let cost = self.subject.map_or(0, |subject| cost::estimate(&typed, subject, self.library));
        Ok(Compiled { result: typed.result, cost, reads_old: tree.reads("oldSelf") })
    }
}

impl Refusal {
    /// A mutation builds values of types that we lack, so only its syntax is checked.
    pub(crate) fn of_mutation(source: &str) -> Self {
        parse::parse(source)
            .map_or_else(Self::from, |_| Self::unchecked("the types of a mutation are not known"))
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::Finding(Box::new(Diagnostic::error(Code::InvalidExpression, message)))
    }

    pub(super) fn unchecked(why: &str) -> Self {
        let message = format!("this expression was not checked because {why}");
        Self::Finding(Box::new(Diagnostic::note(Code::NotChecked, message)))
    }

    pub(super) fn of_name(name: &str, predicate: impl Into<String>) -> Self {
        Self::OfName(name.to_owned(), predicate.into())
    }

    fn of_result(result: &Type, wanted: &[Type]) -> Self {
        let names = wanted
            .iter()
            .filter(|it| **it != Type::Dyn)
            .map(Type::to_string)
            .collect::<Vec<_>>()
            .join(" or ");
        let message = format!("this expression must be of type {names}, but is of type {result}");
        let finding = Diagnostic::error(Code::InvalidExpression, message);
        Self::Finding(Box::new(match (result, wanted) {
            (Type::Dyn, [Type::Bool]) => finding.with_help("compare it, as in `object.spec.paused == true`"),
            (Type::Dyn, _) => finding.with_help("put `string(…)` around it"),
            _ => finding,
        }))
    }

    /// Unless the expression `is_public`, the message has no name from it.
    pub(crate) fn finding(self, is_public: bool) -> Diagnostic {
        match self {
            Self::Finding(finding) => *finding,
            Self::OfName(name, predicate) => {
                let name = if is_public { quote(&name) } else { "a name in this expression".to_owned() };
                Diagnostic::error(Code::InvalidExpression, format!("{name} {predicate}"))
            }
        }
    }
}

impl From<Unreadable> for Refusal {
    fn from(problem: Unreadable) -> Self {
        match problem {
            Unreadable::Faulty(why) => Self::invalid(format!("this is not valid CEL: {why}")),
            Unreadable::PastOwnLimit(why) => Self::unchecked(why),
            Unreadable::PastServerLimit(why) => Self::Finding(Box::new(Diagnostic::error(
                Code::LimitExceeded,
                format!("the server refuses this expression because {why}"),
            ))),
        }
    }
}

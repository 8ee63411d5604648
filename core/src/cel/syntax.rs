//! The tree of an expression, and what a call in it stands for.

use super::cost::Price;
use super::functions;
use super::value::Val;
use crate::gostd::regexp::Pattern;

/// Bounds the recursion of the parser and the evaluator, and the depth of the values that a rule can build.
pub(super) const TALLEST: usize = 120;

pub(super) enum Unreadable {
    /// The server cannot parse it either.
    Faulty(String),
    /// It is past a limit that the server has too.
    PastServerLimit(&'static str),
    /// It is past a limit of ours, and the server may well take it.
    PastOwnLimit(&'static str),
}

impl Unreadable {
    pub(super) const TOO_DEEP: Self =
        Self::PastOwnLimit("it is nested deeper than the limit of 60 levels of brackets or 120 of operators");

    pub(super) fn faulty(why: &str) -> Self {
        Self::Faulty(why.to_owned())
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Text(String),
    Bytes(Vec<u8>),
}

pub(super) struct Expr {
    pub(super) form: Form,
    pub(super) parts: Vec<Expr>,
    /// Whether the first part of a call is its receiver.
    pub(super) is_method: bool,
    /// Whether the server works it out as it compiles: a literal, or a conversion of one.
    pub(super) is_constant: bool,
    height: usize,
}

pub(super) enum Form {
    Literal(Literal),
    Name(String),
    Select(Member, Access),
    Index(Access),
    List,
    /// Keys and values take turns.
    Map,
    /// An item, or the value of an entry, that is left out if it is an empty optional.
    IfPresent,
    /// Such as `Object{a: 1}`, which only admission policies have.
    Message(String),
    Not,
    Negate,
    And,
    Or,
    Choice,
    Binary(&'static str),
    /// A function that no release has is without a price.
    Call(String, Option<Price>),
    /// A call whose second part is this constant pattern.
    Search(String, Pattern),
    /// The parts are the range, perhaps a condition, and the body.
    Loop(Loop, Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Plain,
    Optional,
    Test,
}

pub(super) struct Member {
    pub(super) written: String,
    /// The field of a struct that is meant.
    pub(super) unescaped: String,
}

/// The macros that bind variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Loop {
    All,
    Exists,
    ExistsOne {
        is_camel_case: bool,
    },
    Filter,
    Map,
    ToList,
    ToMap,
    ToEntries,
    SortBy,
    OptMap,
    OptFlatMap,
    /// `cel.bind`. Only device selectors have it, and those are never run.
    Bind,
}

impl Expr {
    pub(super) fn new(form: Form, parts: Vec<Self>) -> Result<Self, Unreadable> {
        let heights = parts.iter().map(|part| part.height);
        // The body of a loop builds on the values of its range.
        let below = if matches!(form, Form::Loop(..)) { heights.sum() } else { heights.max().unwrap_or(0) };
        if below >= TALLEST {
            return Err(Unreadable::TOO_DEEP);
        }
        let is_constant = form.can_be_constant() && parts.iter().all(|part| part.is_constant);
        Ok(Self { form, parts, is_method: false, is_constant, height: below + 1 })
    }

    pub(super) fn function(name: &str, mut arguments: Vec<Self>) -> Result<Self, Unreadable> {
        if name == "has"
            && arguments.len() == 1
            && let Some(mut only) = arguments.pop()
        {
            let Form::Select(_, access @ Access::Plain) = &mut only.form else {
                return Err(Unreadable::faulty("`has` takes a field, such as `has(self.name)`"));
            };
            *access = Access::Test;
            return Ok(only);
        }
        let form = match (name, arguments.get(1).map(|argument| &argument.form)) {
            ("matches" | "find" | "findAll", Some(Form::Literal(Literal::Text(pattern)))) => {
                Form::Search(name.to_owned(), Pattern::new(pattern))
            }
            _ => Form::Call(name.to_owned(), functions::named(name).map(|function| function.price)),
        };
        Self::new(form, arguments)
    }

    pub(super) fn method(self, name: &str, arguments: Vec<Self>) -> Result<Self, Unreadable> {
        let qualified = self.name().map(|namespace| format!("{namespace}.{name}"));
        if qualified.as_deref() == Some("cel.bind")
            && let Some(names) = variables(&arguments, 1).filter(|_| arguments.len() == 3)
        {
            return Self::new(Form::Loop(Loop::Bind, names), arguments.into_iter().skip(1).collect());
        }
        if let Some(qualified) = qualified.filter(|it| functions::named(it).is_some()) {
            return Self::function(&qualified, arguments);
        }
        let (form, skipped) = match macro_named(name, arguments.len()) {
            Some((kind, count)) => match variables(&arguments, count) {
                Some(names) => (Form::Loop(kind, names), count),
                None => {
                    return Err(Unreadable::Faulty(format!("`{name}` takes the name of a variable first")));
                }
            },
            None if name == "has" => return Err(Unreadable::faulty("`has` cannot be called as a method")),
            None => {
                let call = Self::function(name, std::iter::once(self).chain(arguments).collect())?;
                return Ok(Self { is_method: true, ..call });
            }
        };
        Self::new(form, std::iter::once(self).chain(arguments.into_iter().skip(skipped)).collect())
    }

    /// Some types have dots in their names, as `net.IP` has.
    pub(super) fn field(self, name: &str, access: Access) -> Result<Self, Unreadable> {
        let member = Member { written: name.to_owned(), unescaped: unescaped(name) };
        let selection = Self::new(Form::Select(member, access), vec![self])?;
        let dotted = name.starts_with(char::is_uppercase).then(|| selection.dotted_name()).flatten();
        match dotted.filter(|dotted| Val::type_named(dotted).is_some()) {
            Some(type_name) => Self::new(Form::Name(type_name), Vec::new()),
            None => Ok(selection),
        }
    }

    fn name(&self) -> Option<&str> {
        if let Form::Name(name) = &self.form { Some(name) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Form::Literal(Literal::Text(text)) = &self.form { Some(text) } else { None }
    }

    /// Whether the server takes it for a variable and steps from there, whose start it does not always charge for.
    pub(super) fn is_access(&self) -> bool {
        matches!(
            self.form,
            Form::Name(_) | Form::Select(_, Access::Plain | Access::Optional) | Form::Index(_)
        )
    }

    pub(super) fn reads(&self, variable: &str) -> bool {
        self.find(&|form| matches!(form, Form::Name(name) if name == variable).then_some("")).is_some()
    }

    /// Such as `a.b.c`.
    pub(super) fn dotted_name(&self) -> Option<String> {
        match (&self.form, self.parts.first()) {
            (Form::Select(member, Access::Plain), Some(of)) => {
                Some(format!("{}.{}", of.dotted_name()?, member.written))
            }
            _ => self.name().map(str::to_owned),
        }
    }

    /// The first answer of `test` for any part.
    pub(super) fn find<'e>(&'e self, test: &impl Fn(&'e Form) -> Option<&'e str>) -> Option<&'e str> {
        test(&self.form).or_else(|| self.parts.iter().find_map(|part| part.find(test)))
    }
}

impl Form {
    pub(super) fn function(&self) -> Option<&str> {
        if let Self::Call(name, _) | Self::Search(name, _) = self { Some(name) } else { None }
    }

    pub(super) fn function_that_cannot_run(&self) -> Option<&str> {
        match self {
            Self::Call(name, None) => Some(name),
            Self::Loop(kind @ Loop::Bind, _) => Some(kind.name()),
            _ => None,
        }
    }

    /// Its name in the table of functions.
    pub(super) fn operator(&self) -> Option<&'static str> {
        Some(match self {
            Self::Binary(symbol) => symbol,
            Self::Not => "!",
            Self::Negate => "-",
            Self::Choice => "?:",
            Self::Index(Access::Optional) => "[?]",
            Self::Index(_) => "[]",
            _ => return None,
        })
    }

    fn can_be_constant(&self) -> bool {
        const CONVERSIONS: [&str; 10] =
            ["bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"];
        match self {
            Self::Literal(_) | Self::List | Self::Map => true,
            Self::Call(name, _) => CONVERSIONS.contains(&name.as_str()),
            _ => false,
        }
    }
}

impl Loop {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Exists => "exists",
            Self::ExistsOne { is_camel_case: false } => "exists_one",
            Self::ExistsOne { is_camel_case: true } => "existsOne",
            Self::Filter => "filter",
            Self::Map => "map",
            Self::ToList => "transformList",
            Self::ToMap => "transformMap",
            Self::ToEntries => "transformMapEntry",
            Self::SortBy => "sortBy",
            Self::OptMap => "optMap",
            Self::OptFlatMap => "optFlatMap",
            Self::Bind => "cel.bind",
        }
    }
}

pub(super) fn is_reserved(word: &str) -> bool {
    "as break const continue else for function if import let loop namespace package return var void while"
        .split(' ')
        .any(|reserved| reserved == word)
}

/// No variable or field can have such a name.
pub(crate) fn is_keyword(word: &str) -> bool {
    is_reserved(word) || matches!(word, "true" | "false" | "null" | "in")
}

/// The field that stands for a property.
pub(super) fn escaped(name: &str) -> String {
    if is_keyword(name) {
        return format!("__{name}__");
    }
    name.replace("__", "__underscores__")
        .replace('.', "__dot__")
        .replace('-', "__dash__")
        .replace('/', "__slash__")
}

/// The property that a field stands for: `a__dash__b` is `a-b`.
pub(super) fn unescaped(name: &str) -> String {
    let keyword = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = keyword.filter(|word| is_keyword(word)) {
        return word.to_owned();
    }
    let escapes = [("dot__", "."), ("dash__", "-"), ("slash__", "/"), ("underscores__", "__")];
    let (mut plain, mut rest) = (String::new(), name);
    while let Some((head, tail)) = rest.split_once("__") {
        let known = escapes.iter().find_map(|(escape, meant)| Some((*meant, tail.strip_prefix(escape)?)));
        // Of three underscores, the first is itself.
        let (meant, after) = known.unwrap_or(("_", &rest[head.len() + 1..]));
        plain.extend([head, meant]);
        rest = after;
    }
    plain + rest
}

/// The macro, and how many variables it binds.
fn macro_named(name: &str, arguments: usize) -> Option<(Loop, usize)> {
    Some(match (name, arguments) {
        ("all", 2 | 3) => (Loop::All, arguments - 1),
        ("exists", 2 | 3) => (Loop::Exists, arguments - 1),
        ("exists_one" | "existsOne", 2 | 3) => {
            (Loop::ExistsOne { is_camel_case: name == "existsOne" }, arguments - 1)
        }
        ("filter", 2) => (Loop::Filter, 1),
        ("map", 2 | 3) => (Loop::Map, 1),
        ("transformList", 3 | 4) => (Loop::ToList, 2),
        ("transformMap", 3 | 4) => (Loop::ToMap, 2),
        ("transformMapEntry", 3 | 4) => (Loop::ToEntries, 2),
        ("sortBy", 2) => (Loop::SortBy, 1),
        ("optMap", 2) => (Loop::OptMap, 1),
        ("optFlatMap", 2) => (Loop::OptFlatMap, 1),
        _ => return None,
    })
}

fn variables(arguments: &[Expr], count: usize) -> Option<Vec<String>> {
    arguments.get(..count)?.iter().map(|argument| argument.name().map(str::to_owned)).collect()
}

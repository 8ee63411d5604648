//! Gives each part of an expression its type, and each call its overloads.
//! As `Check` in cel-go's checker.

mod inference;
mod literals;
mod loops;

use std::sync::Arc;

use super::compile::{Environment, Refusal};
use super::cost::Price;
use super::functions::{self, KEYWORDS_AS_FIELDS, NETWORK, Overload, SHARED_DEVICES, Since};
use super::syntax::{Access, Expr, Form, Literal, escaped, is_keyword};
use super::types::Type;
use inference::Inference;

/// An expression whose types are sound. It has the same parts.
pub(super) struct Typed<'e, 's> {
    pub(super) expr: &'e Expr,
    pub(super) result: Type<'s>,
    pub(super) parts: Vec<Self>,
    /// Of a call or an operator: its price, and all overloads that may apply.
    pub(super) call: Option<(Price, Vec<&'static Overload>)>,
}

type Checked<T> = Result<T, Refusal>;

pub(super) fn check<'e, 's>(expr: &'e Expr, environment: &Environment<'s>) -> Checked<Typed<'e, 's>> {
    let mut checker = Checker { environment, inference: Inference::default(), locals: Vec::new() };
    let mut checked = checker.typed(expr);
    checked.iter_mut().for_each(|typed| checker.settle(typed));
    if checker.inference.has_given_up() {
        return Err(Refusal::unchecked("its types are too large"));
    }
    let typed = checked?;
    literals::check(&typed).map(|()| typed)
}

struct Checker<'c, 'e, 's> {
    environment: &'c Environment<'s>,
    inference: Inference<'s>,
    /// The variables of loops. The innermost is the last.
    locals: Vec<(&'e str, Type<'s>)>,
}

impl<'e, 's> Checker<'_, 'e, 's> {
    fn typed(&mut self, expr: &'e Expr) -> Checked<Typed<'e, 's>> {
        if let Some(result) = self.qualified(expr)? {
            return Ok(Typed { expr, result, parts: Vec::new(), call: None });
        }
        if let Form::Loop(kind, names) = &expr.form {
            return self.typed_loop(expr, *kind, names);
        }
        // The name comes first, since in `math.abs(1)` it says more than that `math` is no variable.
        if let Some(name) = expr.form.function() {
            self.function(name)?;
        }
        let mut parts = Vec::with_capacity(expr.parts.len());
        for part in &expr.parts {
            parts.push(self.typed(part)?);
        }
        self.combined(expr, parts)
    }

    fn combined(&mut self, expr: &'e Expr, parts: Vec<Typed<'e, 's>>) -> Checked<Typed<'e, 's>> {
        let types: Vec<_> = parts.iter().map(|part| part.result.clone()).collect();
        if let Some(name) = expr.form.function().or(expr.form.operator()) {
            let (result, call) = self.call(name, expr.is_method, &types)?;
            return Ok(Typed { expr, result, parts, call: Some(call) });
        }
        let result = match (&expr.form, types.as_slice()) {
            (Form::Literal(literal), _) => literal_type(literal),
            (Form::Name(name), _) => self.variable(name)?,
            (Form::Select(member, access), [of]) => self.select(of, &member.written, *access)?,
            (Form::And | Form::Or, terms) => {
                terms
                    .iter()
                    .try_for_each(|term| self.expect(term, &Type::Bool, "an operand of `&&` or `||`"))?;
                Type::Bool
            }
            (Form::List, items) => Type::list(self.joined(items.iter())),
            (Form::Map, both) => {
                Type::map(self.joined(both.iter().step_by(2)), self.joined(both.iter().skip(1).step_by(2)))
            }
            (Form::IfPresent, [Type::Optional(value)]) => (**value).clone(),
            (Form::IfPresent, [Type::Dyn]) => Type::Dyn,
            (Form::IfPresent, _) => return Err(Refusal::invalid("an element after `?` must be optional")),
            (Form::Message(name), _) if !name.starts_with("google.protobuf.") => {
                return Err(Refusal::of_name(name, "is not a type that this expression can construct"));
            }
            _ => return Err(Refusal::unchecked("it builds a Protobuf message")),
        };
        Ok(Typed { expr, result, parts, call: None })
    }

    fn settle(&self, typed: &mut Typed<'e, 's>) {
        typed.result = self.inference.settled(&typed.result);
        typed.parts.iter_mut().for_each(|part| self.settle(part));
    }

    fn open(&mut self) -> Type<'s> {
        Type::Open(self.inference.open())
    }

    fn expect(&mut self, given: &Type<'s>, wanted: &Type<'s>, what: &str) -> Checked<()> {
        if self.inference.fits(given, wanted) {
            return Ok(());
        }
        let given = self.inference.known(given);
        Err(Refusal::invalid(format!("{what} must be of type {wanted}, but is of type {given}")))
    }

    fn require(&self, name: &str, since: Since) -> Checked<()> {
        match self.environment.library.has(since) {
            true => Ok(()),
            false => Err(Refusal::of_name(
                name,
                format!("needs Kubernetes 1.{} or later in a new expression", since.first_for_new()),
            )),
        }
    }

    /// A variable or a type whose name has dots.
    fn qualified(&self, expr: &Expr) -> Checked<Option<Type<'s>>> {
        let Form::Select(member, Access::Plain) = &expr.form else { return Ok(None) };
        if member.written != "requestResource" && !member.written.starts_with(char::is_uppercase) {
            return Ok(None);
        }
        match expr.dotted_name() {
            Some(name) if name.starts_with("google.protobuf.") => {
                Err(Refusal::unchecked("it names a Protobuf type"))
            }
            name => Ok(name.and_then(|name| self.environment.variable(&name))),
        }
    }

    fn variable(&self, name: &str) -> Checked<Type<'s>> {
        let local = self.locals.iter().rfind(|(known, _)| *known == name).map(|(_, it)| it.clone());
        if let Some(found) = local.or_else(|| self.environment.variable(name)) {
            return Ok(found);
        }
        Ok(Type::Meta(Arc::new(match name {
            "bool" => Type::Bool,
            "bytes" => Type::Bytes,
            "double" => Type::Double,
            "int" => Type::Int,
            "uint" => Type::Uint,
            "string" => Type::Text,
            "null_type" => Type::Null,
            "list" => Type::list(Type::Dyn),
            "map" => Type::map(Type::Dyn, Type::Dyn),
            "optional_type" => Type::optional(Type::Dyn),
            "type" => Type::Meta(Arc::new(Type::Dyn)),
            "google.protobuf.Duration" => Type::Duration,
            "google.protobuf.Timestamp" => Type::Time,
            "net.IP" => self.require(name, NETWORK).map(|()| Type::Opaque("IP"))?,
            "net.CIDR" => self.require(name, NETWORK).map(|()| Type::Opaque("CIDR"))?,
            _ => return Err(Refusal::of_name(name, "is not a variable that this expression can use")),
        })))
    }

    fn select(&mut self, of: &Type<'s>, name: &str, access: Access) -> Checked<Type<'s>> {
        let (of, is_optional) = match self.inference.known(of) {
            Type::Optional(inner) => ((*inner).clone(), true),
            plain => (plain, access == Access::Optional),
        };
        let field = match &of {
            Type::Map(both) => both[1].clone(),
            Type::Struct(declared) => {
                let field = declared.field(&if is_keyword(name) { escaped(name) } else { name.to_owned() });
                let lacking = || Refusal::of_name(name, "is not a field that this expression can read");
                let field = field.and_then(|field| field.value_type()).ok_or_else(lacking)?;
                if is_keyword(name) && declared.name().is_none() {
                    self.require(name, KEYWORDS_AS_FIELDS)?;
                } else if declared.name() == Some("device") && name == "allowMultipleAllocations" {
                    self.require(name, SHARED_DEVICES)?;
                }
                field
            }
            Type::Variables => self
                .environment
                .defined(name)
                .ok_or_else(|| Refusal::of_name(name, "is not a variable that this expression can use"))?,
            Type::Dyn | Type::Open(_) => {
                self.inference.fits(&Type::Dyn, &of);
                Type::Dyn
            }
            _ => return Err(Refusal::of_name(name, format!("is not a field of the type {of}"))),
        };
        Ok(match access {
            Access::Test => Type::Bool,
            _ if is_optional => Type::optional(field),
            _ => field,
        })
    }

    /// The type of the elements of a literal.
    fn joined<'t>(&mut self, mut types: impl Iterator<Item = &'t Type<'s>>) -> Type<'s>
    where
        's: 't,
    {
        let Some(first) = types.next() else { return self.open() };
        types.fold(first.clone(), |joined, next| match self.inference.fits(&joined, next) {
            true => self.inference.more_general(&joined, next),
            false => Type::Dyn,
        })
    }

    fn function(&self, name: &str) -> Checked<&'static functions::Function> {
        let unknown = || Refusal::of_name(name, "is not a function that Kubernetes provides");
        let function = functions::named(name).ok_or_else(unknown)?;
        self.require(name.trim_start_matches('@'), function.since).map(|()| function)
    }

    /// Where `dyn` lets overloads with different results apply, the result is `dyn`.
    fn call(
        &mut self,
        name: &str,
        is_method: bool,
        arguments: &[Type<'s>],
    ) -> Checked<(Type<'s>, (Price, Vec<&'static Overload>))> {
        let function = self.function(name)?;
        let (mut result, mut overloads) = (None, Vec::new());
        for overload in function.overloads() {
            if overload.is_method != is_method || overload.parameters.len() != arguments.len() {
                continue;
            }
            let mut opened = [None; 2];
            let parameters: Vec<_> =
                overload.parameters.iter().map(|it| self.instance(it, &mut opened)).collect();
            if self.inference.all_fit(arguments.iter().zip(&parameters)) {
                let own = self.instance(&overload.result, &mut opened);
                let own = self.inference.known(&own);
                result = Some(if result.is_none_or(|earlier| earlier == own) { own } else { Type::Dyn });
                overloads.push(overload);
            }
        }
        let result = result.ok_or_else(|| self.no_overload(name, is_method, arguments))?;
        Ok((result, (function.price, overloads)))
    }

    /// A type of the table, with new open types for its `A` and `B`.
    fn instance(&mut self, declared: &Type<'s>, opened: &mut [Option<usize>; 2]) -> Type<'s> {
        match declared {
            Type::Open(letter) => {
                Type::Open(*opened[letter % 2].get_or_insert_with(|| self.inference.open()))
            }
            _ => declared.with_parameters(|inner| self.instance(inner, opened)),
        }
    }

    fn no_overload(&self, name: &str, is_method: bool, arguments: &[Type<'s>]) -> Refusal {
        const MOST_SHOWN: usize = 6;
        let mut types = arguments.iter().take(MOST_SHOWN).map(|it| self.inference.known(it).to_string());
        let receiver = is_method.then(|| types.next()).flatten();
        let types = types.collect::<Vec<_>>().join(", ");
        let predicate = match receiver {
            Some(receiver) if types.is_empty() => format!("cannot be called like this on type {receiver}"),
            Some(receiver) => format!("cannot be called on type {receiver} with ({types})"),
            None => format!("does not take ({types})"),
        };
        Refusal::of_name(name.trim_start_matches('@'), predicate)
    }
}

fn literal_type(literal: &Literal) -> Type<'static> {
    match literal {
        Literal::Null => Type::Null,
        Literal::Bool(_) => Type::Bool,
        Literal::Int(_) => Type::Int,
        Literal::Uint(_) => Type::Uint,
        Literal::Double(_) => Type::Double,
        Literal::Text(_) => Type::Text,
        Literal::Bytes(_) => Type::Bytes,
    }
}

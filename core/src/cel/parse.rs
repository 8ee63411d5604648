//! The grammar of CEL.

use super::syntax::{Access, Expr, Form, Literal, TALLEST, Unreadable, is_reserved};
use super::token::{Token, tokens};
use crate::diagnostic::quote;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/", "%"]];

/// The server's limits. The whole expression is its first level.
const MOST_CHARACTERS: usize = 100_000;
const MOST_LEVELS: usize = 250;

type Parsed<T = Expr> = Result<T, Unreadable>;

pub(super) fn parse(text: &str) -> Parsed {
    if text.len() > MOST_CHARACTERS && text.chars().nth(MOST_CHARACTERS).is_some() {
        return Err(Unreadable::PastServerLimit("it is longer than the limit of 100000 characters"));
    }
    let mut parser = Parser { ahead: tokens(text)?, depth: 0 };
    if open_brackets(&parser.ahead).any(|open| open >= MOST_LEVELS) {
        return Err(Unreadable::PastServerLimit("it is nested deeper than the limit of 250 levels"));
    }
    parser.ahead.reverse();
    let whole = parser.expression()?;
    if parser.ahead.is_empty() { Ok(whole) } else { Err(unexpected(&parser.next(), "an operator")) }
}

/// How many brackets are open around each value.
fn open_brackets(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut open = 0_usize;
    tokens.iter().filter_map(move |token| {
        match token {
            Token::Symbol("(" | "[" | "{") => open += 1,
            Token::Symbol(")" | "]" | "}") => open = open.saturating_sub(1),
            _ => return Some(open),
        }
        None
    })
}

struct Parser<'s> {
    /// The next token is the last.
    ahead: Vec<Token<'s>>,
    depth: usize,
}

impl<'s> Parser<'s> {
    fn expression(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > TALLEST / 2 {
            return Err(Unreadable::TOO_DEEP);
        }
        let mut whole = self.operation(0)?;
        if self.take("?") {
            let then = self.operation(0)?;
            self.expect(":")?;
            whole = Expr::new(Form::Choice, vec![whole, then, self.expression()?])?;
        }
        self.depth -= 1;
        Ok(whole)
    }

    /// Operands, and the operators between them that are at least as tight as `loosest`.
    fn operation(&mut self, loosest: usize) -> Parsed {
        let mut left = self.unary()?;
        while let Some(&Token::Symbol(symbol)) = self.ahead.last() {
            let level = OPERATORS.iter().position(|level| level.contains(&symbol));
            let Some(level) = level.filter(|level| *level >= loosest) else { break };
            self.next();
            let mut parts = vec![left, self.operation(level + 1)?];
            let form = match symbol {
                "||" => Form::Or,
                "&&" => Form::And,
                _ => Form::Binary(symbol),
            };
            while !matches!(form, Form::Binary(_)) && self.take(symbol) {
                parts.push(self.operation(level + 1)?);
            }
            left = Expr::new(form, parts)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        let mut signs = Vec::new();
        while let Some(sign) = ["!", "-"].into_iter().find(|sign| self.take(sign)) {
            signs.push(sign);
        }
        // A lone minus is part of a number.
        if matches!(signs.as_slice(), ["-"] | [.., "!", "-"])
            && let Some(number) = self.ahead.last_mut()
            && let Some(negative) = negative(number)
        {
            *number = Token::Literal(negative);
            signs.pop();
        }
        if signs.contains(&"!") && signs.contains(&"-") {
            return Err(Unreadable::faulty("`!` and `-` need brackets between them"));
        }
        let operand = self.member()?;
        match signs.first() {
            Some(sign) if signs.len() % 2 == 1 => {
                Expr::new(if *sign == "!" { Form::Not } else { Form::Negate }, vec![operand])
            }
            _ => Ok(operand),
        }
    }

    fn member(&mut self) -> Parsed {
        let mut of = self.primary()?;
        loop {
            of = if self.take(".") {
                let (access, name) = (self.access(), self.word()?);
                match access == Access::Plain && self.take("(") {
                    true => of.method(name, self.arguments()?)?,
                    false => of.field(name, access)?,
                }
            } else if self.take("[") {
                let (access, index) = (self.access(), self.expression()?);
                self.expect("]")?;
                Expr::new(Form::Index(access), vec![of, index])?
            } else if self.ahead.last() == Some(&Token::Symbol("{"))
                && let Some(name) = of.dotted_name()
            {
                self.next();
                Expr::new(Form::Message(name), self.sequence("}", |parser| parser.entry(Self::field_name))?)?
            } else {
                return Ok(of);
            };
        }
    }

    fn primary(&mut self) -> Parsed {
        match self.next() {
            Token::Literal(literal) => Expr::new(Form::Literal(literal), Vec::new()),
            Token::Integer(value) => match i64::try_from(value) {
                Ok(value) => Expr::new(Form::Literal(Literal::Int(value)), Vec::new()),
                Err(_) => Err(Unreadable::faulty("a number is too large")),
            },
            Token::Word(word) => self.named(word),
            Token::Symbol(".") => self.word().and_then(|word| self.named(word)),
            Token::Symbol("(") => self.expression().and_then(|inner| self.expect(")").map(|()| inner)),
            Token::Symbol("[") => Expr::new(Form::List, self.sequence("]", Self::item)?),
            Token::Symbol("{") => Expr::new(Form::Map, self.sequence("}", |it| it.entry(Self::expression))?),
            other => Err(unexpected(&other, "a value")),
        }
    }

    fn named(&mut self, word: &str) -> Parsed {
        if is_reserved(word) && self.ahead.last() != Some(&Token::Symbol("{")) {
            return Err(Unreadable::Faulty(format!("{} is a reserved word", quote(word))));
        }
        match self.take("(") {
            true => Expr::function(word, self.arguments()?),
            false => Expr::new(Form::Name(word.to_owned()), Vec::new()),
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return Err(unexpected(&self.next(), "`,` or `)`"));
            }
            arguments.push(self.expression()?);
        }
        Ok(arguments)
    }

    /// Unlike arguments, these may end in a comma, even if there are none.
    fn sequence(&mut self, end: &'static str, one: fn(&mut Self) -> Parsed<Vec<Expr>>) -> Parsed<Vec<Expr>> {
        let mut parts = Vec::new();
        let mut goes_on = !self.take(",");
        while goes_on && self.ahead.last() != Some(&Token::Symbol(end)) {
            parts.extend(one(self)?);
            goes_on = self.take(",");
        }
        self.expect(end).map(|()| parts)
    }

    fn item(&mut self) -> Parsed<Vec<Expr>> {
        let access = self.access();
        Ok(vec![self.element(access)?])
    }

    fn entry(&mut self, key: fn(&mut Self) -> Parsed) -> Parsed<Vec<Expr>> {
        let (access, key) = (self.access(), key(self)?);
        self.expect(":")?;
        Ok(vec![key, self.element(access)?])
    }

    fn element(&mut self, access: Access) -> Parsed {
        let value = self.expression()?;
        if access == Access::Optional { Expr::new(Form::IfPresent, vec![value]) } else { Ok(value) }
    }

    fn field_name(&mut self) -> Parsed {
        Expr::new(Form::Literal(Literal::Text(self.word()?.to_owned())), Vec::new())
    }

    fn access(&mut self) -> Access {
        if self.take("?") { Access::Optional } else { Access::Plain }
    }

    fn word(&mut self) -> Parsed<&'s str> {
        match self.next() {
            Token::Word(word) => Ok(word),
            other => Err(unexpected(&other, "a name")),
        }
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.take(symbol) { Ok(()) } else { Err(unexpected(&self.next(), &quote(symbol))) }
    }

    fn take(&mut self, symbol: &'static str) -> bool {
        self.ahead.pop_if(|next| *next == Token::Symbol(symbol)).is_some()
    }

    fn next(&mut self) -> Token<'s> {
        self.ahead.pop().unwrap_or(Token::End)
    }
}

fn negative(number: &Token) -> Option<Literal> {
    match number {
        Token::Integer(size) => 0_i64.checked_sub_unsigned(*size).map(Literal::Int),
        Token::Literal(Literal::Double(size)) => Some(Literal::Double(-size)),
        _ => None,
    }
}

/// Shows no name or literal, since the expression itself may be a sensitive value.
fn unexpected(found: &Token, wanted: &str) -> Unreadable {
    let found = match found {
        Token::Symbol(symbol) => quote(symbol),
        Token::Word(_) => "a name".to_owned(),
        Token::Literal(_) | Token::Integer(_) => "a value".to_owned(),
        Token::End => "the end".to_owned(),
    };
    Unreadable::Faulty(format!("expected {wanted}, found {found}"))
}

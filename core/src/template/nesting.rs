//! Refuses templates that would overflow the stack. minijinja bounds brackets and blocks, but not chains such as
//! `a + a + ...` and `elif`, nor values that one `set` after another wraps.

use std::sync::Arc;

use minijinja::machinery::{Token, tokenize};
use minijinja::syntax::SyntaxConfig;

use crate::diagnostic::{Code, Diagnostic, Error, Location, Source};

const DEEPEST: usize = 100;
const MOST_WRAPS: usize = 1000;

/// What is open in an expression: the whole, and each bracket.
#[derive(Default)]
struct Level {
    /// The operators since the last comma, on top of the deepest operand.
    chain: usize,
    deepest: usize,
}

#[derive(Default)]
struct Nesting {
    expression: Vec<Level>,
    /// For each open block, one and its `elif`s.
    blocks: Vec<usize>,
    is_in_set: bool,
    /// The deepest brackets of the `set` that is being read, and the sum for those before it.
    wraps: (usize, usize),
}

pub(super) fn check(source: &Arc<Source>, syntax: SyntaxConfig) -> Result<(), Error> {
    let (mut nesting, mut starts_statement) = (Nesting::default(), false);
    // The parser reports a syntax error, and reads no further than that either.
    for (token, span) in tokenize(&source.text, false, syntax).map_while(Result::ok) {
        match token {
            Token::Ident(word) if starts_statement => nesting.statement(word),
            _ => nesting.token(&token),
        }
        starts_statement = matches!(token, Token::BlockStart);
        if let Some(message) = nesting.excess() {
            let place = Location::new(source, span.start_offset as usize..span.end_offset as usize);
            return Err(Diagnostic::error(Code::LimitExceeded, message).at(place).into());
        }
    }
    Ok(())
}

impl Nesting {
    fn statement(&mut self, word: &str) {
        self.is_in_set = word == "set";
        match word {
            "if" | "for" | "with" | "macro" | "call" | "filter" | "block" | "autoescape" => {
                self.blocks.push(1)
            }
            "elif" => self.blocks.last_mut().into_iter().for_each(|branches| *branches += 1),
            _ if word.starts_with("end") && word != "endset" => drop(self.blocks.pop()),
            _ => {}
        }
    }

    fn token(&mut self, token: &Token) {
        use Token::*;
        match token {
            VariableStart | BlockStart => {
                (self.expression, self.is_in_set) = (vec![Level::default()], false);
                self.wraps = (0, self.wraps.0 + self.wraps.1);
            }
            BracketOpen | BraceOpen | ParenOpen => {
                if self.is_in_set {
                    self.wraps.0 = self.wraps.0.max(self.expression.len());
                }
                self.expression.push(Level::default());
            }
            BracketClose | BraceClose | ParenClose => {
                let inner = self.expression.pop().unwrap_or_default();
                self.update(|level| level.chain = level.chain.max(inner.chain).max(inner.deepest) + 1);
            }
            Comma => {
                self.update(|level| *level = Level { chain: 0, deepest: level.deepest.max(level.chain) })
            }
            Ident("not" | "and" | "or" | "if" | "is" | "in") => self.update(|level| level.chain += 1),
            TemplateData(_) | VariableEnd | BlockEnd | Ident(_) | Str(_) | String(_) | Int(_) | Float(_) => {}
            _ => self.update(|level| level.chain += 1),
        }
    }

    fn update(&mut self, change: impl FnOnce(&mut Level)) {
        self.expression.last_mut().map(change);
    }

    fn excess(&self) -> Option<String> {
        let of_expression = self.expression.iter().map(|level| level.chain + 1).sum::<usize>();
        if of_expression + self.blocks.iter().sum::<usize>() > DEEPEST {
            return Some(format!(
                "blocks and operators are nested deeper than the limit of {DEEPEST} levels"
            ));
        }
        (self.wraps.0 + self.wraps.1 > MOST_WRAPS).then(|| {
            format!("the `set` statements have more than the limit of {MOST_WRAPS} levels of brackets")
        })
    }
}

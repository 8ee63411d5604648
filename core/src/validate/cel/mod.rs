//! The Common Expression Language, as the API server has it.
#![allow(dead_code, unused_imports)]

mod library;
mod parse;
mod syntax;
mod token;

use syntax::Unreadable;

pub(super) use super::custom::text::is_go_regex;

/// What is wrong with an expression, only if the server would certainly fail to parse it.
pub(super) fn syntax_error(expression: &str) -> Option<String> {
    match parse::parse(expression) {
        Err(Unreadable::Faulty(why)) => Some(why),
        Ok(_) | Err(Unreadable::Unsupported(_)) => None,
    }
}

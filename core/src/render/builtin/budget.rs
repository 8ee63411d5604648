//! Bounds the time and memory of one call of a function.

use serde_json::Value;

use super::input::Node;
use crate::diagnostic::Code;
use crate::gostd::regexp::{Pattern, is_go_regex};
use crate::render::InputError;
pub(super) use crate::render::size::STEP;
use crate::render::size::Size;

const MOST_MIB: usize = 64;
/// Well below the length at which formatting stops.
const MOST_MIB_OF_VALUE: usize = 8;
const DEEPEST: usize = 200;
/// What compiling a regular expression counts as.
const REGEX: usize = 16 << 10;
const MOST_REGEX_BYTES: usize = 2 << 20;

/// The bytes that a call may still read, make and write.
pub(super) struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(MOST_MIB << 20)
    }
}

impl Budget {
    pub(super) fn spend(&mut self, bytes: usize, at: &Node) -> Result<(), InputError> {
        self.allows(bytes, at)?;
        self.0 -= bytes;
        Ok(())
    }

    /// To be asked before something large is made.
    pub(super) fn allows(&self, bytes: usize, at: &Node) -> Result<(), InputError> {
        match bytes <= self.0 {
            true => Ok(()),
            false => Err(beyond(at, format!("the step handles more than the limit of {MOST_MIB} MiB"))),
        }
    }

    /// For a value that is put so many levels down.
    pub(super) fn spend_on(&mut self, value: &Value, levels: usize, at: &Node) -> Result<(), InputError> {
        let size = Size::of(value);
        if size.depth + levels > DEEPEST {
            return Err(beyond(at, format!("the value is nested deeper than the limit of {DEEPEST} levels")));
        }
        if size.bytes > MOST_MIB_OF_VALUE << 20 {
            return Err(beyond(at, format!("the value is larger than the limit of {MOST_MIB_OF_VALUE} MiB")));
        }
        self.spend(size.bytes, at)
    }

    pub(super) fn regex(&mut self, source: &str, at: &Node) -> Result<Regex, InputError> {
        self.spend(REGEX, at)?;
        match is_go_regex(source) {
            true => Ok(Regex(Pattern::within(source, MOST_REGEX_BYTES))),
            false => Err(at.fault("expected a regular expression in the syntax of RE2")),
        }
    }
}

pub(super) struct Regex(Pattern);

impl Regex {
    pub(super) fn with_groups(mut self) -> Self {
        self.0.captures = true;
        self
    }

    /// Pays for one search of the text.
    pub(super) fn on(&self, text: &str, budget: &mut Budget, at: &Node) -> Result<&regex::Regex, InputError> {
        budget.spend((text.len() + 1).saturating_mul(1 + self.0.source.len() / STEP), at)?;
        let too_large = || beyond(at, "the regular expression compiles to more than the limit of 2 MiB");
        self.0.regex_for(text).ok_or_else(too_large)
    }
}

pub(super) fn beyond(at: &Node, message: impl Into<String>) -> InputError {
    InputError { code: Code::LimitExceeded, ..at.fault(message) }
}

//! Moves a module's functions so that it compresses well. No instruction changes but for function numbers.

use std::cmp::Reverse;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, FunctionBody, FunctionSectionReader, Operator, Parser, Payload, TypeRef,
};

use crate::similarity;

/// So many function numbers take one byte.
const SHORT_NUMBERS: usize = 128;

/// The most called functions come first, and the others follow next to those that they resemble.
pub(crate) fn for_compression(module: &[u8]) -> Result<Vec<u8>> {
    let (imported, bodies) = functions(module)?;
    let calls = count_calls(imported, &bodies)?;
    let mut by_calls: Vec<usize> = (0..bodies.len()).collect();
    by_calls.sort_by_key(|&function| Reverse(calls[function]));
    let (popular, others) = by_calls.split_at(SHORT_NUMBERS.saturating_sub(imported).min(bodies.len()));

    let mut order = Vec::new();
    for group in [popular, others] {
        let code: Vec<_> = group.iter().map(|&function| bodies[function].as_bytes()).collect();
        order.extend(similarity::order(&code).into_iter().map(|position| group[position]));
    }
    let mut reordered = Module::new();
    Renumbering::new(imported, order).parse_core_module(&mut reordered, Parser::new(0), module)?;
    Ok(reordered.finish())
}

/// How many functions are imported, and the bodies of the rest, which are numbered after them.
fn functions(module: &[u8]) -> Result<(usize, Vec<FunctionBody<'_>>)> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body),
            _ => {}
        }
    }
    Ok((imported, bodies))
}

/// For each body, the number of places that call it.
fn count_calls(imported: usize, bodies: &[FunctionBody]) -> Result<Vec<usize>> {
    let mut calls = vec![0; imported + bodies.len()];
    for body in bodies {
        for operator in body.get_operators_reader()? {
            if let Operator::Call { function_index } = operator? {
                calls[function_index as usize] += 1;
            }
        }
    }
    Ok(calls.split_off(imported))
}

struct Renumbering {
    /// The old positions of the bodies, in their new order.
    order: Vec<usize>,
    /// The new number of each function, by its old one.
    numbers: Vec<u32>,
}

impl Renumbering {
    fn new(imported: usize, order: Vec<usize>) -> Self {
        let mut numbers: Vec<u32> = (0..).take(imported + order.len()).collect();
        for (new, old) in (imported as u32..).zip(&order) {
            numbers[imported + old] = new;
        }
        Self { order, numbers }
    }
}

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.numbers[old as usize])
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &old in &self.order {
            out.function(types[old]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, section: CodeSectionReader) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|old| self.parse_function_body(out, bodies[old].clone()))
    }
}

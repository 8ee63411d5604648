//! Rewrites a template so that it calls our hooks. minijinja has none for `~`, for the operands of arithmetic,
//! or for the end of a macro, and does not tell its formatter which expression is printed.

use std::ops::Range;
use std::sync::Arc;

use minijinja::machinery::Span;
use minijinja::machinery::ast::{BinOpKind, Call, CallArg, CallType, Expr, Macro, Stmt, UnaryOpKind};

use super::placement::is_punctuation;
use crate::diagnostic::Source;

/// A filter on every printed expression, with the number of its [`Site`].
pub(super) const PRINT: &str = "__print";
/// A filter on what a block has rendered, and a method on the result of every call.
pub(super) const CAPTURED: &str = "__captured";
/// A filter on the operands of `~`.
pub(super) const AS_TEXT: &str = "__text";
/// A filter on the operands of arithmetic, and a method on that of a sign.
pub(super) const AS_NUMBER: &str = "__number";
/// A filter on the operands of comparisons, which look inside lists and maps too.
pub(super) const AS_COMPARABLE: &str = "__comparable";
/// A method on a string that the template spells out, where it may be meant as YAML.
pub(super) const LITERAL: &str = "__literal";
/// A method on what has a subscript.
pub(super) const INDEXED: &str = "__indexed";

/// The filters and methods that put an argument into a piece of YAML.
const SPLICING: &[&str] = &["join", "map", "regex_replace", "replace"];

/// An expression that is printed.
pub(super) struct Site {
    pub(super) source: Arc<Source>,
    pub(super) span: Range<usize>,
}

/// A template as it was written, and what is added to it.
pub(super) struct Instrumented {
    pub(super) source: Arc<Source>,
    insertions: Vec<Insertion>,
}

struct Insertion {
    at: usize,
    text: String,
    /// What an error in the added text points at.
    blames: Range<usize>,
}

impl Instrumented {
    /// A template that did not parse has no hooks.
    pub(super) fn unchanged(source: &Arc<Source>) -> Self {
        Self { source: Arc::clone(source), insertions: Vec::new() }
    }

    /// Only values with [spelled numbers](super::number::Spelled) need `hooks_numbers`.
    pub(super) fn new(source: &Arc<Source>, tree: &Stmt, sites: &mut Vec<Site>, hooks_numbers: bool) -> Self {
        let mut walk = Walk { source, sites, hooks_numbers, insertions: Vec::new() };
        walk.statement(tree);
        // The sort is stable, so an inner expression keeps its hook before that of the outer one.
        walk.insertions.sort_by_key(|insertion| insertion.at);
        Self { source: Arc::clone(source), insertions: walk.insertions }
    }

    pub(super) fn text(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for insertion in &self.insertions {
            text.extend([self.source.text.get(copied..insertion.at).unwrap_or_default(), &insertion.text]);
            copied = insertion.at;
        }
        text + self.source.text.get(copied..).unwrap_or_default()
    }

    /// Where a stretch of [`Self::text`] stands in the template as it was written.
    pub(super) fn original(&self, span: Range<usize>) -> Range<usize> {
        let locate = |offset: usize| {
            let mut added = 0;
            for insertion in &self.insertions {
                match offset.checked_sub(insertion.at + added) {
                    None => break,
                    Some(inside) if inside < insertion.text.len() => return (insertion.at, Some(insertion)),
                    Some(_) => added += insertion.text.len(),
                }
            }
            (offset - added, None)
        };
        match locate(span.start) {
            (_, Some(insertion)) => insertion.blames.clone(),
            (start, None) => start..locate(span.end).0,
        }
    }
}

/// Recursion is bounded by [`super::nesting`].
struct Walk<'a> {
    source: &'a Arc<Source>,
    sites: &'a mut Vec<Site>,
    hooks_numbers: bool,
    insertions: Vec<Insertion>,
}

impl Walk<'_> {
    fn block<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr<'e>>, bodies: &[&[Stmt]]) {
        self.expressions(expressions);
        bodies.iter().copied().flatten().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Template(it) => self.block([], &[&it.children]),
            Stmt::EmitExpr(it) => {
                let span = range(it.span());
                self.insert(span.start, "(".to_owned(), &span);
                self.expression(&it.expr);
                let site = self.site(&span);
                self.insert(span.end, format!(")|{PRINT}({site})"), &span);
            }
            Stmt::FilterBlock(it) => {
                let span = range(it.filter_span);
                self.insert(span.start, format!("{CAPTURED}|"), &span);
                self.block([&it.filter], &[&it.body]);
                let site = self.site(&span);
                self.insert(span.end, format!("|{PRINT}({site})"), &span);
            }
            Stmt::SetBlock(it) => {
                self.insert(self.end_of(&it.target), format!("|{CAPTURED}"), &range(it.target.span()));
                self.block(&it.filter, &[&it.body]);
            }
            // HTML escaping has no use in a manifest, and would mark values as safe.
            Stmt::AutoEscape(it) => {
                self.block([&it.enabled], &[&it.body]);
                self.insert(self.end_of(&it.enabled), " if false".to_owned(), &range(it.enabled.span()));
            }
            Stmt::ForLoop(it) => {
                self.block([&it.iter].into_iter().chain(&it.filter_expr), &[&it.body, &it.else_body]);
            }
            Stmt::IfCond(it) => self.block([&it.expr], &[&it.true_body, &it.false_body]),
            Stmt::WithBlock(it) => self.block(it.assignments.iter().map(|(_, value)| value), &[&it.body]),
            Stmt::Set(it) => self.expression(&it.expr),
            Stmt::Block(it) => self.block([], &[&it.body]),
            Stmt::Import(it) => self.expression(&it.expr),
            Stmt::FromImport(it) => self.expression(&it.expr),
            Stmt::Extends(it) => self.expression(&it.name),
            Stmt::Include(it) => self.expression(&it.name),
            Stmt::Macro(it) => self.definition(it),
            // What the macro has rendered goes straight to the output.
            Stmt::CallBlock(it) => {
                self.expression(&it.call.expr);
                self.arguments(&it.call.args);
                self.definition(&it.macro_decl);
            }
            Stmt::Do(it) => self.call(&it.call, it.call.span()),
            Stmt::EmitRaw(_) | Stmt::Continue(_) | Stmt::Break(_) => {}
        }
    }

    fn definition(&mut self, definition: &Macro) {
        self.block(&definition.defaults, &[&definition.body]);
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr<'e>>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &Expr) {
        self.with_literals(expression, is_punctuation);
    }

    /// Hooks the expression if it is made of literals that are `wanted`.
    fn with_literals(&mut self, expression: &Expr, wanted: fn(&str) -> bool) {
        if !is_made_of_literals(expression, wanted) {
            return self.inside(expression);
        }
        let span = range(expression.span());
        let (open, close) = if matches!(expression, Expr::Const(_)) { ("", "") } else { ("(", ")") };
        self.insert(span.start, open.to_owned(), &span);
        self.inside(expression);
        self.insert(span.end, format!("{close}.{LITERAL}()"), &span);
    }

    fn inside(&mut self, expression: &Expr) {
        let span = range(expression.span());
        match expression {
            Expr::Var(_) | Expr::Const(_) => {}
            Expr::BinOp(it) => match it.op {
                BinOpKind::ScAnd | BinOpKind::ScOr => self.expressions([&it.left, &it.right]),
                BinOpKind::Concat => self.operands(&[&it.left, &it.right], AS_TEXT, &span),
                BinOpKind::Eq | BinOpKind::Ne | BinOpKind::In => {
                    self.operands(&[&it.left, &it.right], AS_COMPARABLE, &span);
                }
                _ => self.operands(&[&it.left, &it.right], AS_NUMBER, &span),
            },
            Expr::Compare(it) => {
                let operands: Vec<_> =
                    [&it.expr].into_iter().chain(it.ops.iter().map(|op| &op.expr)).collect();
                self.operands(&operands, AS_COMPARABLE, &span);
            }
            Expr::UnaryOp(it) => {
                self.expression(&it.expr);
                // A filter would apply after the `-`.
                if self.hooks_numbers
                    && matches!(it.op, UnaryOpKind::Neg)
                    && !matches!(it.expr, Expr::Const(_))
                {
                    self.insert(span.end, format!(".{AS_NUMBER}()"), &span);
                }
            }
            Expr::Slice(it) => {
                self.expression(&it.expr);
                for bound in [&it.start, &it.stop, &it.step].into_iter().flatten() {
                    self.operands(&[bound], AS_NUMBER, &span);
                }
            }
            Expr::IfExpr(it) => {
                self.expressions([&it.test_expr, &it.true_expr].into_iter().chain(&it.false_expr))
            }
            Expr::Filter(it) if SPLICING.contains(&it.name) => {
                self.expressions(&it.expr);
                self.spliced(it.args.iter().map(argument_value));
            }
            Expr::Filter(it) => {
                self.expressions(&it.expr);
                self.arguments(&it.args);
            }
            Expr::Test(it) => {
                self.expression(&it.expr);
                self.arguments(&it.args);
            }
            Expr::GetAttr(it) => self.expression(&it.expr),
            Expr::GetItem(it) => {
                self.expressions([&it.expr, &it.subscript_expr]);
                if self.hooks_numbers && !matches!(it.subscript_expr, Expr::Const(_)) {
                    self.insert(self.end_of(&it.expr), format!(".{INDEXED}()"), &span);
                }
            }
            Expr::Call(it) => self.call(it, it.span()),
            Expr::List(it) => self.expressions(&it.items),
            Expr::Tuple(it) => self.expressions(&it.items),
            Expr::Map(it) => self.expressions(it.keys.iter().chain(&it.values)),
        }
    }

    fn arguments(&mut self, arguments: &[CallArg]) {
        self.expressions(arguments.iter().map(argument_value));
    }

    fn spliced<'e>(&mut self, arguments: impl IntoIterator<Item = &'e Expr<'e>>) {
        arguments.into_iter().for_each(|argument| self.with_literals(argument, |_| true));
    }

    /// The hook is a method, so that `.strip()` or `[0]` can still follow.
    fn call(&mut self, call: &Call, span: Span) {
        match call.identify_call() {
            CallType::Method(receiver, name) if SPLICING.contains(&name) => {
                self.spliced([receiver].into_iter().chain(call.args.iter().map(argument_value)));
            }
            _ => {
                self.expression(&call.expr);
                self.arguments(&call.args);
            }
        }
        // `loop.cycle` gives one of its arguments back, and renders nothing.
        if !matches!(call.identify_call(), CallType::Method(_, "cycle")) {
            let span = range(span);
            self.insert(span.end, format!(".{CAPTURED}()"), &span);
        }
    }

    fn operands(&mut self, operands: &[&Expr], hook: &str, whole: &Range<usize>) {
        use BinOpKind::*;
        for operand in operands {
            // A repeated list needs the hook too, and brackets to hold it together.
            if hook == AS_TEXT && matches!(operand, Expr::BinOp(it) if matches!(it.op, Mul)) {
                let span = range(operand.span());
                self.insert(span.start, "(".to_owned(), whole);
                self.expression(operand);
                self.insert(span.end, format!(")|{hook}"), whole);
                continue;
            }
            self.expression(operand);
            // Without brackets of its own, such an operand would pass the filter on to its last part.
            let is_settled = match operand {
                Expr::BinOp(it) => {
                    matches!(it.op, Mul | Div | FloorDiv | Rem | Pow | Concat)
                        || (hook != AS_TEXT && matches!(it.op, Add | Sub))
                }
                Expr::Const(it) => hook != AS_TEXT || it.value.as_str().is_some(),
                _ => false,
            };
            if !is_settled && (hook == AS_TEXT || self.hooks_numbers) {
                self.insert(self.end_of(operand).min(whole.end), format!("|{hook}"), whole);
            }
        }
    }

    /// The end of an expression and of the round brackets that follow it, which its span leaves out.
    fn end_of(&self, expression: &Expr) -> usize {
        let end = range(expression.span()).end;
        let rest = self.source.text.get(end..).unwrap_or_default();
        let gap = rest.split(|c: char| c != ')' && !c.is_whitespace()).next().unwrap_or_default();
        end + gap.trim_end().len()
    }

    fn site(&mut self, span: &Range<usize>) -> usize {
        self.sites.push(Site { source: Arc::clone(self.source), span: span.clone() });
        self.sites.len() - 1
    }

    fn insert(&mut self, at: usize, text: String, blames: &Range<usize>) {
        self.insertions.push(Insertion { at, text, blames: blames.clone() });
    }
}

fn range(span: Span) -> Range<usize> {
    span.start_offset as usize..span.end_offset as usize
}

fn argument_value<'e, 's>(argument: &'e CallArg<'s>) -> &'e Expr<'s> {
    let (CallArg::Pos(value)
    | CallArg::Kwarg(_, value)
    | CallArg::PosSplat(value)
    | CallArg::KwargSplat(value)) = argument;
    value
}

fn is_made_of_literals(expression: &Expr, wanted: fn(&str) -> bool) -> bool {
    let is_so = |part| is_made_of_literals(part, wanted);
    match expression {
        Expr::Const(it) => it.value.as_str().is_some_and(wanted),
        Expr::BinOp(it) => match it.op {
            BinOpKind::Concat | BinOpKind::Add => is_so(&it.right) && is_so(&it.left),
            BinOpKind::Mul => is_so(&it.right) || is_so(&it.left),
            _ => false,
        },
        _ => false,
    }
}

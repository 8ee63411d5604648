//! Turns minijinja's errors into ours.

use std::error::Error as _;
use std::ops::Range;
use std::sync::Arc;

use minijinja::ErrorKind;

use super::TemplateOptions;
use super::convert::NULL_AS_TEXT;
use super::engine::{RECURSION_LIMIT, Sources};
use super::instrument::Site;
use super::placement::{Misfit, Place};
use crate::diagnostic::{Code, Diagnostic, Error, Location, Source};

const LONGEST_DETAIL: usize = 200;

pub(super) fn explain(error: &minijinja::Error, sources: &Sources, options: &TemplateOptions) -> Error {
    // An error in an included template is wrapped in one for each `include` on the way to it.
    let chain =
        || std::iter::successors(Some(error), |&outer| outer.source()?.downcast_ref::<minijinja::Error>());
    let cause = chain().last().unwrap_or(error);
    let place = chain().filter_map(|step| location(step, sources)).last();
    let file = cause.name().or(error.name()).map(str::to_owned);
    Diagnostic { file, ..describe(cause, place.as_ref(), options) }.at(place).into()
}

pub(super) fn of_misfit(Misfit { site, place }: Misfit, template: &str, sites: &[Site]) -> Error {
    let location = sites.get(site).and_then(|site| in_its_document(&site.source, site.span.clone()));
    Diagnostic::error(Code::InvalidTemplate, place.message())
        .with_help(place.help())
        .in_file(template)
        .at(location)
        .into()
}

fn describe(cause: &minijinja::Error, place: Option<&Location>, options: &TemplateOptions) -> Diagnostic {
    let detail = cause.detail().map_or_else(|| cause.kind().to_string(), str::to_owned);
    let detail: String = detail.replace(char::is_control, " ").chars().take(LONGEST_DETAIL).collect();
    let invalid = |message| Diagnostic::error(Code::InvalidTemplate, message);
    match cause.kind() {
        ErrorKind::OutOfFuel => {
            let message = format!(
                "the template takes more than the limit of {} steps (`max_steps`)",
                options.max_steps
            );
            Diagnostic::error(Code::LimitExceeded, message)
        }
        _ if detail.contains("recursion limit") || detail.contains("recursion exceeds") => Diagnostic::error(
            Code::LimitExceeded,
            format!("the template nests or recurses deeper than the limit of {RECURSION_LIMIT} levels"),
        ),
        _ if detail.contains("limit of") => Diagnostic::error(Code::LimitExceeded, detail),
        kind if kind == ErrorKind::UndefinedError || detail.contains("` is undefined") => {
            Diagnostic::error(Code::UndefinedVariable, with_indexed_name(detail, place))
                .with_help("give it a value, or a fallback with `| default(...)`")
        }
        ErrorKind::TemplateNotFound => {
            let message = if quotes_value(&detail, place) {
                "there is no template of that name".into()
            } else {
                detail
            };
            invalid(message).with_help("pass its file too, or the folder that has both")
        }
        ErrorKind::SyntaxError if place.is_some_and(is_go_template) => {
            invalid(detail).with_help("this looks like a Go template; render a chart with `helm template`")
        }
        _ if detail == NULL_AS_TEXT => invalid(detail).with_help(Place::TextAroundNull.help()),
        ErrorKind::TooManyArguments if quotes_value(&detail, place) => {
            invalid("an argument has an unknown name".to_owned())
        }
        // The operands follow, and may be secrets.
        _ if detail.starts_with("unable to calculate") => {
            invalid("the result is out of range, or a division by zero".to_owned())
        }
        _ => invalid(detail),
    }
}

/// Our hook before a subscript hides the name that minijinja would give.
fn with_indexed_name(detail: String, place: Option<&Location>) -> String {
    let written = place.and_then(|place| place.source.text.get(place.span.start..)).unwrap_or_default();
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    match written.split_once('[') {
        Some((name, _)) if is_name(name) => detail.replacen("`(...)[", &format!("`{name}["), 1),
        _ => detail,
    }
}

/// Whether a message quotes a name that the template does not spell out, and so has from the values.
fn quotes_value(detail: &str, place: Option<&Location>) -> bool {
    let is_spelled_out = |name: &str| place.is_some_and(|place| place.source.text.contains(name));
    !detail.split(['\'', '"']).skip(1).all(|name| is_spelled_out(name.trim_matches([',', ' ', ']'])))
}

fn is_go_template(place: &Location) -> bool {
    [".Values.", ".Release.", ".Chart."].iter().any(|name| place.source.text.contains(name))
}

fn location(error: &minijinja::Error, sources: &Sources) -> Option<Location> {
    let template = sources.get(error.name()?)?;
    let source = &template.source;
    let start_of_line = || {
        let start =
            source.text.split_inclusive('\n').take(error.line()?.saturating_sub(1)).map(str::len).sum();
        Some(start..start)
    };
    in_its_document(source, error.range().map(|span| template.original(span)).or_else(start_of_line)?)
}

/// A source line is masked if its text may hold a Secret, so the other documents of the file are cut off.
fn in_its_document(source: &Source, span: Range<usize>) -> Option<Location> {
    let (before, after) = source.text.split_at_checked(span.start)?;
    let start = before.rfind("\n---").map_or(0, |at| at + 1);
    let end = after.find("\n---").map_or(source.text.len(), |at| span.start + at + 1);
    let text = format!("{}\n", &source.text[start..end]);
    let document = Source::new(source.file.clone(), text, source.position(start).line, source.unit);
    Some(Location::new(&Arc::new(document), span.start - start..span.end.min(end) - start))
}

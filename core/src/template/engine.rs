//! Sets minijinja up for manifests.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::machinery::parse;
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior};

use super::instrument::{CAPTURED, Instrumented, PRINT, Site};
use super::{Template, TemplateOptions, Values, error, filters, nesting, number, output, placement};
use crate::diagnostic::{Code, Diagnostic, Error, Location, Source, quote};
use crate::yaml;

/// In minijinja's units, where a macro costs 4 and an include 10. A small stack holds this many.
pub(super) const RECURSION_LIMIT: usize = 200;

pub(super) type Sources = BTreeMap<String, Instrumented>;

pub(super) struct Engine<'a> {
    environment: Environment<'static>,
    sources: Sources,
    sites: Vec<Site>,
    values: minijinja::Value,
    options: &'a TemplateOptions,
}

impl<'a> Engine<'a> {
    pub(super) fn new(
        templates: &[Template],
        values: &Values,
        options: &'a TemplateOptions,
    ) -> Result<Self, Error> {
        let (syntax, mut sources, mut sites) = (syntax(options)?, Sources::new(), Vec::new());
        let mut environment = environment(syntax.clone(), options, templates);
        let hooks_numbers = values.has_spelled_numbers();
        for Template { name, content } in templates {
            let source = source(name, content, options)?;
            nesting::check(&source, syntax.clone())?;
            if sources.insert(name.clone(), Instrumented::unchanged(&source)).is_some() {
                let message = format!("two templates have the name {}", quote(name));
                return Err(Error::new(Code::InvalidArgument, message));
            }
            let tree = parse(&source.text, name, syntax.clone());
            let tree = tree.map_err(|error| error::explain(&error, &sources, options))?;
            let instrumented = Instrumented::new(&source, &tree, &mut sites, hooks_numbers);
            let added = environment.add_template_owned(name.clone(), instrumented.text());
            sources.insert(name.clone(), instrumented);
            added.map_err(|error| error::explain(&error, &sources, options))?;
        }
        filters::add_to(&mut environment);
        if hooks_numbers {
            number::add_to(&mut environment);
        }
        Ok(Self { environment, sources, sites, values: values.to_context(), options })
    }

    pub(super) fn render(&self, name: &str) -> Result<String, Error> {
        let template = self.environment.get_template(name);
        let rendered = template.and_then(|template| template.render_captured(self.values.clone()));
        let rendered = rendered.map_err(|error| error::explain(&error, &self.sources, self.options))?;
        let pieces = output::pieces_of(rendered.state(), rendered.output());
        let is_json =
            name.rsplit('.').find(|ending| !matches!(*ending, "j2" | "jinja" | "jinja2")) == Some("json");
        placement::place(&pieces, is_json).map_err(|misfit| error::of_misfit(misfit, name, &self.sites))
    }
}

fn environment(
    syntax: SyntaxConfig,
    options: &TemplateOptions,
    templates: &[Template],
) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_syntax(syntax);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_fuel(Some(options.max_steps));
    environment.set_recursion_limit(RECURSION_LIMIT);
    // Only then does an error name the variable that is undefined.
    environment.set_debug(true);
    // These are common names of values, and a missing value must not pass for a function.
    ["namespace", "debug"].into_iter().for_each(|name| environment.remove_global(name));
    environment.add_filter(PRINT, output::print);
    environment.add_filter(CAPTURED, output::captured);
    environment.set_formatter(|out, _, marked| Ok(out.write_str(marked.as_str().unwrap_or_default())?));
    let names: Vec<_> = templates.iter().map(|template| template.name.clone()).collect();
    environment.set_path_join_callback(move |wanted, includer| match find(&names, wanted, includer) {
        Some(name) => Cow::Owned(name.clone()),
        None => Cow::Borrowed(wanted),
    });
    environment
}

/// Looks beside the including template, and then in each folder above it.
fn find<'a>(names: &'a [String], wanted: &str, includer: &str) -> Option<&'a String> {
    let mut folder = steps(includer);
    std::iter::from_fn(|| folder.pop().map(|_| format!("{}/{wanted}", folder.join("/"))))
        .find_map(|place| names.iter().find(|name| steps(name) == steps(&place)))
}

fn steps(path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        match steps.last() {
            Some(last) if step == ".." && *last != ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps
}

fn syntax(options: &TemplateOptions) -> Result<SyntaxConfig, Error> {
    let invalid = |message: String| Error::new(Code::InvalidArgument, message);
    let pair = |text: &str| match text.split_whitespace().collect::<Vec<_>>()[..] {
        [start, end] => Ok((start.to_owned(), end.to_owned())),
        _ => {
            Err(invalid(format!("expected two delimiters and a space, as in `[[ ]]`, found {}", quote(text))))
        }
    };
    let (variable, block) = (pair(&options.variable_delimiters)?, pair(&options.block_delimiters)?);
    let comment = pair(&options.comment_delimiters)?;
    SyntaxConfig::builder()
        .variable_delimiters(variable.0, variable.1)
        .block_delimiters(block.0, block.1)
        .comment_delimiters(comment.0, comment.1)
        .trim_blocks(options.trim_blocks)
        .lstrip_blocks(options.lstrip_blocks)
        .keep_trailing_newline(true)
        .build()
        .map_err(|_| {
            invalid("expressions, statements and comments must start with different delimiters".into())
        })
}

fn source(name: &str, content: &[u8], options: &TemplateOptions) -> Result<Arc<Source>, Error> {
    let (text, invalid_at) = yaml::decode_text(content);
    let source = Arc::new(Source::new(Some(name.into()), text, 1, options.columns));
    let Some(at) = invalid_at else { return Ok(source) };
    let fault = Diagnostic::error(Code::Encoding, "this is neither UTF-8 nor UTF-16 text");
    Err(fault.with_help("save the file as UTF-8").at(Location::new(&source, at..at)).into())
}

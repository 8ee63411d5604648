//! `kmanifest template`

use std::ffi::OsString;

use clap::ValueHint;
use kmanifest::manifest::{self, Input, Manifest};
use kmanifest::schema::Schemas;
use kmanifest::template::{TemplateOptions, Values, render};
use kmanifest::{Code, Error};

use crate::arguments::{Reading, manifests, refuse_second_stdin, sources};
use crate::console::Console;
use crate::objects::ObjectFormat;

const EXAMPLES: &str = "\
Examples:
  kmanifest template deploy/ -f production.yaml --set image.tag=2.1 | kmanifest validate -
  kmanifest template alerts.yaml.j2 --variable-delimiters '[[ ]]' --set team=shop

A later value wins: --defaults, -f, --set-json, --set, --set-string.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Jinja templates: files, folders, URLs, or - for standard input. Files named _* are only included
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<OsString>,
    /// The output format: the text as it is rendered, or its objects in one array
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: ObjectFormat,
    #[command(flatten)]
    values: ValueArguments,
    #[command(flatten)]
    syntax: Syntax,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Values")]
struct ValueArguments {
    /// A YAML or JSON file of default values, which all other values override
    #[arg(long, value_name = "PATH")]
    defaults: Vec<OsString>,
    /// A YAML or JSON file of values
    #[arg(short = 'f', long, value_name = "PATH")]
    values: Vec<OsString>,
    /// Set a value, which is a string unless it is true, false, null or a whole number
    #[arg(long, value_name = "PATH=VALUE", value_hint = ValueHint::Other)]
    set: Vec<String>,
    /// Set a value to a string
    #[arg(long, value_name = "PATH=TEXT", value_hint = ValueHint::Other)]
    set_string: Vec<String>,
    /// Set a value to JSON, such as a list or a decimal number
    #[arg(long, value_name = "PATH=JSON", value_hint = ValueHint::Other)]
    set_json: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Syntax")]
struct Syntax {
    /// The delimiters of an expression
    #[arg(long, value_name = "START END", default_value_t = TemplateOptions::default().variable_delimiters)]
    variable_delimiters: String,
    /// The delimiters of a statement
    #[arg(long, value_name = "START END", default_value_t = TemplateOptions::default().block_delimiters)]
    block_delimiters: String,
    /// The delimiters of a comment
    #[arg(long, value_name = "START END", default_value_t = TemplateOptions::default().comment_delimiters)]
    comment_delimiters: String,
    /// Drop the line break after a statement, as Ansible does
    #[arg(long)]
    trim_blocks: bool,
    /// Drop the indentation before a statement
    #[arg(long)]
    lstrip_blocks: bool,
    /// The maximum number of steps that one template may take
    #[arg(long, value_name = "STEPS", default_value_t = TemplateOptions::default().max_steps, hide_short_help = true)]
    max_steps: u64,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    let Arguments { paths, output, values, syntax, reading } = arguments;
    refuse_second_stdin(&[&paths, &values.defaults, &values.values])?;
    let Some(values) = values.load(&reading, console)? else { return Ok(()) };
    let templates = kmanifest_host::load_templates(&sources(&paths), &reading.read_options())?;
    match (render(&templates, &values, &syntax.options()), output) {
        (Err(error), _) if error.code() == Code::InvalidArgument => return Err(error),
        (Err(error), _) => console.report([error.diagnostic()]),
        (Ok(text), ObjectFormat::Yaml) => console.print(text),
        (Ok(text), ObjectFormat::Json) => {
            let input = Input::from(text).named("<rendered>");
            let loaded = manifest::load(input, &reading.load_options(), &Schemas::default());
            let objects: Vec<_> = manifests(loaded, console).into_iter().map(Manifest::into_object).collect();
            output.print(&objects, console);
        }
    }
    Ok(())
}

impl ValueArguments {
    /// `None` if a file is broken, which is then reported.
    fn load(self, reading: &Reading, console: &mut Console) -> Result<Option<Values>, Error> {
        let files = sources(&[self.defaults, self.values].concat());
        let layers =
            kmanifest_host::load_data(&files, &reading.side_read_options(), &reading.load_options())?;
        let mut values = Values::default();
        manifests(layers, console).into_iter().try_for_each(|layer| values.merge(layer))?;
        self.set_json.iter().try_for_each(|assignment| values.set_json(assignment))?;
        self.set.iter().try_for_each(|assignment| values.set(assignment))?;
        self.set_string.iter().try_for_each(|assignment| values.set_string(assignment))?;
        Ok(console.is_clean().then_some(values))
    }
}

impl Syntax {
    fn options(self) -> TemplateOptions {
        let mut options = TemplateOptions::default();
        options.variable_delimiters = self.variable_delimiters;
        options.block_delimiters = self.block_delimiters;
        options.comment_delimiters = self.comment_delimiters;
        options.trim_blocks = self.trim_blocks;
        options.lstrip_blocks = self.lstrip_blocks;
        options.max_steps = self.max_steps;
        options
    }
}

//! Prints objects as YAML documents or as one JSON array, one object at a time.

use std::borrow::Borrow;

use clap::ValueEnum;
use kmanifest::yaml;
use serde::Serialize;
use serde_json::Value;

use crate::console::Console;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ObjectFormat {
    Yaml,
    Json,
}

impl ObjectFormat {
    pub(crate) fn print(self, objects: impl IntoIterator<Item = impl Borrow<Value>>, console: &mut Console) {
        let mut printer = ObjectPrinter::new(self);
        objects.into_iter().for_each(|object| printer.add(&self.text(object.borrow()), console));
        printer.finish(console);
    }

    /// An object as [`ObjectPrinter::add`] takes it. Any thread can make this.
    pub(crate) fn text(self, object: &Value) -> String {
        match self {
            Self::Yaml => yaml::write(object),
            Self::Json => indented(object, "\n  "),
        }
    }
}

pub(crate) struct ObjectPrinter {
    format: ObjectFormat,
    is_empty: bool,
}

impl ObjectPrinter {
    pub(crate) fn new(format: ObjectFormat) -> Self {
        Self { format, is_empty: true }
    }

    pub(crate) fn add(&mut self, text: &str, console: &mut Console) {
        let before = match (self.format, std::mem::take(&mut self.is_empty)) {
            (ObjectFormat::Yaml, true) => "",
            (ObjectFormat::Yaml, false) => "---\n",
            (ObjectFormat::Json, true) => "[\n  ",
            (ObjectFormat::Json, false) => ",\n  ",
        };
        console.print(format_args!("{before}{text}"));
    }

    pub(crate) fn finish(self, console: &mut Console) {
        if let ObjectFormat::Json = self.format {
            console.print(if self.is_empty { "[]\n" } else { "\n]\n" });
        }
    }
}

pub(crate) fn indented(value: &impl Serialize, line_break: &str) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default().replace('\n', line_break)
}

//! Prints a report in JSON, with the rows under `resources` as they come.

use serde::Serialize;
use serde_json::Value;

use crate::console::Console;
use crate::objects::indented;

#[derive(Default)]
pub(crate) struct RowPrinter {
    has_rows: bool,
}

impl RowPrinter {
    pub(crate) fn add(&mut self, row: &impl Serialize, console: &mut Console) {
        let before = if std::mem::replace(&mut self.has_rows, true) { "," } else { "{\n  \"resources\": [" };
        console.print(format_args!("{before}\n    {}", indented(row, "\n    ")));
    }

    /// `rest` is a map of the report's other fields.
    pub(crate) fn finish(self, rest: &Value, console: &mut Console) {
        let end_of_rows = if self.has_rows { "\n  ]" } else { "{\n  \"resources\": []" };
        console.print(format_args!("{end_of_rows},{}\n", format!("{rest:#}").trim_start_matches('{')));
    }
}

//! Manifest templates.

use crate::api::input::Input;
use crate::api::{Context, Failure, Reading};
use crate::template::{TemplateOptions, Values, render};

requests! {
    /// What to render, and with which values.
    struct TemplateRequest {
        /// Text, files or folders.
        templates: Vec<Input>,
        /// Values that everything else overrides.
        #[serde(default)]
        defaults: Vec<Input>,
        /// Maps of values. A later one wins.
        #[serde(default)]
        values: Vec<Input>,
        /// Single values as `PATH=VALUE`, which override the maps.
        #[serde(default)]
        assignments: Vec<String>,
        /// How the templates are written.
        #[serde(default)]
        options: TemplateOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }
}

pub(in crate::api) fn template(request: TemplateRequest, context: &Context) -> Result<String, Failure> {
    let TemplateRequest { templates, mut defaults, values: layers, assignments, options, reading } = request;
    defaults.extend(layers);
    // The globs pick templates.
    let side_reading = Reading { include: Vec::new(), exclude: Vec::new(), ..reading.clone() };
    let mut values = Values::default();
    for layer in context.values(defaults, &side_reading)? {
        values.merge(layer)?;
    }
    assignments.iter().try_for_each(|assignment| values.set(assignment))?;
    let options = TemplateOptions { columns: context.columns, ..options };
    Ok(render(&context.templates(templates, &reading)?, &values, &options)?)
}

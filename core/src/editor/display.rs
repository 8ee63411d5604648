//! An explanation for people.

use std::fmt;

use serde_json::Value;

use super::Explanation;

/// The longest first sentence to show beside a field's name.
const SUMMARY_CHARACTERS: usize = 100;

impl Explanation {
    fn title(&self) -> String {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        format!("{}{dot}{}", self.kind, self.path)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let shown = |value: &Value| match value.as_str().filter(|text| !text.is_empty()) {
            Some(text) => text.to_owned(),
            None => value.to_string(),
        };
        let default = match (self.default.is_null(), self.default_varies) {
            (true, false) => None,
            (true, true) => Some("depends on other fields or on the cluster".to_owned()),
            (false, true) => Some(format!("{}, where it applies", shown(&self.default))),
            (false, false) => Some(shown(&self.default)),
        };
        let allowed = Vec::from_iter(self.allowed.iter().map(shown)).join(", ");
        let earlier = if self.since_or_earlier { " or earlier" } else { "" };
        let facts = [
            ("Type", Some(self.type_name.clone())),
            (
                "Required",
                (!self.path.is_empty()).then(|| if self.required { "yes" } else { "no" }.to_owned()),
            ),
            ("Default", default),
            ("Allowed", Some(allowed).filter(|it| !it.is_empty())),
            ("Since", self.since.as_ref().map(|version| format!("Kubernetes {version}{earlier}"))),
        ];
        let constraints = self.constraints.iter().map(|it| ("Constraint", it.clone()));
        facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).chain(constraints).collect()
    }
}

/// As the command prints it.
impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} ({})\n", self.title(), self.api_version)?;
        for (label, fact) in self.facts() {
            writeln!(out, "{:<12}{fact}", format!("{label}:"))?;
        }
        self.description.iter().try_for_each(|description| writeln!(out, "\n{description}"))?;
        if !self.fields.is_empty() {
            writeln!(out, "\nFields:")?;
        }
        let width = self.fields.iter().map(|field| field.name.chars().count()).max().unwrap_or_default();
        // The formatter takes no width above 65,535.
        let width = width.min(SUMMARY_CHARACTERS);
        for field in &self.fields {
            let required = if field.required { ", required" } else { "" };
            writeln!(out, "  {:<width$}  {}{required}", field.name, field.type_name)?;
            field
                .description
                .iter()
                .try_for_each(|description| writeln!(out, "      {}", summary(description)))?;
        }
        Ok(())
    }
}

/// The first sentence, on one line.
fn summary(description: &str) -> String {
    let paragraph = description.split("\n\n").next().unwrap_or_default();
    let line = Vec::from_iter(paragraph.split_whitespace()).join(" ");
    let sentence = line.split_inclusive(". ").next().unwrap_or_default().trim_end();
    match sentence.char_indices().nth(SUMMARY_CHARACTERS) {
        Some((end, _)) => {
            format!("{} ...", sentence[..end].rsplit_once(' ').map_or(&sentence[..end], |it| it.0))
        }
        None => sentence.to_owned(),
    }
}

//! Counts verdicts, and groups disagreements by cause.

use std::collections::BTreeMap;
use std::fmt::Write;

use kmanifest::Diagnostic;
use kmanifest::schema::Schemas;

use crate::case::Case;
use crate::server::{Reply, Verdict};
use crate::{stored_difference, unpaired_warnings};

const LONGEST_EXAMPLE: usize = 700;

pub(crate) struct Answers {
    pub(crate) server: Verdict,
    pub(crate) ours: Vec<Diagnostic>,
}

impl Answers {
    pub(crate) fn agree(&self) -> bool {
        !matches!(self.server, Verdict::Undecided) && !self.disagree()
    }

    pub(crate) fn disagree(&self) -> bool {
        matches!((&self.server, self.error()), (Verdict::Accepted(_), Some(_)) | (Verdict::Refused(_), None))
    }

    fn error(&self) -> Option<&Diagnostic> {
        self.ours.iter().find(|finding| finding.is_error())
    }
}

/// By cause: how often, and the shortest example.
type Causes = BTreeMap<String, (usize, String)>;

/// The results of a [`Comparison`](crate::Comparison).
#[derive(Default)]
pub struct Tally {
    /// Objects that the server took.
    pub accepted: usize,
    /// Objects that the server refused.
    pub refused: usize,
    undecided: usize,
    false_alarms: Causes,
    misses: Causes,
    other_fields: Causes,
    bad_cases: Causes,
    warnings: usize,
    missed_warnings: Causes,
    false_warnings: Causes,
    stored: usize,
    stored_otherwise: Causes,
}

impl Tally {
    /// Whether there is no false alarm, no miss, no other warning or stored object, and no faulty case.
    pub fn agrees(&self) -> bool {
        self.faults().iter().all(|(_, causes)| causes.is_empty())
    }

    fn faults(&self) -> [(&str, &Causes); 6] {
        [
            ("faulty case", &self.bad_cases),
            ("false alarm", &self.false_alarms),
            ("miss", &self.misses),
            ("false warning", &self.false_warnings),
            ("missed warning", &self.missed_warnings),
            ("stored otherwise", &self.stored_otherwise),
        ]
    }

    /// The totals, and an example of each cause.
    pub fn describe(&self, area: &str, with_fields: bool) -> String {
        let total = |causes: &Causes| causes.values().map(|(count, _)| count).sum::<usize>();
        let mut text = String::new();
        let lists = self.faults();
        for (title, causes) in
            lists.into_iter().chain(with_fields.then_some(("other field", &self.other_fields)))
        {
            for (count, example) in causes.values() {
                let _ = writeln!(text, "{title} ({count}): {example}");
            }
        }
        let Self { accepted, refused, undecided, warnings, stored, .. } = self;
        let [missed_warnings, false_warnings, stored_otherwise] =
            [&self.missed_warnings, &self.false_warnings, &self.stored_otherwise].map(total);
        let [false_alarms, misses, other_fields] =
            [&self.false_alarms, &self.misses, &self.other_fields].map(total);
        text + &format!(
            "{area}: {accepted} accepted, {false_alarms} false alarms; {refused} refused, {misses} missed, \
             {other_fields} at another field; {undecided} undecided; {warnings} warnings, \
             {missed_warnings} missed, {false_warnings} false; {stored} stored, {stored_otherwise} otherwise\n"
        )
    }

    pub(crate) fn count(&mut self, case: &Case, answers: &Answers, schemas: &Schemas) {
        match (&answers.server, answers.error()) {
            (Verdict::Undecided, _) => self.undecided += 1,
            (Verdict::Accepted(reply), None) => {
                self.accepted += 1;
                self.compare_reply(case, reply, &answers.ours, schemas);
            }
            (Verdict::Accepted(_), Some(error)) => {
                self.accepted += 1;
                let help = error.help.as_deref().unwrap_or_default();
                add(&mut self.false_alarms, &error.to_string(), case, &format!("{error} ({help})"));
            }
            (Verdict::Refused(refusal), error) => {
                self.refused += 1;
                let reason =
                    refusal.message.split_once(" is invalid: ").map_or(&*refusal.message, |parts| parts.1);
                let is_named =
                    |field: &String| answers.ours.iter().any(|finding| names_field(finding, field));
                match error {
                    None => add(&mut self.misses, reason, case, reason),
                    Some(error) if !refusal.fields.is_empty() && !refusal.fields.iter().any(is_named) => {
                        add(&mut self.other_fields, reason, case, &format!("{reason}\n    we: {error}"));
                    }
                    Some(_) => {}
                }
            }
        }
    }

    fn compare_reply(&mut self, case: &Case, reply: &Reply, ours: &[Diagnostic], schemas: &Schemas) {
        self.warnings += reply.warnings.len();
        let (missed, extra) = unpaired_warnings(&reply.warnings, ours);
        missed.into_iter().for_each(|text| add(&mut self.missed_warnings, text, case, text));
        extra.into_iter().for_each(|it| add(&mut self.false_warnings, &it.message, case, &it.to_string()));
        let Some(object) = reply.object.as_ref().filter(|_| !case.is_update) else { return };
        self.stored += 1;
        let difference = match case.stored(schemas) {
            Ok(ours) => stored_difference(&case.object(), object.clone(), ours),
            Err(errors) => errors.first().map(ToString::to_string),
        };
        difference.iter().for_each(|text| add(&mut self.stored_otherwise, text, case, text));
    }

    /// A written case must prove something, and an unchanged object must be valid.
    pub(crate) fn check_written(&mut self, case: &Case, answers: &Answers, must_pass: bool) {
        let fault = match &answers.server {
            Verdict::Undecided => "the server's answer depends on its state",
            Verdict::Refused(refusal) if must_pass => &refusal.message,
            _ => return,
        };
        self.bad_cases.insert(case.to_string(), (1, example(case, fault)));
    }
}

/// Whether a finding is an error at the field that the server names, or inside it.
pub fn names_field(finding: &Diagnostic, field: &str) -> bool {
    let steps = |path: &str| -> Vec<String> {
        path.split(['.', '[', ']', '"']).filter(|step| !step.is_empty()).map(str::to_owned).collect()
    };
    let ours = finding.path.as_ref().map(ToString::to_string).unwrap_or_default();
    let mut ours = steps(&ours).into_iter();
    // The server leaves some indices out.
    let is_index = |step: &str| step.parse::<usize>().is_ok();
    let mut follows =
        |wanted: &String| ours.find(|step| is_index(wanted) || !is_index(step)).as_ref() == Some(wanted);
    finding.is_error() && steps(field).iter().all(&mut follows)
}

fn add(causes: &mut Causes, reason: &str, case: &Case, details: &str) {
    // Without the values, indices and keys, which vary.
    let outside_quotes: String = reason.split(['"', '`']).step_by(2).collect();
    let outside_brackets = outside_quotes.trim_start_matches('[').split(['[', ']']).step_by(2);
    let cause = outside_brackets.flat_map(str::chars).filter(|c| c.is_alphabetic()).take(120).collect();
    let example = example(case, details);
    let (count, shortest) = causes.entry(cause).or_insert_with(|| (0, example.clone()));
    *count += 1;
    if example.len() < shortest.len() {
        *shortest = example;
    }
}

fn example(case: &Case, details: &str) -> String {
    let cut = |text: &str| text.chars().take(LONGEST_EXAMPLE).collect::<String>();
    format!("{}\n    {}", cut(&case.to_string()), cut(details))
}

//! Templates print what they print in the real kubectl.
//! `KMANIFEST_QUERY_ROUNDS` sets the number of random objects.

use std::path::PathBuf;
use std::process::Command;

use fastrand::Rng;
use kmanifest::Error;
use kmanifest_testkit::tools;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::braces::{PRINTED, REFUSED, print, service};
use super::random::{Subject, Template};

const TEMPLATES_PER_ROUND: usize = 100;
/// Templates that print share one run of kubectl, but each refusal needs its own.
const REFUSALS_PER_ROUND: usize = 3;
const SEPARATOR: &str = "§";

struct Printer {
    kubectl: PathBuf,
    file: NamedTempFile,
}

impl Printer {
    fn of(object: &Value) -> Option<Self> {
        let (kubectl, file) = (tools::or_skip(tools::kubernetes("kubectl"))?, NamedTempFile::new().unwrap());
        std::fs::write(&file, object.to_string()).unwrap();
        Some(Self { kubectl, file })
    }

    fn print(&self, template: &str) -> Result<String, String> {
        let output = Command::new(&self.kubectl)
            .args(["patch", "--local", "--type=merge", "--patch={}", "--filename"])
            .arg(self.file.path())
            .arg(format!("--output=jsonpath={template}"))
            .env("KUBECONFIG", "")
            .output()
            .unwrap();
        match output.status.success() {
            // That is null as the item of a range.
            true => Ok(String::from_utf8_lossy(&output.stdout).replace("<no value>", "null")),
            false => {
                Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned())
            }
        }
    }

    fn print_each(&self, templates: &[&str]) -> Vec<Result<String, String>> {
        match self.print(&templates.join(SEPARATOR)) {
            Ok(text) if text.split(SEPARATOR).count() == templates.len() => {
                text.split(SEPARATOR).map(|text| Ok(text.to_owned())).collect()
            }
            _ => templates.iter().map(|template| self.print(template)).collect(),
        }
    }
}

#[test]
fn the_tables_hold_for_kubectl() {
    let Some(printer) = Printer::of(&service()) else { return };
    let templates: Vec<_> = PRINTED.iter().map(|(template, _)| *template).collect();
    for ((template, expected), printed) in PRINTED.iter().zip(printer.print_each(&templates)) {
        assert_eq!(printed.as_deref(), Ok(*expected), "{template}");
    }
    for (template, ..) in REFUSED {
        assert!(printer.print(template).unwrap_err().contains("jsonpath"), "{template}");
    }
}

#[test]
fn random_templates_print_what_kubectl_prints() {
    let rounds = std::env::var("KMANIFEST_QUERY_ROUNDS").map_or(8, |rounds| rounds.parse().unwrap());
    let mut tally = Tally::default();
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let subject = Subject::new(&mut rng);
        let Some(printer) = Printer::of(&subject.object) else { return };
        let (printing, refused): (Vec<_>, Vec<_>) = (0..TEMPLATES_PER_ROUND)
            .map(|_| subject.template(&mut rng))
            .map(|template| (print(&template.text, &subject.object), template))
            .partition(|(ours, _)| ours.is_ok());
        let texts: Vec<_> = printing.iter().map(|(_, template)| template.text.as_str()).collect();
        for ((ours, template), theirs) in printing.iter().zip(printer.print_each(&texts)) {
            tally.add(seed, template, ours, &theirs);
        }
        for (ours, template) in refused.iter().take(REFUSALS_PER_ROUND) {
            tally.add(seed, template, ours, &printer.print(&template.text));
        }
    }
    let Tally { text, nothing, refusals, early_refusals, differences } = tally;
    println!(
        "alike: {text} print text, {nothing} nothing, {refusals} fail; {early_refusals} are refused early"
    );
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    assert!(text > nothing && refusals > early_refusals, "the templates do not fit the objects");
}

#[derive(Default)]
struct Tally {
    text: usize,
    nothing: usize,
    refusals: usize,
    /// kubectl sees an unknown word or operator in a filter only once it compares an item.
    early_refusals: usize,
    differences: Vec<String>,
}

impl Tally {
    fn add(
        &mut self,
        seed: u64,
        template: &Template,
        ours: &Result<String, Error>,
        theirs: &Result<String, String>,
    ) {
        let comparable = |text: &str| {
            let mut chars: Vec<_> = text.chars().collect();
            if template.has_random_order {
                chars.sort_unstable();
            }
            chars
        };
        match (ours, theirs) {
            (Ok(ours), Ok(theirs)) if ours.is_empty() && theirs.is_empty() => self.nothing += 1,
            (Ok(ours), Ok(theirs)) if comparable(ours) == comparable(theirs) => self.text += 1,
            (Err(_), Err(theirs)) if theirs.contains("jsonpath") => self.refusals += 1,
            (Err(ours), Ok(_))
                if template.text.contains("?(") && ours.to_string().contains("it has the unknown") =>
            {
                self.early_refusals += 1;
            }
            _ => self
                .differences
                .push(format!("seed {seed}: {} gives {ours:?}, not {theirs:?}", template.text)),
        }
    }
}

//! Compares how random CEL expressions are compiled, priced and run.
//!
//! Costs are compared at the edge: we find the largest input that we take, and ask the server about it and the next.

mod grammar;
mod shape;

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use kmanifest::diagnostic::Code;
use kmanifest::manifest::{LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest::validate::{ValidateOptions, validate};
use kmanifest_testkit::api::Api;
use serde_json::{Map, Value, json};

use grammar::Grammar;
use shape::Shape;

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const POLICIES: &str = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies";
const RULES: &str = "x-kubernetes-validations";

/// So many rules of the highest cost fit in one schema, each twice.
const CASES_PER_DEFINITION: usize = 4;
const OBJECTS_PER_CASE: usize = 3;
const MOST_ESTIMATED_COST: usize = 10_000_000;

/// With these lengths, the two lists cost all but 1,000 of what a rule may. The text costs 1 for 10 characters.
const BALLAST: &str = "sets.intersects(self.left, self.right) && self.text.startsWith('')";
const BALLAST_LENGTHS: [usize; 2] = [1000, 999];
const MOST_PADDING: usize = 1000;

/// The answers to one sort of question.
#[derive(Clone, Copy, Default)]
pub struct Answers {
    /// By the server.
    pub accepted: usize,
    /// By the server.
    pub refused: usize,
    /// We refuse what the server accepts.
    pub false_alarms: usize,
    /// We accept what the server refuses, and have no note.
    pub missed: usize,
    /// We say that we could not tell.
    pub not_checked: usize,
}

/// How [`compare_expressions`] went.
#[derive(Default)]
pub struct ExpressionTally {
    /// Whether a CRD with the rule is taken.
    pub definitions: Answers,
    /// The same, in a list whose `maxItems` is at the limit of the estimated cost.
    pub estimates: Answers,
    /// Whether a policy with the expression is taken.
    pub policies: Answers,
    /// Whether an object passes.
    pub objects: Answers,
    /// The same, at the limit of the run-time cost. A miss here is one by a few units, since we count low in doubt.
    pub actual_costs: Answers,
    differences: Vec<String>,
}

impl ExpressionTally {
    /// Whether there is no false alarm, and no miss other than of a run-time cost.
    pub fn agrees(&self) -> bool {
        let exact = [self.definitions, self.estimates, self.policies, self.objects];
        exact.iter().all(|it| it.false_alarms + it.missed == 0) && self.actual_costs.false_alarms == 0
    }
}

impl fmt::Display for ExpressionTally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.differences.iter().try_for_each(|difference| writeln!(out, "{difference}"))?;
        let rows = [
            ("rules in CRDs", self.definitions),
            ("estimated costs at the limit", self.estimates),
            ("expressions in policies", self.policies),
            ("objects", self.objects),
            ("run-time costs at the limit", self.actual_costs),
        ];
        rows.iter().try_for_each(
            |(name, Answers { accepted, refused, false_alarms, missed, not_checked })| {
                let ours = format!("{false_alarms} false alarms, {missed} missed, {not_checked} not checked");
                writeln!(out, "{name}: {accepted} accepted, {refused} refused; {ours}")
            },
        )
    }
}

/// Makes `count` rules, each over a schema of its own.
pub fn compare_expressions(api: &Api, seed: u64, count: usize) -> Result<ExpressionTally> {
    let version = api.get("/version")?;
    let release = format!("1.{}", version["minor"].as_str().context("the server has no version")?);
    let schemas = Schemas::for_version(&release)?;
    let mut run = Run { api, schemas, rng: Rng::with_seed(seed), tally: ExpressionTally::default() };
    let mut taken = Vec::new();
    for _ in 0..count {
        let shape = Shape::object(&mut run.rng, 2);
        let (schema, rule) = (shape.schema(&mut run.rng), Grammar::rule(&mut run.rng, &shape));
        let case = Case { shape, schema, rule };
        run.policy(&case)?;
        if run.definition(&case)? {
            taken.push(case);
        }
    }
    // All are installed first, since the server holds up each create for some seconds after its CRD is new.
    let group = |number: usize| format!("s{seed}n{number}.expressions.example.com");
    let batches: Vec<_> =
        taken.chunks(CASES_PER_DEFINITION).enumerate().map(|(n, cases)| (group(n), cases)).collect();
    batches.iter().try_for_each(|(group, cases)| run.install(group, cases))?;
    batches.iter().try_for_each(|(group, cases)| run.objects(group, cases))?;
    Ok(run.tally)
}

struct Case {
    shape: Shape,
    schema: Value,
    rule: String,
}

impl Case {
    fn with_rule(&self) -> Value {
        let mut schema = self.schema.clone();
        schema[RULES] = json!([{"rule": self.rule}]);
        schema
    }

    /// The rule costs what it does, whatever its result, and the ballast takes that to the limit.
    fn with_ballast(&self) -> Value {
        let mut schema = self.schema.clone();
        let list = json!({"type": "array", "maxItems": BALLAST_LENGTHS[0], "items": {"type": "integer"}});
        schema["properties"]["left"] = list.clone();
        schema["properties"]["right"] = list;
        schema["properties"]["text"] = json!({"type": "string"});
        schema[RULES] = json!([{"rule": format!("({} || true) && {BALLAST}", self.rule)}]);
        schema
    }
}

struct Run<'a> {
    api: &'a Api,
    schemas: Schemas,
    rng: Rng,
    tally: ExpressionTally,
}

type Question = fn(&mut ExpressionTally) -> &mut Answers;

impl Run<'_> {
    fn policy(&mut self, case: &Case) -> Result<()> {
        let everything =
            json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"]});
        let expression = case.rule.replace("self", "object");
        let policy = json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingAdmissionPolicy",
            "metadata": {"name": "expression"},
            "spec": {"matchConstraints": {"resourceRules": [everything]}, "validations": [{"expression": expression}]},
        });
        let schemas = self.schemas.clone();
        self.ask(|it| &mut it.policies, POLICIES, &policy, &schemas, &expression).map(drop)
    }

    /// Whether the server takes the rule, also with its ballast.
    fn definition(&mut self, case: &Case) -> Result<bool> {
        let of = |schema: Value| definition("expressions.example.com", json!({"spec": schema}));
        let (schemas, about) = (self.schemas.clone(), case.with_rule().to_string());
        if !self.ask(|it| &mut it.definitions, DEFINITIONS, &of(case.with_rule()), &schemas, &about)? {
            return Ok(false);
        }
        let listed = |most: usize| of(json!({"type": "array", "maxItems": most, "items": case.with_rule()}));
        let most = last_taken(MOST_ESTIMATED_COST, |most| ours(&listed(most), &schemas).is_ok());
        for most in [most, most + 1] {
            self.ask(
                |it| &mut it.estimates,
                DEFINITIONS,
                &listed(most),
                &schemas,
                &format!("{most} times {about}"),
            )?;
        }
        Ok(self.theirs(DEFINITIONS, &of(case.with_ballast()))?.is_ok())
    }

    fn objects(&mut self, group: &str, cases: &[Case]) -> Result<()> {
        let (mut schemas, collection) = (self.schemas.clone(), format!("/apis/{group}/v1/things"));
        schemas.add(&definition_of(group, cases))?;
        let pause = |_: &usize| std::thread::sleep(Duration::from_millis(20));
        ensure!(
            (0..1500).inspect(pause).any(|_| self.api.get(&collection).is_ok()),
            "{collection} is not served"
        );
        let thing = |field: String, value: &Value| json!({"apiVersion": format!("{group}/v1"), "kind": "Thing", "metadata": {"name": "a"}, field: value});
        for (number, case) in cases.iter().enumerate() {
            let mut value = Value::Null;
            for _ in 0..OBJECTS_PER_CASE {
                value = case.shape.value(&mut self.rng);
                let (object, about) =
                    (thing(format!("plain{number}"), &value), format!("{} on {value}", case.rule));
                self.ask(|it| &mut it.objects, &collection, &object, &schemas, &about)?;
            }
            let padded = |cost: usize| {
                let mut value = value.clone();
                (value["left"], value["right"]) = BALLAST_LENGTHS.map(|length| json!(vec![0; length])).into();
                value["text"] = "a".repeat((cost * 10).saturating_sub(5)).into();
                thing(format!("heavy{number}"), &value)
            };
            let most = last_taken(MOST_PADDING, |cost| ours(&padded(cost), &schemas).is_ok());
            for cost in [most, most + 1] {
                let about = format!("{} on {value}, padded by {cost}", case.rule);
                self.ask(|it| &mut it.actual_costs, &collection, &padded(cost), &schemas, &about)?;
            }
        }
        self.api.request("DELETE", &format!("{DEFINITIONS}/things.{group}"), "application/json", "").map(drop)
    }

    fn install(&self, group: &str, cases: &[Case]) -> Result<()> {
        let (status, answer) = self.api.post(DEFINITIONS, &definition_of(group, cases))?;
        ensure!(status == 201, "a CRD was refused: {}", answer["message"]);
        Ok(())
    }

    /// Whether the server takes the object.
    fn ask(
        &mut self,
        question: Question,
        collection: &str,
        object: &Value,
        schemas: &Schemas,
        about: &str,
    ) -> Result<bool> {
        let (theirs, answers) = (self.theirs(collection, object)?, question(&mut self.tally));
        *if theirs.is_ok() { &mut answers.accepted } else { &mut answers.refused } += 1;
        let (count, what, why) = match (ours(object, schemas), &theirs) {
            (Ok(Some(note)), _) => (&mut answers.not_checked, "not checked", note),
            (Ok(None), Err(why)) => (&mut answers.missed, "missed", why.clone()),
            (Err(why), Ok(())) => (&mut answers.false_alarms, "false alarm", why),
            _ => return Ok(theirs.is_ok()),
        };
        *count += 1;
        self.tally.differences.push(format!("{what}: {about}\n  {why}"));
        Ok(theirs.is_ok())
    }

    fn theirs(&self, collection: &str, object: &Value) -> Result<Result<(), String>> {
        match self.api.post(&format!("{collection}?dryRun=All&fieldValidation=Strict"), object)? {
            (201, _) => Ok(Ok(())),
            (422, answer) => {
                Ok(Err(answer["details"]["causes"][0]["message"].as_str().unwrap_or_default().to_owned()))
            }
            (status, answer) => bail!("{collection} answered {status}: {answer}"),
        }
    }
}

/// The first error, or else any note that something was not checked.
fn ours(object: &Value, schemas: &Schemas) -> Result<Option<String>, String> {
    let report = validate(
        &load(object.clone(), &LoadOptions::default(), schemas),
        schemas,
        &ValidateOptions::default(),
    );
    if let Some(error) = report.diagnostics().find(|finding| finding.is_error()) {
        return Err(error.message.clone());
    }
    Ok(report.diagnostics().find(|finding| finding.code == Code::NotChecked).map(|note| note.message.clone()))
}

/// Zero if there is none.
fn last_taken(most: usize, is_taken: impl Fn(usize) -> bool) -> usize {
    let (mut taken, mut refused) = (0, most + 1);
    while refused - taken > 1 {
        let middle = taken.midpoint(refused);
        *if is_taken(middle) { &mut taken } else { &mut refused } = middle;
    }
    taken
}

fn definition_of(group: &str, cases: &[Case]) -> Value {
    let both = |(number, case): (usize, &Case)| {
        [(format!("plain{number}"), case.with_rule()), (format!("heavy{number}"), case.with_ballast())]
    };
    definition(group, cases.iter().enumerate().flat_map(both).collect::<Map<_, _>>().into())
}

fn definition(group: &str, properties: Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": properties}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("things.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": "Thing", "plural": "things"},
            "scope": "Cluster",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

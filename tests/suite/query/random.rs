//! Seeded objects, and templates that mostly fit them.

use fastrand::Rng;
use serde_json::{Value, json};

const KEYS: [&str; 7] = ["a", "b", "name", "x-y", "k8s.io/é", "end", "0"];
const TEXTS: [&str; 9] = ["", "a", "web", "1", "a b", "a)b", "<é>", "x=y", "it's \"so\"\n"];
const NOISE: &[u8] = br#".,:*@$[]()?'"\ =!<-+1a_"#;

/// An object, and how templates may walk it.
pub(super) struct Subject {
    pub(super) object: Value,
    /// kubectl walks a map in random order, so only maps of one key give one answer to every template.
    has_wide_maps: bool,
}

pub(super) struct Template {
    pub(super) text: String,
    pub(super) has_random_order: bool,
}

impl Subject {
    pub(super) fn new(rng: &mut Rng) -> Self {
        let has_wide_maps = rng.bool();
        let spec = list(rng, 3, if has_wide_maps { 5 } else { 1 });
        let object =
            json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec});
        Self { object, has_wide_maps }
    }

    pub(super) fn template(&self, rng: &mut Rng) -> Template {
        let mut writer = Writer { rng, has_wide_maps: self.has_wide_maps, has_random_order: false };
        let text = writer.parts(".spec", &self.object["spec"], 2);
        Template { text, has_random_order: writer.has_random_order }
    }
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn scalar(rng: &mut Rng, kind: u8) -> Value {
    match kind {
        0..3 => pick(rng, &TEXTS).into(),
        3..6 => rng.i64(-1..4).into(),
        6 => rng.bool().into(),
        7 => rng.choice([0.5, -1.25, 1_234_567.5, 1e-5, 1e-7, 1e20, 1e21]).into(),
        _ => Value::Null,
    }
}

fn value(rng: &mut Rng, kind: u8, depth: usize, width: usize) -> Value {
    match kind {
        _ if depth == 0 => scalar(rng, kind % 9),
        0..9 => scalar(rng, kind),
        9..13 => list(rng, depth - 1, width),
        _ => {
            let kinds = KEYS.map(|_| rng.u8(..17));
            map(rng, &kinds, depth - 1, width)
        }
    }
}

fn map(rng: &mut Rng, kinds: &[u8], depth: usize, width: usize) -> Value {
    let entry = |_| {
        let position = rng.usize(..KEYS.len()).min(rng.usize(..KEYS.len()));
        (KEYS[position].to_owned(), value(rng, kinds[position], depth, width))
    };
    Value::Object((0..width).map(entry).collect())
}

/// Most lists have items of one shape, so that filters can compare them.
fn list(rng: &mut Rng, depth: usize, width: usize) -> Value {
    let (shape, kinds) = (rng.u8(..6), KEYS.map(|_| rng.u8(..17)));
    let length = if depth == 3 { 5 } else { rng.usize(..5) };
    let item = |_| {
        let kind = if shape == 0 { rng.u8(..17) } else { kinds[0] };
        if shape < 2 && depth < 3 { value(rng, kind, depth, width) } else { map(rng, &kinds, depth, width) }
    };
    (0..length).map(item).collect()
}

struct Writer<'a> {
    rng: &'a mut Rng,
    has_wide_maps: bool,
    has_random_order: bool,
}

impl Writer<'_> {
    fn parts(&mut self, root: &str, at: &Value, depth: usize) -> String {
        let part = |_| {
            let (path, reached) = self.path(at);
            match self.rng.u8(..10) {
                0 => format!(
                    "{}{{{root}{path}}}",
                    pick(self.rng, &["a: ", "}", "[", r#"{"\t"}"#, r"{'\'\x41'}", "{1.50}"])
                ),
                // kubectl runs the body of an empty range on nil, which only a field gets past.
                1 | 2 if depth > 0 => {
                    let key = pick(self.rng, &KEYS[..3]);
                    let body = self.parts(&format!(".{key}"), &reached[key], depth - 1);
                    format!("{{range {root}{path}}}{body}{}{{end}}", pick(self.rng, &["", ";", "{@}"]))
                }
                3 | 4 if !self.has_wide_maps => format!("{{{root}{}}}", self.damaged(path)),
                _ => format!("{{{}{root}{path}}}", pick(self.rng, &["", "", "$", "@", " "])),
            }
        };
        let count = 1 + usize::from(depth == 1);
        (0..count).map(part).collect()
    }

    fn damaged(&mut self, path: String) -> String {
        let mut chars: Vec<_> = path.chars().collect();
        let at = self.rng.usize(..=chars.len());
        let end = (at + self.rng.usize(..2)).min(chars.len());
        chars.splice(
            at..end,
            self.rng.choice(NOISE).filter(|_| self.rng.u8(..4) > 0).map(|byte| char::from(*byte)),
        );
        chars.into_iter().collect()
    }

    /// A path from `at`, and a value like those that it reaches.
    fn path<'v>(&mut self, mut at: &'v Value) -> (String, &'v Value) {
        let (mut path, mut is_shuffled) = (String::new(), false);
        for _ in 0..self.rng.usize(1..6) {
            let (key, member) = self.member(at);
            let is_stray = self.rng.u8(..25) == 0;
            if !at.is_array() && !at.is_object() && self.rng.u8(..8) > 0 {
                break;
            }
            path += &match self.rng.u8(..12) {
                choice @ (0 | 1) => {
                    is_shuffled |= self.has_wide_maps;
                    let named = format!("..{}", escaped(key));
                    if choice == 0 { ".*" } else { pick(self.rng, &["..", &named]) }.to_owned()
                }
                // An empty slice hides the lists after it, so there the order would decide the answer.
                _ if is_shuffled => format!(".{}", escaped(key)),
                2..7 if at.is_array() != is_stray => self.filter(member),
                _ if at.is_array() != is_stray => self.indexes(),
                2 => format!("['{}']", escaped(key)),
                3 => format!("['{}', '{}']", escaped(key), pick(self.rng, &KEYS)),
                _ => format!(".{}", escaped(key)),
            };
            at = member;
        }
        self.has_random_order |= is_shuffled;
        (path, at)
    }

    fn member<'v>(&mut self, at: &'v Value) -> (&'v str, &'v Value) {
        let any_key = pick(self.rng, &KEYS);
        let found = match at {
            Value::Array(items) => self.rng.choice(items).map(|item| (any_key, item)),
            Value::Object(map) => self.rng.choice(map).map(|(key, member)| (key.as_str(), member)),
            _ => None,
        };
        found.unwrap_or((any_key, &Value::Null))
    }

    fn indexes(&mut self) -> String {
        let mut bound = || pick(self.rng, &["", "", "", "0", "0", "1", "2", "-1", "-2", "4"]);
        let (first, second, third) = (bound(), bound(), bound());
        match self.rng.u8(..10) {
            0..4 => "[*]".to_owned(),
            4..7 => format!("[{first}]"),
            7 => format!("[{first}:{second}]"),
            8 => format!("[{first}:{second}:{third}]"),
            _ => format!("[{first}, {second}:]"),
        }
    }

    fn filter(&mut self, item: &Value) -> String {
        let (left, sample) = self.operand(item);
        let right = match (self.rng.u8(..10), sample) {
            (0 | 1, _) => return format!("[?({left})]"),
            (2, _) => self.operand(item).0,
            (3, _) => pick(self.rng, &["1", "+2", "1.0", "-.5", "true", "'a'", "null"]).to_owned(),
            (_, Value::Array(_) | Value::Object(_) | Value::Null) => return format!("[?({left}[0])]"),
            (4, Value::String(text)) => format!("'{text}'"),
            (_, scalar) => scalar.to_string(),
        };
        let (sign, space) =
            (pick(self.rng, &["==", "==", "!=", "<", "<=", ">", ">="]), pick(self.rng, &["", " "]));
        format!("[?({left}{space}{sign}{space}{right})]")
    }

    fn operand<'v>(&mut self, item: &'v Value) -> (String, &'v Value) {
        let (key, member) = self.member(item);
        match item {
            Value::Object(_) => {
                (format!("{}.{}", pick(self.rng, &["@", "@", "", "$"]), escaped(key)), member)
            }
            Value::Array(_) => (format!("@{}", self.indexes()), member),
            _ => ("@".to_owned(), item),
        }
    }
}

fn escaped(key: &str) -> String {
    key.replace('.', r"\.")
}

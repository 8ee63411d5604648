//! Random edits of documents in random styles.

use fastrand::Rng;
use kmanifest::edit::{Change, EditOptions, edit};
use kmanifest::path::Path;
use kmanifest::schema::Schemas;
use kmanifest::yaml;
use serde_json::Value;

use crate::support::random;

const SCALARS: [&str; 9] = ["x", "1", "0644", "no", "'a b'", "\"q\"", "''", "é", "null"];

struct Writer {
    rng: Rng,
    count: usize,
}

impl Writer {
    /// No two are alike, so a test can tell where one went.
    fn unique(&mut self, before: &str) -> String {
        self.count += 1;
        format!("{before}{}_", self.count)
    }

    fn comment(&mut self) -> String {
        if self.rng.u8(..3) == 0 { self.unique(" # c") } else { String::new() }
    }

    fn flow(&mut self, depth: usize, indent: &str) -> String {
        if depth == 0 || self.rng.bool() {
            return SCALARS[self.rng.usize(..SCALARS.len())].to_owned();
        }
        let (is_map, has_lines, inner) = (self.rng.bool(), self.rng.u8(..3) == 0, format!("{indent}  "));
        let (mut text, count) = (String::from(if is_map { "{" } else { "[" }), self.rng.usize(..4));
        for position in 1..=count {
            text += &if has_lines { format!("\n{inner} ") } else { " ".repeat(self.rng.usize(..2)) };
            text += &if is_map { self.unique("k") + ": " } else { String::new() };
            text += &self.flow(depth - 1, &inner);
            text += if position < count || self.rng.u8(..4) == 0 { "," } else { "" };
            text += &if has_lines { self.comment() } else { String::new() };
        }
        text + &if has_lines { format!("\n{inner}") } else { String::new() } + if is_map { "}" } else { "]" }
    }

    fn block(&mut self, is_map: bool, depth: usize, indent: &str) -> String {
        let mut text = String::new();
        for position in 0..self.rng.usize(1..4) {
            if position > 0 {
                text += &[
                    String::new(),
                    String::new(),
                    "\n".to_owned(),
                    self.unique(&format!("{indent}# c")) + "\n",
                ][self.rng.usize(..4)];
                text += indent;
            }
            text += &if is_map { self.unique("k") + ":" } else { "-".to_owned() };
            let inner = indent.to_owned() + &" ".repeat(self.rng.usize(2..5));
            text += &match self.rng.u8(..if depth == 0 { 5 } else { 9 }) {
                0 => self.comment() + "\n",
                1 => format!(
                    " {}{}\n{inner}one\n\n{inner}two\n",
                    ["|", "|-", ">", "|+"][self.rng.usize(..4)],
                    self.comment()
                ),
                2..5 => format!(" {}{}\n", self.flow(depth, &inner), self.comment()),
                5 if is_map => {
                    format!("{}\n{indent}{}", self.comment(), self.block(false, depth - 1, indent))
                }
                kind @ (5 | 6) if !is_map => {
                    inner[indent.len() + 1..].to_owned() + &self.block(kind == 5, depth - 1, &inner)
                }
                kind => {
                    let anchor = if self.rng.u8(..6) == 0 { self.unique(" &a") } else { String::new() };
                    format!("{anchor}{}\n{inner}{}", self.comment(), self.block(kind != 8, depth - 1, &inner))
                }
            };
        }
        text
    }
}

/// Each as a path, as a JSON pointer, and with its value.
fn places<'a>(value: &'a Value, path: &Path, pointer: &str) -> Vec<(Path, String, &'a Value)> {
    let children: Vec<_> = match value {
        Value::Object(map) => {
            map.iter().map(|(key, it)| (path.key(key), format!("{pointer}/{key}"), it)).collect()
        }
        Value::Array(items) => {
            (0..).zip(items).map(|(at, it)| (path.index(at), format!("{pointer}/{at}"), it)).collect()
        }
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|it| [places(it.2, &it.0, &it.1), vec![it]].concat()).collect()
}

fn comments(text: &str) -> Vec<&str> {
    text.match_indices("# c").filter_map(|(at, _)| text[at..].split_inclusive('_').next()).collect()
}

#[test]
fn any_edit_reads_back_and_keeps_the_rest() {
    let mut refused = 0;
    for seed in 0..2000 {
        let mut writer = Writer { rng: Rng::with_seed(seed), count: 0 };
        let (before, mut rng) = (writer.block(true, 3, ""), writer.rng);
        let mut wanted = yaml::read(&before).unwrap_or_else(|error| panic!("{error}\n{before}")).remove(0);
        let all = places(&wanted, &Path::root(), "");
        let (path, pointer, old) = all[rng.usize(..all.len())].clone();
        let (old, new) = (
            old.clone(),
            yaml::read(&yaml::write(&Value::from([random::value(&mut rng, 2)]))).unwrap()[0][0].take(),
        );
        let place = wanted.pointer_mut(&pointer).unwrap();
        // Whether nothing that has a comment goes.
        let (change, keeps_comments) = match (rng.u8(..4), place) {
            (0, Value::Object(map)) => {
                map.insert("new".into(), new.clone());
                (Change::Set(path.key("new").into(), new), !old.as_object().unwrap().is_empty())
            }
            (0, Value::Array(items)) if !items.is_empty() => {
                items.push(new.clone());
                (Change::Set(path.index(items.len() - 1).into(), new), true)
            }
            (1, Value::Array(items)) if items.len() > 1 => {
                rng.shuffle(items);
                (Change::Set(path.into(), items.clone().into()), true)
            }
            (2, _) => {
                let (parent, last) = pointer.rsplit_once('/').unwrap();
                match wanted.pointer_mut(parent).unwrap() {
                    Value::Array(items) => drop(items.remove(last.parse().unwrap())),
                    map => drop(map.as_object_mut().unwrap().shift_remove(last)),
                }
                (Change::Delete(path.into()), false)
            }
            (_, place) => {
                *place = new.clone();
                (Change::Set(path.into(), new), !old.is_object() && !old.is_array())
            }
        };
        let result = edit(before.as_bytes(), &[change], &EditOptions::default(), &Schemas::default());
        // Such a scalar takes in an empty line that comes to stand below it, so there an edit may be refused.
        if result.is_err() && before.contains("|+") {
            refused += 1;
            continue;
        }
        let after = result
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{before}\n{pointer} in {wanted}"))
            .content;
        let after = String::from_utf8(after).unwrap();
        let story = format!("seed {seed}: {pointer}\n{before}-----\n{after}");
        assert_eq!(yaml::read(&after).unwrap(), [wanted], "{story}");
        assert!(
            !keeps_comments || comments(&before).iter().all(|comment| after.contains(comment)),
            "{story}"
        );

        // The other entries at the top are as they were.
        let own = before.find(&format!("{}:", pointer.split('/').nth(1).unwrap())).unwrap();
        let next = before[own..].find("\nk").map_or(before.len(), |at| own + at + 1);
        assert!(after.starts_with(before[..own].trim_end()) && after.ends_with(&before[next..]), "{story}");
    }
    assert!(refused < 3, "{refused}");
}

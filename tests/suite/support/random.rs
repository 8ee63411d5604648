//! Seeded values that are hard on YAML.

use fastrand::Rng;
use serde_json::Value;

const PIECES: &[&str] = &[
    "a",
    "word",
    "y",
    "No",
    "ON",
    "null",
    "true",
    "~",
    "0",
    "1",
    "7",
    "9",
    "0x",
    "0o",
    "0b",
    "e",
    "E",
    "_",
    ".",
    "-",
    "+",
    ":",
    ": ",
    " ",
    "  ",
    "\t",
    "\n",
    "\n",
    "\n\n",
    "\r",
    "#",
    " #",
    "'",
    "\"",
    "\\",
    "[",
    "]",
    "{",
    "}",
    "{{",
    ",",
    "&",
    "*",
    "!",
    "|",
    ">",
    "%",
    "@",
    "`",
    "?",
    "=",
    "<<",
    "---",
    "...",
    "2031-04-05",
    "T06:07:08Z",
    ".inf",
    ".NaN",
    "é",
    "日",
    "😀",
    "\u{85}",
    "\u{A0}",
    "\u{2028}",
    "\u{FEFF}",
    "\u{FFFD}",
    "\0",
    "\u{1B}",
    "\u{7F}",
];

pub(crate) fn text_of(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| *rng.choice(pieces).unwrap()).collect()
}

pub(crate) fn text(rng: &mut Rng) -> String {
    match rng.u8(..200) {
        0 => "long ".repeat(300) + "key",
        _ => text_of(rng, PIECES, 5),
    }
}

pub(crate) fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(..if depth == 0 { 8 } else { 14 }) {
        0 => rng.choice([Value::Null, true.into(), false.into()]).unwrap(),
        1 => (rng.i64(..) >> rng.u32(..64)).into(),
        2 => ((rng.f64() - 0.5) * 10f64.powi(rng.choice([-30, -7, 0, 3, 25, 300]).unwrap())).into(),
        3..8 => text(rng).into(),
        8..10 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => Value::Object((0..rng.usize(..5)).map(|_| (text(rng), value(rng, depth - 1))).collect()),
    }
}

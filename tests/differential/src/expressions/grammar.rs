//! Random expressions over a schema. Most are well-typed.

use fastrand::Rng;

use super::shape::{SCALARS, Shape, TEXTS, pick};

/// The forms of each type, between ` ¦ `. A type in backticks stands for an expression, and `A` and `B` for any type
/// of scalar, the same throughout a form.
#[rustfmt::skip]
const FORMS: &[(&str, &str)] = &[
    ("bool", "(`A` == `A`) ¦ (`A` != `A`) ¦ (`A` < `A`) ¦ (`A` >= `A`) ¦ (`string` == `string`) ¦ (`int` <= `int`) ¦ \
        (`int` < `double`) ¦ (`uint` > `int`) ¦ (`bool` && `bool`) ¦ (`bool` || `bool` || `bool`) ¦ !`bool` ¦ \
        (`A` in `list A`) ¦ (`string` in `map A`) ¦ (`list A` == `list A`) ¦ (`map A` != `map A`) ¦ \
        `string`.contains(`string`) ¦ `string`.startsWith(`string`) ¦ `string`.endsWith(`string`) ¦ \
        `string`.matches(`pattern`) ¦ matches(`string`, `pattern`) ¦ `list A`.isSorted() ¦ `optional A`.hasValue() ¦ \
        sets.contains(`list A`, `list A`) ¦ sets.equivalent(`list A`, `list A`) ¦ sets.intersects(`list A`, `list A`) ¦ \
        isURL(`string`) ¦ isIP(`string`) ¦ isCIDR(`string`) ¦ isQuantity(`string`) ¦ isSemver(`string`) ¦ \
        ip.isCanonical(`string`) ¦ `ip`.isLoopback() ¦ (`ip` == `ip`) ¦ `cidr`.containsIP(`ip`) ¦ \
        `cidr`.containsIP(`string`) ¦ `cidr`.containsCIDR(`cidr`) ¦ `quantity`.isLessThan(`quantity`) ¦ \
        (`quantity` == `quantity`) ¦ `quantity`.isInteger() ¦ `semver`.isGreaterThan(`semver`) ¦ (`url` == `url`) ¦ \
        (type(`A`) == type(`B`)) ¦ (type(`dyn`) == string) ¦ (`optional A` == `optional A`) ¦ (`dyn` == null) ¦ \
        format.dns1123Label().validate(`string`).hasValue() ¦ format.named(`string`).hasValue() ¦ (`dyn` > `A`)"),
    ("int", "(`int` + `int`) ¦ (`int` - `int`) ¦ (`int` * `int`) ¦ (`int` / `int`) ¦ (`int` % `int`) ¦ (-`int`) ¦ \
        size(`string`) ¦ `list A`.size() ¦ size(`map A`) ¦ `bytes`.size() ¦ int(`A`) ¦ `list int`.sum() ¦ \
        `string`.indexOf(`string`) ¦ `string`.lastIndexOf(`string`, `int`) ¦ `list A`.indexOf(`A`) ¦ \
        `time`.getHours(`zone`) ¦ `time`.getDayOfYear(`zone`) ¦ `time`.getMonth() ¦ `duration`.getMinutes() ¦ \
        `quantity`.compareTo(`quantity`) ¦ sign(`quantity`) ¦ `ip`.family() ¦ `cidr`.prefixLength() ¦ `semver`.minor()"),
    ("uint", "uint(`int`) ¦ (`uint` + `uint`)"),
    ("double", "(`double` * `double`) ¦ (`double` / `double`) ¦ double(`int`) ¦ double(`string`) ¦ `list double`.sum() ¦ \
        `quantity`.asApproximateFloat()"),
    ("string", "(`string` + `string`) ¦ string(`A`) ¦ `string`.lowerAscii() ¦ `string`.trim() ¦ `string`.charAt(`int`) ¦ \
        `string`.substring(`int`) ¦ `string`.replace(`string`, `string`) ¦ `list string`.join(`string`) ¦ \
        `list string`.join() ¦ `string`.find(`pattern`) ¦ strings.quote(`string`) ¦ `url`.getHost() ¦ string(`ip`) ¦ \
        '%s and %d'.format([`A`, `int`]) ¦ '%s'.format([`list A`]) ¦ '%s'.format([`map A`]) ¦ '%.2f'.format([`double`]) ¦ \
        '%e'.format([`double`]) ¦ '%x'.format([`A`]) ¦ (`string` + `dyn`)"),
    ("bytes", "bytes(`string`) ¦ (`bytes` + `bytes`)"),
    ("time", "(`time` + `duration`) ¦ timestamp(`int`)"),
    ("duration", "(`time` - `time`) ¦ (`duration` + `duration`) ¦ duration(`string`)"),
    ("dyn", "dyn(`A`) ¦ dyn(`list A`) ¦ (`dyn` + `dyn`)"),
    ("list string", "`string`.split(`string`) ¦ `string`.split(',', 2) ¦ `string`.findAll(`pattern`)"),
    ("list A", "[`A`, `A`] ¦ (`list A` + `list A`) ¦ [?`optional A`] ¦ (`bool` ? `list A` : [])"),
    ("map A", "{`string`: `A`}"),
    ("optional A", "optional.of(`A`) ¦ optional.ofNonZeroValue(`A`) ¦ `list A`[?`int`] ¦ `map A`[?`string`] ¦ `map A`.?a ¦ \
        `optional A`.or(`optional A`) ¦ `list A`.first() ¦ `optional B`.optMap(o, `A`) ¦ \
        `optional A`.optFlatMap(o, optional.of(o))"),
    ("A", "(`bool` ? `A` : `A`) ¦ `list A`[`int`] ¦ `map A`[`string`] ¦ `map A`.a ¦ `list A`.max() ¦ \
        `optional A`.orValue(`A`) ¦ `optional A`.value()"),
    ("ip", "ip(`string`) ¦ `cidr`.ip()"),
    ("cidr", "cidr(`string`) ¦ `cidr`.masked()"),
    ("quantity", "quantity(`string`) ¦ `quantity`.add(`int`) ¦ `quantity`.sub(`quantity`)"),
    ("semver", "semver(`string`) ¦ semver(`string`, true)"),
    ("url", "url(`string`)"),
];

#[rustfmt::skip]
const LITERALS: &[(&str, &str)] = &[
    ("bool", "true ¦ false"),
    ("int", "0 ¦ 1 ¦ 2 ¦ 3 ¦ (-1)"),
    ("uint", "0u ¦ 2u"),
    ("double", "0.5 ¦ 1.0 ¦ 12345.678"),
    ("bytes", "b'a' ¦ b''"),
    ("time", "timestamp('2024-03-31T01:30:00Z') ¦ timestamp('1960-01-01T00:00:00Z')"),
    ("duration", "duration('90m') ¦ duration('-1s')"),
    ("dyn", "dyn(1) ¦ dyn('a')"),
    ("pattern", "'^a' ¦ '[a-c]+' ¦ '^[0-9]+(Mi|Gi)?$'"),
    ("zone", "'UTC' ¦ '-08:00' ¦ 'Europe/Berlin' ¦ 'America/St_Johns' ¦ 'Nowhere'"),
    ("ip", "ip('10.0.0.1') ¦ ip('::1')"),
    ("cidr", "cidr('10.0.0.0/8') ¦ cidr('::/0')"),
    ("quantity", "quantity('1Gi') ¦ quantity('250m')"),
    ("semver", "semver('1.2.3') ¦ semver('1.10.0-rc.1')"),
    ("url", "url('https://a.io/b')"),
];

/// What a server refuses, or what only some releases take.
const DOUBTFUL: &str = "nothing ¦ self.nothing ¦ null ¦ [] ¦ {} ¦ [1, 'a'] ¦ int('a') ¦ duration('1d') ¦ 'a'.matches('(') ¦ \
    cel.bind(v, 1, v) ¦ math.abs(1) ¦ 'a'.reverse() ¦ [2, 1].sort() ¦ lists.range(2) ¦ '%d'.format(['a']) ¦ \
    optional.none() ¦ quantity('1').sign() ¦ int ¦ self";

pub(super) struct Grammar<'r> {
    rng: &'r mut Rng,
    /// The fields and variables within reach.
    places: Vec<(String, Shape)>,
}

impl<'r> Grammar<'r> {
    pub(super) fn rule(rng: &'r mut Rng, subject: &Shape) -> String {
        let depth = rng.u32(1..=4);
        let mut grammar = Self { rng, places: Vec::new() };
        grammar.add_place("self".to_owned(), subject);
        grammar.expression("bool", depth)
    }

    fn add_place(&mut self, path: String, shape: &Shape) {
        if let Shape::Object(fields) = shape {
            fields.iter().for_each(|(name, field)| self.add_place(format!("{path}.{}", name.1), field));
        }
        self.places.push((path, shape.clone()));
    }

    /// The later ones, which are the variables of loops, are likelier.
    fn place(&mut self, fits: impl Fn(&str, &Shape) -> bool) -> Option<(String, Shape)> {
        let fitting: Vec<_> = self.places.iter().filter(|(path, shape)| fits(path, shape)).collect();
        let count = Some(fitting.len()).filter(|count| *count > 0)?;
        Some(fitting[self.rng.usize(..count).max(self.rng.usize(..count))].clone())
    }

    fn one_of(&mut self, forms: &'static str) -> &'static str {
        pick(self.rng, &forms.split(" ¦ ").collect::<Vec<_>>())
    }

    fn expression(&mut self, wanted: &str, depth: u32) -> String {
        let special = match self.rng.u32(..200) {
            0 => Some(self.one_of(DOUBTFUL).to_owned()),
            1 => {
                let other = pick(self.rng, &SCALARS);
                Some(self.leaf(other))
            }
            _ if depth == 0 => None,
            2..60 => self.repetition(wanted, depth),
            60..75 if wanted == "bool" => {
                self.place(|path, _| path.contains('.')).map(|(it, _)| format!("has({it})"))
            }
            60..100 if wanted != "bool" => Some(self.leaf(wanted)),
            _ => None,
        };
        special.or_else(|| self.form(wanted, depth.checked_sub(1)?)).unwrap_or_else(|| self.leaf(wanted))
    }

    fn form(&mut self, wanted: &str, depth: u32) -> Option<String> {
        let scalar = wanted.rsplit(' ').next().filter(|last| SCALARS.contains(last));
        let mut fitting = Vec::new();
        for (result, forms) in FORMS {
            let any = scalar.filter(|scalar| result.contains('A') && result.replace('A', scalar) == wanted);
            if *result == wanted || any.is_some() {
                fitting.extend(forms.split(" ¦ ").map(|form| (form, any)));
            }
        }
        let (form, any) = self.rng.choice(fitting)?;
        let (a, b) = (any.unwrap_or_else(|| pick(self.rng, &SCALARS)), pick(self.rng, &SCALARS));
        let fill = |(position, part): (usize, &str)| match position % 2 {
            0 => part.to_owned(),
            _ => self.expression(&part.replace('A', a).replace('B', b), depth),
        };
        Some(form.split('`').enumerate().map(fill).collect())
    }

    fn leaf(&mut self, wanted: &str) -> String {
        let (outer, inner) = wanted.split_once(' ').unwrap_or(("", wanted));
        let place = match outer {
            "optional" => self
                .place(|_, shape| shape.name() == inner)
                .and_then(|(path, _)| path.rsplit_once('.').map(|(of, field)| format!("{of}.?{field}"))),
            _ => self.place(|_, shape| shape.name() == wanted).map(|(path, _)| path),
        };
        if let Some(place) = place.filter(|_| self.rng.u32(..4) > 0) {
            return place;
        }
        match (outer, LITERALS.iter().find(|(name, _)| *name == wanted)) {
            ("list", _) => format!("[{}, {}]", self.leaf(inner), self.leaf(inner)),
            ("map", _) => format!("{{'a': {}}}", self.leaf(inner)),
            ("optional", _) => format!("optional.of({})", self.leaf(inner)),
            (_, Some((_, literals))) => self.one_of(literals).to_owned(),
            _ => format!("'{}'", pick(self.rng, &TEXTS)),
        }
    }

    /// A macro over a list or a map. `#` stands for its variables.
    fn repetition(&mut self, wanted: &str, depth: u32) -> Option<String> {
        let (outer, inner) = wanted.split_once(' ').unwrap_or((wanted, ""));
        let forms = match outer {
            "bool" => {
                "all(#, `bool`) ¦ exists(#, `bool`) ¦ exists_one(#, `bool`) ¦ all(##, `bool`) ¦ existsOne(##, `bool`)"
            }
            "list" => {
                "map(#, `A`) ¦ map(#, `bool`, `A`) ¦ transformList(##, `A`) ¦ filter(#, `bool`).map(f, `A`)"
            }
            "map" => "transformMapEntry(##, `bool`, {`string`: `A`})",
            "int" => "filter(#, `bool`).size() ¦ transformMap(##, `string`).size()",
            _ => return None,
        };
        let declared = self.place(|_, shape| matches!(shape, Shape::List(_) | Shape::Map(_)));
        let (range, shape) = declared.filter(|_| self.rng.u32(..4) > 0).unwrap_or_else(|| {
            let item = pick(self.rng, &SCALARS);
            (self.expression(&format!("list {item}"), depth - 1), Shape::List(Box::new(Shape::Scalar(item))))
        });
        let (form, known) = (self.one_of(forms), self.places.len());
        let (key, value) = (format!("k{depth}"), format!("v{depth}"));
        match (&shape, form.contains("##")) {
            (Shape::Map(_), false) => self.add_place(value.clone(), &Shape::Scalar("string")),
            (Shape::List(element) | Shape::Map(element), has_key) => {
                if has_key {
                    let is_list = matches!(shape, Shape::List(_));
                    self.add_place(key.clone(), &Shape::Scalar(if is_list { "int" } else { "string" }));
                }
                self.add_place(value.clone(), element);
            }
            _ => {}
        }
        let mut text = format!("{range}.");
        for (position, part) in form.split('`').enumerate() {
            if part.contains(").map(f") {
                self.places.truncate(known);
            }
            text += &match position % 2 {
                0 => part.replace("##", &format!("{key}, {value}")).replace('#', &value),
                _ => self.expression(&part.replace('A', inner), depth - 1),
            };
        }
        self.places.truncate(known);
        Some(text)
    }
}

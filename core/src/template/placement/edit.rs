//! How each value is written where it stands, and what must be read back there.

use std::ops::Range;

use super::blocks::{last_line, margin};
use super::outline::{PLACEHOLDER, Slot};
use super::plain::{can_be_plain, stays_text};
use super::{Misfit, Place};
use crate::template::data::json_string;
use crate::template::output::{Kind, Printed};
use crate::yaml::{Form, Part, is_printable};

/// Replaces a scalar that has placeholders, or one placeholder outside of scalars.
pub(super) struct Edit {
    pub(super) span: Range<usize>,
    pub(super) written: String,
    pub(super) blame: Misfit,
    check: Check,
}

enum Check {
    /// JSON in place of a plain scalar is sound, and would add nodes.
    None,
    /// It is in no scalar, so it must change nothing.
    Invisible,
    Scalar(Expectation),
}

pub(super) struct Expectation {
    /// The position of the scalar among the parts.
    pub(super) part: usize,
    form: Form,
    text: String,
    /// How many of the line breaks at the end a block scalar may chomp.
    spare_breaks: usize,
    /// An empty string leaves the template's own blanks at an end of the scalar, where YAML drops them.
    may_lose_blanks: bool,
    must_stay_text: bool,
}

impl Edit {
    pub(super) fn needs_check(&self) -> bool {
        !matches!(self.check, Check::None)
    }

    pub(super) fn expectation(&self) -> Option<&Expectation> {
        if let Check::Scalar(expectation) = &self.check { Some(expectation) } else { None }
    }
}

impl Expectation {
    pub(super) fn is_met_by(&self, found: &Part) -> bool {
        let is_chomped =
            |lost: &str| lost.len() <= self.spare_breaks && lost.bytes().all(|byte| byte == b'\n');
        found.form == self.form
            && (self.text.strip_prefix(&found.text).is_some_and(is_chomped)
                || (self.may_lose_blanks && self.text.trim_ascii() == found.text.trim_ascii()))
            && (!self.must_stay_text || stays_text(&found.text))
    }
}

/// The spans must be in order, and must not overlap.
pub(super) fn apply<'a>(text: &str, edits: impl IntoIterator<Item = (&'a Range<usize>, &'a str)>) -> String {
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, written) in edits {
        edited.extend([text.get(copied..span.start).unwrap_or_default(), written]);
        copied = span.end;
    }
    edited + text.get(copied..).unwrap_or_default()
}

pub(super) fn plan(
    document: &str,
    parts: &[Part],
    slots: &[Slot],
    is_json: bool,
) -> Result<Vec<Edit>, Misfit> {
    let mut scalars = parts.iter().enumerate().filter(|(_, part)| part.form.is_scalar()).peekable();
    let (mut edits, mut rest) = (Vec::new(), slots);
    while let [first, ..] = rest {
        while scalars.next_if(|(_, part)| part.span.end <= first.span.start).is_some() {}
        let Some(&(index, part)) = scalars.peek().filter(|(_, part)| part.span.start <= first.span.start)
        else {
            edits.push(outside_scalars(first)?);
            rest = &rest[1..];
            continue;
        };
        let (slots, later) = rest.split_at(rest.partition_point(|slot| slot.span.start < part.span.end));
        // The span of a block scalar may take in the line break that reading adds to the last line.
        let span = part.span.start..part.span.end.min(document.len());
        let source = document.get(span.clone()).unwrap_or_default();
        let scalar = Scalar { index, part, document, span, source, slots };
        edits.push(if part.form == Form::Plain && source == PLACEHOLDER {
            scalar.whole(first.value, is_json)?
        } else {
            scalar.with_other_text()?
        });
        rest = later;
    }
    Ok(edits)
}

fn outside_scalars(Slot { span, value }: &Slot) -> Result<Edit, Misfit> {
    let blame = Misfit { site: value.site, place: Place::OutsideScalars };
    let edit = Edit { span: span.clone(), written: value.text.clone(), blame, check: Check::Invisible };
    if fits_on_a_line(&value.text) { Ok(edit) } else { Err(blame) }
}

struct Scalar<'a> {
    index: usize,
    part: &'a Part,
    span: Range<usize>,
    document: &'a str,
    source: &'a str,
    slots: &'a [Slot<'a>],
}

impl Scalar<'_> {
    fn whole(&self, value: &Printed, is_json: bool) -> Result<Edit, Misfit> {
        let blame = Misfit { site: value.site, place: Place::UnquotedText };
        let text = value.text.clone();
        Ok(match &value.kind {
            Kind::Null if self.part.is_key => return Err(Misfit { place: Place::TextAroundNull, ..blame }),
            Kind::Number { json } if is_json => self.edit(json.clone(), blame, Check::None),
            Kind::Null | Kind::Collection | Kind::Number { .. } => self.edit(text, blame, Check::None),
            _ if !is_json && can_be_plain(&text, self.part.is_in_brackets) => {
                self.edit(text.clone(), blame, Check::Scalar(self.expect(Form::Plain, text)))
            }
            _ => self.in_double_quotes(text, blame),
        })
    }

    fn with_other_text(&self) -> Result<Edit, Misfit> {
        if let Some(null) = self.values().find(|value| matches!(value.kind, Kind::Null)) {
            return Err(Misfit { site: null.site, place: Place::TextAroundNull });
        }
        if [self.source, &self.part.text]
            .iter()
            .any(|text| text.matches(PLACEHOLDER).count() != self.slots.len())
        {
            return Err(self.blame());
        }
        let form = self.part.form;
        let read = self.filled(&self.part.text, |value| value.text.clone());
        let (blame, is_spread) = (self.blame(), self.source.contains('\n'));
        let written = match form {
            // Single quotes have no escapes, and both kinds drop blanks at the ends of their lines.
            Form::SingleQuoted | Form::DoubleQuoted
                if self.values().any(|value| {
                    (form == Form::SingleQuoted && !fits_on_a_line(&value.text))
                        || (is_spread && (value.text.is_empty() || has_blank_end(&value.text)))
                }) =>
            {
                return Ok(self.in_double_quotes(read, blame));
            }
            Form::SingleQuoted => self.filled(self.source, |value| value.text.replace('\'', "''")),
            Form::DoubleQuoted => self.filled(self.source, |value| {
                let quoted = json_string(&value.text);
                quoted[1..quoted.len() - 1].to_owned()
            }),
            _ if self.values().any(|value| !value.text.split('\n').all(fits_on_a_line)) => return Err(blame),
            Form::Verbatim => {
                self.filled(self.source, |value| value.indented.as_ref().unwrap_or(&value.text).clone())
            }
            _ => self.filled(self.source, |value| value.text.clone()),
        };
        // One JSON document after another.
        let has_only_values = self.part.text.split(PLACEHOLDER).all(|rest| rest.trim_ascii().is_empty());
        if form == Form::Plain
            && has_only_values
            && self.values().all(|value| matches!(value.kind, Kind::Collection))
        {
            return Ok(self.edit(written, blame, Check::None));
        }
        let (read, spare_breaks) = if form == Form::Verbatim { self.read_as_block()? } else { (read, 0) };
        let strings = || self.values().filter(|value| value.is_text());
        let expectation = Expectation {
            may_lose_blanks: strings().any(|value| value.text.is_empty())
                && !strings().any(|value| has_blank_end(&value.text)),
            must_stay_text: form == Form::Plain
                && strings().any(|value| !value.text.is_empty() || read.is_empty()),
            spare_breaks,
            ..self.expect(form, read)
        };
        Ok(self.edit(written, blame, Check::Scalar(expectation)))
    }

    /// What a block scalar must hold, and how many line breaks at its end may go.
    fn read_as_block(&self) -> Result<(String, usize), Misfit> {
        let mut between = self.part.text.split(PLACEHOLDER);
        let mut read = between.next().unwrap_or_default().to_owned();
        let first = self.slots.first().and_then(|slot| self.document.get(..slot.span.start));
        let block_margin =
            margin(last_line(first.unwrap_or_default())).saturating_sub(margin(last_line(&read)));
        // A tagged scalar starts on the line of its tag.
        let lead = last_line(self.document.get(..self.span.start).unwrap_or_default());
        let is_block = block_margin > 0 && margin(lead) == lead.len();
        let mut spare_breaks = 0;
        for (value, after) in self.values().zip(between) {
            // The margin falls short if `indent` was applied to a macro that holds the whole block.
            let further = value.margin.checked_sub(block_margin).filter(|_| is_block);
            if let Some((lines, further)) = value.indented.as_ref().zip(further) {
                let head = last_line(&read);
                let has_more_lines = value.text.trim_end_matches('\n').contains('\n');
                if has_more_lines && margin(head) == head.len() && head.len() != further {
                    return Err(Misfit { site: value.site, place: Place::BlockScalar });
                }
                read += &lines.replace(&format!("\n{}", " ".repeat(block_margin)), "\n");
                spare_breaks = usize::MAX;
            } else {
                read += &value.text;
                // The block's last line break is then the value's own.
                spare_breaks = usize::from(value.text.ends_with('\n') && after == "\n");
            }
            read += after;
        }
        Ok((read, spare_breaks))
    }

    /// Picks the value that is most likely to be at fault.
    fn blame(&self) -> Misfit {
        let danger = |value: &&Printed| {
            let text = value.text.as_str();
            (
                fits_on_a_line(text),
                !has_blank_end(text),
                !value.is_text(),
                can_be_plain(&format!("a{text}"), true) && !text.is_empty(),
            )
        };
        let place = match self.part.form {
            Form::Plain => Place::UnquotedText,
            Form::Verbatim => Place::BlockScalar,
            _ => Place::Quotes,
        };
        Misfit { site: self.values().min_by_key(danger).map_or(0, |value| value.site), place }
    }

    fn in_double_quotes(&self, text: String, blame: Misfit) -> Edit {
        self.edit(json_string(&text), blame, Check::Scalar(self.expect(Form::DoubleQuoted, text)))
    }

    fn values(&self) -> impl Iterator<Item = &Printed> {
        self.slots.iter().map(|slot| slot.value)
    }

    /// Replaces the placeholders in `text`.
    fn filled(&self, text: &str, write: impl Fn(&Printed) -> String) -> String {
        let mut values = self.values().map(write);
        let between = text.split(PLACEHOLDER);
        between.flat_map(|own| [own.to_owned(), values.next().unwrap_or_default()]).collect()
    }

    fn expect(&self, form: Form, text: String) -> Expectation {
        Expectation {
            part: self.index,
            form,
            text,
            spare_breaks: 0,
            may_lose_blanks: false,
            must_stay_text: false,
        }
    }

    fn edit(&self, written: String, blame: Misfit, check: Check) -> Edit {
        Edit { span: self.span.clone(), written, blame, check }
    }
}

fn fits_on_a_line(text: &str) -> bool {
    text.chars().all(|c| is_printable(c) || c == '\t')
}

fn has_blank_end(text: &str) -> bool {
    text.trim_ascii() != text
}

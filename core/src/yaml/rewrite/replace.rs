//! Puts one value in the place of another, and leaves the comment on its line where it is.

use serde_json::Value;

use super::changes::{Changes, Owner};
use super::lines::Lines;
use super::octals;
use super::style::{Layout, Style};
use super::tree::{Form, Item, Node};

impl Changes<'_> {
    pub(super) fn replace(&mut self, node: &Node, new: &Value, owner: &Owner) {
        let (text, span) = (self.text, node.span.clone());
        if let Some(tag) =
            node.tag.clone().filter(|tag| !(new.is_string() && text.part(tag.clone()).ends_with("!!str")))
        {
            self.splice(tag, "");
        }
        let mut style = owner.style.clone();
        match node.form {
            Form::Quoted(quote) => (style.quote, style.needed_quote) = (Some(quote), quote),
            Form::Plain if !style.is_json => style.quote = None,
            _ => {}
        }
        // The further lines of a map after a dash line up with its first.
        let gap = text.part(node.lead_end..span.start);
        if owner.item.is_some_and(|item| item.key.is_none())
            && !gap.is_empty()
            && gap.trim_matches(' ').is_empty()
        {
            gap.clone_into(&mut style.after_dash);
        }
        let item = owner.item.filter(|_| style.layout != Layout::Flow);
        let indent = item.map(|item| text.indentation(item.start)).unwrap_or_default();
        let as_typed = owner.item.and_then(Item::name).and_then(|key| style.octals.spelling(key, new));
        let octal = match node.form {
            Form::Empty => as_typed.map(|octal| format!(" {octal}")),
            Form::Plain | Form::Quoted(_) => {
                as_typed.map(str::to_owned).or_else(|| octals::in_place_of(text.part(span.clone()), new))
            }
            _ => None,
        };
        if let Some(octal) = octal {
            return self.splice(span, &octal);
        }
        let keeps_brackets = node.collection().is_some_and(|it| it.is_flow && !it.items.is_empty());
        let Some(item) = item.filter(|_| style.layout == Layout::Block && !keeps_brackets) else {
            // JSON may have no space after its colon, which a plain scalar needs.
            let is_tight =
                span.is_empty() || text.byte(span.start.wrapping_sub(1)) == Some(b':') && !style.is_json;
            return self
                .splice(span, &format!("{}{}", if is_tight { " " } else { "" }, style.inline(new, &indent)));
        };
        let written = self.as_block_scalar(node, new, &style).unwrap_or_else(|| match &item.key {
            Some(_) => {
                self.map_of_moved(new, &indent, &style).unwrap_or_else(|| style.after_key(new, &indent))
            }
            // On the same line, the anchor would become that of the first key.
            None if node.has_anchor => {
                Style { list_step: style.step.clone(), ..style }.after_key(new, &indent)
            }
            None => style.after_dash(new, &indent),
        });
        self.put(node, &written);
    }

    /// `written` is all that follows the colon or the dash.
    fn put(&mut self, node: &Node, written: &str) {
        let (text, Node { lead_end, span, .. }) = (self.text, node);
        let (head, rest) = written.split_at(written.line_end(0));
        let is_block_collection = node.collection().is_some_and(|it| !it.is_flow);
        let is_on_next_line = span.start > text.line_end(*lead_end);
        let head_span = match node.form {
            Form::Block { header_end } => span.start..header_end,
            _ if is_on_next_line && (is_block_collection || !rest.is_empty()) => *lead_end..*lead_end,
            _ if is_block_collection => span.start..text.line_end(span.end),
            _ => span.clone(),
        };
        let rest_span = text.line_end(head_span.end)..text.line_end(span.end);
        match head_span.is_empty() || head.is_empty() {
            true => self.splice(*lead_end..head_span.end, head),
            false => self.splice(head_span, head.trim_start()),
        }
        self.splice(rest_span, rest);
    }

    /// A block scalar stays one, with its indentation.
    fn as_block_scalar(&self, node: &Node, new: &Value, style: &Style) -> Option<String> {
        let Form::Block { header_end } = node.form else { return None };
        let first = self.text.run_end(self.text.line_end(header_end), char::is_whitespace);
        let is_usual =
            first < node.span.end && !self.text.part(node.span.start..header_end).contains(char::is_numeric);
        let new = new.as_str().filter(|_| is_usual)?;
        let written = style.block_scalar(new, &self.text.indentation(first))?;
        let mark = if new.trim_end().contains('\n') {
            "|"
        } else {
            self.text.part(node.span.start..node.span.start + 1)
        };
        Some(format!(" {mark}{}", written.part(1..written.len())))
    }
}

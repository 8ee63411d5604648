//! How the neighbours of a new value are written.

use super::lines::Lines;
use super::octals::Octals;
use super::tree::{Collection, Form, Node};
use crate::yaml::write::needs_quotes;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Block,
    /// Between brackets, on one line.
    Flow,
    /// Between brackets, with a line for each item, as JSON mostly is.
    FlowLines,
}

#[derive(Clone)]
pub(super) struct Style {
    pub(super) layout: Layout,
    /// The quotes that strings have although they need none.
    pub(super) quote: Option<char>,
    pub(super) key_quote: Option<char>,
    /// For a string that needs some.
    pub(super) needed_quote: char,
    /// Whether maps, and lists of scalars, are between brackets although their surroundings are not.
    pub(super) has_flow_maps: bool,
    pub(super) has_flow_lists: bool,
    pub(super) has_block_scalars: bool,
    pub(super) is_json: bool,
    /// One level of indentation.
    pub(super) step: String,
    /// How much further a list is indented than its key.
    pub(super) list_step: String,
    pub(super) after_dash: String,
    pub(super) inside_braces: String,
    /// After a colon or a comma between brackets.
    pub(super) space: &'static str,
    /// JSON has none.
    pub(super) octals: Octals,
}

impl Style {
    /// The first example of each habit decides.
    pub(super) fn of_document(text: &str, root: &Node, octals: &Octals) -> Self {
        let mut examples = Examples::default();
        examples.look(text, root);
        let first = root.collection().filter(|it| it.is_flow).and_then(|it| it.items.first());
        let is_json = first.is_some_and(|it| match &it.key {
            Some(key) => matches!(key.node.form, Form::Quoted('"')),
            None => text.part(it.span()).trim_start_matches(['{', ' ', '\t', '\n']).starts_with('"'),
        });
        let is_tight = is_json && !text.part(root.span.clone()).contains("\": ");
        Self {
            layout: Layout::Block,
            quote: is_json.then_some('"'),
            key_quote: is_json.then_some('"'),
            needed_quote: examples.quote.unwrap_or('"'),
            has_flow_maps: false,
            has_flow_lists: false,
            has_block_scalars: true,
            is_json,
            step: examples.step.unwrap_or_else(|| "  ".to_owned()),
            list_step: examples.list_step.unwrap_or_default(),
            after_dash: examples.after_dash.unwrap_or_else(|| " ".to_owned()),
            inside_braces: examples.inside_braces.unwrap_or_default(),
            space: if is_tight { "" } else { " " },
            octals: if is_json { Octals::default() } else { octals.clone() },
        }
    }

    /// That of the items of `node`, which is written in this style.
    pub(super) fn within(&self, text: &str, node: &Node, collection: &Collection) -> Self {
        let items = &collection.items;
        let layout = match collection.is_flow {
            false => Layout::Block,
            true if has_a_line_for_each(text, node, collection) => Layout::FlowLines,
            true => Layout::Flow,
        };
        let are_flow = |is_map: bool| {
            let siblings = items.iter().filter_map(|item| item.value.collection());
            let mut alike = siblings.filter(|it| it.is_map == is_map && !it.items.is_empty()).peekable();
            alike.peek().is_some() && alike.all(|it| it.is_flow)
        };
        // The items of a list of maps are like the last one.
        let model = items.last().and_then(|last| last.value.collection()).filter(|_| !collection.is_map);
        let model = &model.unwrap_or(collection).items;
        let (values, keys) =
            (model.iter().map(|it| &it.value), model.iter().filter_map(|it| it.key.as_ref()));
        let any_quote = values.clone().find_map(quote_of);
        Self {
            layout,
            quote: habitual_quote(text, values).unwrap_or(self.quote.filter(|_| collection.is_flow)),
            key_quote: habitual_quote(text, keys.map(|key| &key.node)).unwrap_or(self.key_quote),
            needed_quote: any_quote.unwrap_or(self.needed_quote),
            has_flow_maps: are_flow(true),
            has_flow_lists: are_flow(false),
            ..self.clone()
        }
    }
}

fn quote_of(node: &Node) -> Option<char> {
    if let Form::Quoted(quote) = node.form { Some(quote) } else { None }
}

/// The quote that all strings have that need none. `None` if there is no such string.
fn habitual_quote<'a>(text: &str, nodes: impl Iterator<Item = &'a Node>) -> Option<Option<char>> {
    let strings = nodes.filter(|node| matches!(node.form, Form::Plain | Form::Quoted(_)));
    let free = strings.filter(|node| !needs_quotes(text.part(node.span.clone()).trim_matches(['"', '\''])));
    free.map(quote_of).reduce(|one, other| one.filter(|_| one == other))
}

fn has_a_line_for_each(text: &str, node: &Node, collection: &Collection) -> bool {
    text.starts_line(node.span.end.saturating_sub(1))
        && collection.items.iter().all(|item| text.starts_line(item.start))
}

#[derive(Default)]
struct Examples {
    quote: Option<char>,
    step: Option<String>,
    list_step: Option<String>,
    after_dash: Option<String>,
    inside_braces: Option<String>,
}

impl Examples {
    fn look(&mut self, text: &str, node: &Node) {
        self.quote = self.quote.or(quote_of(node));
        let Some(collection) = node.collection() else { return };
        let Some(first) = collection.items.first() else { return };
        let spaces = |from: usize, to: usize| {
            Some(text.part(from..to)).filter(|gap| gap.bytes().all(|it| it == b' ')).map(str::to_owned)
        };
        match (collection.is_flow, collection.is_map) {
            (true, true) => fill(&mut self.inside_braces, || spaces(node.span.start + 1, first.start)),
            (false, false) => fill(&mut self.after_dash, || {
                spaces(first.start + 1, first.value.span.start).filter(|gap| !gap.is_empty())
            }),
            _ => {}
        }
        for item in &collection.items {
            let inner = item.value.collection().filter(|_| collection.is_map);
            if let Some((inner, child)) = inner.and_then(|inner| Some((inner, inner.items.first()?))) {
                let deeper = || {
                    let own = text.starts_line(child.start).then(|| text.indentation(child.start))?;
                    own.strip_prefix(&text.indentation(item.start)).map(str::to_owned)
                };
                match inner.is_map || inner.is_flow {
                    true => fill(&mut self.step, || deeper().filter(|step| !step.is_empty())),
                    false => fill(&mut self.list_step, deeper),
                }
            }
            self.look(text, &item.value);
        }
    }
}

fn fill(habit: &mut Option<String>, example: impl FnOnce() -> Option<String>) {
    if habit.is_none() {
        *habit = example();
    }
}

//! Gathers what is known of a place.

use serde_json::Value;

use super::place::Place;
use super::{ExplainedField, Explanation, defaults};
use crate::object::Read;
use crate::path::Segment;
use crate::schema::{Keyword, ListType, Node, Schemas, Shape, Unit};

pub(super) fn explanation(place: &Place) -> Explanation {
    let (default, default_varies) = defaults::of(place);
    let since = place.root.is_builtin.then(|| versions_with(place, None).next()).flatten();
    let inner = place.innermost();
    let field = |(name, node): (&str, &Node)| ExplainedField {
        name: name.to_owned(),
        type_name: type_name(node),
        required: inner.requires(name),
        description: inner.description_of(name),
    };
    let mut fields = Vec::from_iter(inner.node.fields().map(field));
    fields.sort_by(|a, b| a.name.cmp(&b.name));
    Explanation {
        api_version: place.api_version.clone(),
        kind: place.kind.clone(),
        path: place.field_path(),
        type_name: type_name(place.node),
        required: place.is_required(),
        default,
        default_varies,
        allowed: allowed(inner.node).to_vec(),
        constraints: constraints(place.node),
        since: since.map(str::to_owned),
        since_or_earlier: since.is_some() && since == Schemas::bundled_versions().next(),
        description: place.description().or_else(|| inner.description()),
        fields,
    }
}

/// The bundled Kubernetes versions that have a place, or this field of it, oldest first.
pub(super) fn versions_with(place: &Place, field: Option<&str>) -> impl Iterator<Item = &'static str> {
    let has = move |schemas: Schemas| {
        let root = schemas.root(&place.api_version, &place.kind)?;
        let node = place.path.segments().iter().try_fold(root, |node, step| match step {
            Segment::Key(name) => node.field(name),
            _ => node.item(),
        })?;
        field.map_or(Some(node), |name| node.field(name)).map(drop)
    };
    Schemas::bundled_versions()
        .filter(move |version| Schemas::for_version(version).ok().and_then(has).is_some())
}

pub(super) fn type_name(node: &Node) -> String {
    let name = match node.shape {
        Shape::List => return format!("[]{}", type_name(node.item_or_any())),
        Shape::Map => return format!("map[string]{}", type_name(node.field("").unwrap_or(Node::any()))),
        Shape::Struct => node.type_name().unwrap_or("object"),
        Shape::String => "string",
        Shape::Bytes => "base64",
        Shape::Time => "Time",
        Shape::Int32 => "int32",
        Shape::Int64 if node.is_builtin => "int64",
        Shape::Int64 => "integer",
        Shape::Number => "number",
        Shape::Boolean => "boolean",
        Shape::Quantity => "Quantity",
        Shape::IntOrString => "IntOrString",
        Shape::Any => "any",
    };
    name.to_owned()
}

pub(super) fn allowed(node: &Node) -> &[Value] {
    let mut keywords = node.checks.keywords.iter();
    keywords
        .find_map(|it| if let Keyword::Allowed(all) = it { Some(&all[..]) } else { None })
        .unwrap_or_default()
}

fn constraints(node: &Node) -> Vec<String> {
    let side = |is_upper: &bool| if *is_upper { "at most" } else { "at least" };
    let words = |keyword: &Keyword| {
        Some(match keyword {
            Keyword::Bound { limit, is_upper, is_exclusive: false } => format!("{} {limit}", side(is_upper)),
            Keyword::Bound { limit, is_upper: true, .. } => format!("less than {limit}"),
            Keyword::Bound { limit, .. } => format!("more than {limit}"),
            Keyword::MultipleOf(factor) => format!("a multiple of {factor}"),
            Keyword::Size { unit, limit, is_upper } => {
                let (one, many) = match unit {
                    Unit::Characters => ("character", "characters"),
                    Unit::Items => ("item", "items"),
                    Unit::Entries => ("entry", "entries"),
                };
                format!("{} {limit} {}", side(is_upper), if *limit == 1 { one } else { many })
            }
            Keyword::Pattern(pattern) => format!("matches `{}`", pattern.source),
            Keyword::Format { format, .. } => format.name.to_owned(),
            _ => return None,
        })
    };
    let of_list = match node.list_type {
        ListType::Atomic => None,
        ListType::Set => Some("no item twice".to_owned()),
        ListType::Map => Some(format!("items are keyed by {}", node.list_keys.join(" and "))),
    };
    let on_one_line = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let rules = node.checks.validations().iter().map(|validation| match validation["message"].as_str() {
        Some(message) => on_one_line(message),
        None => format!("the rule `{}`", on_one_line(validation["rule"].text())),
    });
    node.checks.keywords.iter().filter_map(words).chain(of_list).chain(rules).collect()
}

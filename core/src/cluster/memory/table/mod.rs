//! The columns that `kubectl get` shows.

mod builtin;

use std::time::Duration;

use serde_json::{Value, json};

use super::discovery::defined_version;
use super::store::Store;
use crate::gostd::time::Time;
use crate::object::{Edit, Read};
use crate::query::Query;
use crate::schema::Resource;

pub(super) struct Table {
    resource: Resource,
    /// A CRD's `additionalPrinterColumns`, each with its parsed path.
    declared: Vec<(Value, Option<Query>)>,
}

struct Cell {
    column: String,
    /// `date` marks a time that is shown as an age.
    type_name: String,
    /// Above 0 for the columns of `-o wide`.
    priority: u64,
    value: Value,
}

impl Cell {
    fn new(column: &str, value: impl Into<Value>) -> Self {
        Self { column: column.to_owned(), type_name: "string".to_owned(), priority: 0, value: value.into() }
    }

    fn age(column: &str, time: &Value) -> Self {
        Self { type_name: "date".to_owned(), ..Self::new(column, time.clone()) }
    }
}

impl Table {
    pub(super) fn of(store: &Store, resource: &Resource) -> Self {
        let columns = defined_version(store, resource).map(|it| it["additionalPrinterColumns"].items());
        let parsed =
            |column: &Value| (column.clone(), format!("{{{}}}", column["jsonPath"].text()).parse().ok());
        Self {
            resource: resource.clone(),
            declared: columns.unwrap_or_default().iter().map(parsed).collect(),
        }
    }

    pub(super) fn columns(&self) -> Value {
        let define = |(position, cell): (usize, Cell)| {
            let format = if position == 0 && cell.column == "Name" { "name" } else { "" };
            json!({"name": cell.column, "type": cell.type_name, "format": format, "description": "", "priority": cell.priority})
        };
        self.row(&Value::Null).into_iter().enumerate().map(define).collect()
    }

    pub(super) fn cells(&self, object: &Value, now: Duration) -> Value {
        let shown = |cell: Cell| match Time::parse(cell.value.text()).filter(|_| cell.type_name == "date") {
            Some(time) => age(now.as_secs().saturating_sub(time.seconds.max(0).unsigned_abs())).into(),
            None => cell.value,
        };
        self.row(object).into_iter().map(shown).collect()
    }

    /// The items of a built-in list do not state their type.
    pub(super) fn typed(&self, object: &Value) -> Value {
        let mut typed = object.clone();
        typed.fill("apiVersion", self.resource.api_version.as_str());
        typed.fill("kind", self.resource.kind.as_str());
        typed
    }

    fn row(&self, object: &Value) -> Vec<Cell> {
        let declared = |(column, path): &(Value, Option<Query>)| Cell {
            type_name: column["type"].text().to_owned(),
            priority: column["priority"].as_u64().unwrap_or_default(),
            ..Cell::new(column["name"].text(), path.as_ref().and_then(|it| it.first(object).ok()?.cloned()))
        };
        let mut cells = vec![Cell::new("Name", object.name())];
        cells.extend(self.declared.iter().map(declared));
        if self.declared.is_empty() {
            let own = builtin::cells((self.resource.group(), &self.resource.kind), object);
            let (usual, wide): (Vec<_>, Vec<_>) = own.into_iter().partition(|cell| cell.priority == 0);
            cells.extend(
                usual
                    .into_iter()
                    .chain([Cell::age("Age", object.at("metadata.creationTimestamp"))])
                    .chain(wide),
            );
        }
        cells
    }
}

/// As `duration.HumanDuration`: the smaller unit goes once the larger one has a few digits of its own.
fn age(seconds: u64) -> String {
    let (minutes, hours, days) = (seconds / 60, seconds / 3600, seconds / 86_400);
    let two = |large: u64, unit: char, small: u64, small_unit: char| match small {
        0 => format!("{large}{unit}"),
        _ => format!("{large}{unit}{small}{small_unit}"),
    };
    match () {
        () if seconds < 120 => format!("{seconds}s"),
        () if minutes < 10 => two(minutes, 'm', seconds % 60, 's'),
        () if minutes < 180 => format!("{minutes}m"),
        () if hours < 8 => two(hours, 'h', minutes % 60, 'm'),
        () if hours < 48 => format!("{hours}h"),
        () if days < 8 => two(days, 'd', hours % 24, 'h'),
        () if days < 2 * 365 => format!("{days}d"),
        () => two(days / 365, 'y', if days < 8 * 365 { days % 365 } else { 0 }, 'd'),
    }
}

//! The protobuf messages of one release: numbers and types from its `.proto` files, and JSON's names from its Go types.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::go_types::{GoField, GoTypes, git};
use super::proto_file::{ProtoField, ProtoFile};

const SCALARS: [&str; 6] = ["bool", "bytes", "double", "int32", "int64", "string"];
/// The types that write their own JSON, by the end of their full names, and what the decoder calls them.
const SPECIAL: [(&str, &str); 8] = [
    (".meta.v1.Time", "time"),
    (".meta.v1.MicroTime", "microTime"),
    (".meta.v1.FieldsV1", "json"),
    (".runtime.RawExtension", "json"),
    (".apiextensions.v1.JSON", "json"),
    (".apiextensions.v1beta1.JSON", "json"),
    (".api.resource.Quantity", "quantity"),
    (".intstr.IntOrString", "intOrString"),
];
/// How the names of the types start whose JSON is that of one of their fields.
const UNION: &str = "JSONSchemaPropsOr";
const META: &str = "k8s.io.apimachinery.pkg.apis.meta.v1";

/// The fields of each message, by its `apiVersion` and name, and their numbers.
pub(super) type Messages = BTreeMap<(String, String), BTreeMap<u32, Field>>;

/// As `bindings/host/src/serve/protobuf/table.rs` describes it.
#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub name: String,
    pub of: String,
    pub when_empty: &'static str,
}

#[derive(Default)]
pub(super) struct Release {
    /// By protobuf's name for them.
    packages: BTreeMap<String, Package>,
    go: GoTypes,
}

struct Package {
    api_version: String,
    messages: BTreeMap<String, Vec<ProtoField>>,
}

impl Release {
    /// Adds the API packages whose folders match a pattern.
    pub(super) fn read(&mut self, repository: &Path, revision: &str, folders: &str) -> Result<()> {
        let show = |path: &str| git(repository, &["show", path]);
        let containing = |text: &str, file: &str| {
            git(repository, &["grep", "-l", text, revision, "--", &format!(":(glob){folders}/{file}")])
        };
        let go_files = containing("json:\"", "*.go")?;
        for path in containing("^message ", "generated.proto")?.lines() {
            let folder = path.trim_end_matches("generated.proto");
            let ProtoFile { package, messages } = ProtoFile::read(&show(path)?).context(path.to_owned())?;
            for file in go_files.lines().filter(|it| it.starts_with(folder) && !it.ends_with("_test.go")) {
                self.go.read_file(&package, &show(file)?);
            }
            let register = show(&format!("{folder}register.go"))?;
            let group = register.split_once("GroupName = \"").and_then(|(_, rest)| rest.split('"').next());
            let version = package.rsplit('.').next().unwrap_or_default();
            let api_version = match group.with_context(|| format!("{folder} names no group"))? {
                _ if package == META => "meta".to_owned(),
                "" => version.to_owned(),
                group => format!("{group}/{version}"),
            };
            self.packages.insert(package, Package { api_version, messages });
        }
        Ok(())
    }

    /// The kinds, and every message that they contain.
    pub(super) fn messages(&self) -> Result<Messages> {
        let is_kind = |full_name: &String| {
            self.go
                .fields(full_name)
                .iter()
                .any(|it| it.name.is_empty() && it.type_name.ends_with(".TypeMeta"))
        };
        let mut wanted: Vec<String> = (self.packages.iter())
            .flat_map(|(name, package)| package.messages.keys().map(move |it| format!("{name}.{it}")))
            .filter(is_kind)
            .collect();
        let mut messages = Messages::new();
        while let Some(full_name) = wanted.pop() {
            let (package, name, declared) = self.find(&full_name)?;
            let key = (package.api_version.clone(), name.to_owned());
            if messages.contains_key(&key) {
                continue;
            }
            let mut fields = BTreeMap::new();
            for proto in declared {
                let field = self.field(&full_name, proto, &mut wanted);
                fields.insert(proto.number, field.with_context(|| format!("{full_name}.{}", proto.name))?);
            }
            messages.insert(key, fields);
        }
        Ok(messages)
    }

    fn find<'a>(&self, full_name: &'a str) -> Result<(&Package, &'a str, &[ProtoField])> {
        let found = full_name.rsplit_once('.').and_then(|(package, name)| {
            let package = self.packages.get(package)?;
            Some((package, name, package.messages.get(name)?.as_slice()))
        });
        found.with_context(|| format!("there is no message {full_name}"))
    }

    fn field(&self, owner: &str, proto: &ProtoField, wanted: &mut Vec<String>) -> Result<Field> {
        let (package, message) = owner.rsplit_once('.').context("a full name has a package")?;
        let item = self.type_of(package, &proto.type_name, wanted)?;
        let of = format!("{}{item}", proto.collection);
        if message.starts_with(UNION) {
            return Ok(Field { name: "|".to_owned(), of, when_empty: "" });
        }
        let has_it = |go: &&GoField| go.number.map_or(go.name == proto.name, |it| it == proto.number);
        let go = self.go.fields(owner).iter().find(has_it).context("Go has no such field")?;
        ensure!(go.name != "-", "it is not in JSON, so its struct may need a row in SPECIAL");
        let can_be_nil = !proto.collection.is_empty() || ["bytes", "strings"].contains(&item.as_str());
        let is_struct = !can_be_nil && !SCALARS.contains(&item.as_str());
        let when_empty = match go.omits_empty {
            false if go.is_pointer || can_be_nil => "!",
            true if !go.is_pointer && (!is_struct || go.omits_zero) => "?",
            _ => "",
        };
        Ok(Field { name: go.name.clone(), of, when_empty })
    }

    fn type_of(&self, package: &str, written: &str, wanted: &mut Vec<String>) -> Result<String> {
        if SCALARS.contains(&written) {
            return Ok(written.to_owned());
        }
        let full_name =
            if written.contains('.') { written.to_owned() } else { format!("{package}.{written}") };
        if let Some((_, special)) = SPECIAL.iter().find(|(end, _)| full_name.ends_with(end)) {
            return Ok((*special).to_owned());
        }
        let (home, name, fields) = self.find(&full_name)?;
        // This marks a slice that has a name, which protobuf wraps in a message.
        if self.go.markers(&full_name).iter().any(|marker| marker == "protobuf.nullable=true") {
            let [ProtoField { number: 1, collection: "[]", type_name, .. }] = fields else {
                bail!("{full_name} is not a list");
            };
            ensure!(type_name == "string", "{full_name} is not a list of strings");
            return Ok("strings".to_owned());
        }
        let is_local = full_name.strip_suffix(name) == Some(&format!("{package}."));
        let short = if is_local { name.to_owned() } else { format!("{}.{name}", home.api_version) };
        wanted.push(full_name);
        Ok(short)
    }
}

//! The estate behind the API, and which part answers which path.

use std::collections::HashMap;

use axum::http::Uri;
use grantmap_model::{AttributeKey, Builder, ObjectId, ObjectKind, Origin, Snapshot, Source, names};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::{Settings, directory::Directory, statements::Executed};

pub type Failure = (u16, Value);
pub type Answer = Result<Value, Failure>;

pub fn failure(status: u16, code: &str, message: &str) -> Failure {
    (status, json!({ "error_code": code, "message": message }))
}

pub fn not_found() -> Failure {
    failure(404, "RESOURCE_DOES_NOT_EXIST", "There is no such object or endpoint.")
}

pub fn mentions(texts: &[String], asked: &str) -> bool {
    texts.iter().any(|text| asked.contains(text))
}

pub struct Ask {
    pub is_post: bool,
    segments: Vec<String>,
    query: HashMap<String, String>,
    pub body: Value,
}

impl Ask {
    pub fn new(is_post: bool, uri: &Uri, body: &str) -> Self {
        Self {
            is_post,
            segments: uri
                .path()
                .split('/')
                .skip(1)
                .map(|part| percent_decode_str(part).decode_utf8_lossy().into())
                .collect(),
            query: form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
            body: serde_json::from_str(body).unwrap_or_default(),
        }
    }

    pub fn segments(&self) -> Vec<&str> {
        self.segments.iter().map(String::as_str).collect()
    }

    pub fn get(&self, key: &str) -> &str {
        self.query.get(key).map_or("", String::as_str)
    }
}

pub struct Workspace {
    pub facts: Snapshot,
    pub settings: Settings,
    pub host: String,
    pub directory: Directory,
    pub executed: Vec<Executed>,
}

impl Workspace {
    pub fn new(mut facts: Snapshot, settings: Settings, host: String) -> Self {
        if settings.is_admin && facts.attribute(ObjectId::METASTORE, AttributeKey::Owner).is_empty() {
            let mut builder = Builder::from(facts);
            let origin = Origin(builder.add_source(Source { name: "stand-in".to_owned(), ..Source::default() }), 0);
            builder.attribute(ObjectId::METASTORE, AttributeKey::Owner, &settings.caller, origin);
            facts = builder.finish();
        }
        Self { directory: Directory::new(&facts), facts, settings, host, executed: Vec::new() }
    }

    pub fn answer(&mut self, ask: &Ask) -> Answer {
        match &ask.segments()[1..] {
            ["2.0", "sql", "statements", rest @ ..] => self.statement(rest, ask),
            _ if ask.is_post => Err(not_found()),
            ["2.0", "preview", "scim", "v2", rest @ ..] => self.scim(false, rest, ask),
            ["2.0", "account", "scim", "v2", rest @ ..] => self.scim(true, rest, ask),
            ["2.1", "unity-catalog", rest @ ..] => self.unity(rest, ask),
            [_, rest @ ..] => self.compute(rest),
            [] => Err(not_found()),
        }
    }

    /// One page of a list. A rough workspace starts with an empty one that carries a token.
    pub fn page<T>(&self, ask: &Ask, key: &str, all: Vec<T>, spell: impl Fn(&T) -> Value) -> Answer {
        let size = if self.settings.is_rough { 7 } else { 100 };
        let start = match ask.get("page_token") {
            "" if self.settings.is_rough && key == "tables" => return Ok(json!({ "next_page_token": "at/0" })),
            "" => 0,
            token => token
                .trim_start_matches("at/")
                .parse()
                .map_err(|_| failure(400, "INVALID_PARAMETER_VALUE", "Bad token."))?,
        };
        let mut page = json!({});
        if all.len() > start {
            page[key] = all[start..].iter().take(size).map(spell).collect();
        }
        if all.len() > start + size {
            page["next_page_token"] = format!("at/{}", start + size).into();
        }
        Ok(page)
    }

    pub fn text(&self, id: ObjectId, key: AttributeKey) -> Option<&str> {
        Some(self.facts.attribute(id, key)).filter(|text| !text.is_empty())
    }

    pub fn name(&self, id: ObjectId) -> &str {
        &self.facts[self.facts[id].name]
    }

    pub fn children(&self, parent: ObjectId, kind: ObjectKind) -> Vec<ObjectId> {
        self.facts.children(parent).filter(|&id| self.facts[id].kind == kind).collect()
    }

    pub fn find(&self, kind: ObjectKind, parts: &[String]) -> Option<ObjectId> {
        match parts.split_last() {
            _ if kind == ObjectKind::Metastore => Some(ObjectId::METASTORE),
            Some((name, above)) => self.facts.child(self.find(kind.container(), above)?, kind, name),
            None => None,
        }
    }

    /// Whether the caller is shown other people's grants on an object.
    pub fn may_manage(&self, id: ObjectId) -> bool {
        let caller = names::principal(&self.settings.caller);
        self.settings.is_admin || self.facts.lineal(id).any(|id| self.text(id, AttributeKey::Owner) == Some(&caller))
    }

    /// Whether Unity Catalog shows it from this workspace (UC-47).
    pub fn is_reachable(&self, id: ObjectId) -> bool {
        let ours = self.settings.workspace_id.to_string();
        let is_shut = |id: ObjectId| {
            self.text(id, AttributeKey::Isolation) == Some("ISOLATED")
                && !self.facts[id].details().bindings.iter().any(|binding| self.facts[binding.workspace] == ours)
        };
        !self.facts.is_hive(id) && !self.facts.lineal(id).skip(1).any(is_shut)
    }
}

//! Asks, and writes down the reply with what it speaks for.

use futures_util::{StreamExt, TryStreamExt, stream};
use grantmap_import::collection::{Cover, Entry, Heading};
use grantmap_model::{Extent, ObjectKind, Topic, names};
use serde_json::Value;

use super::Crawl;
use crate::{
    Endpoint, Error, Statement, Transport,
    client::{CALLS_AT_ONCE, Ending, items, text},
};

/// An object, and how far the caller can be shown to see into it.
#[derive(Clone)]
pub(super) struct Scope {
    pub kind: ObjectKind,
    pub name: String,
    /// Lists are silently cut down to what the caller may see, so without this no reply proves anything absent.
    pub sees_all: bool,
}

impl Scope {
    pub fn metastore(sees_all: bool) -> Self {
        Self { kind: ObjectKind::Metastore, name: String::new(), sees_all }
    }

    pub fn cover(&self, topics: &[Topic], ending: &Ending) -> Cover {
        let extent = match ending {
            Ending::Refused(_) => Extent::Refused,
            Ending::Whole if self.sees_all => Extent::Complete,
            _ => Extent::Partial,
        };
        Cover { kind: self.kind, name: self.name.clone(), topics: topics.to_vec(), extent }
    }

    pub fn child(&self, kind: ObjectKind, name: &str) -> Self {
        let name = if self.name.is_empty() { name.to_owned() } else { format!("{}.{name}", self.name) };
        Self { kind, name, sees_all: self.sees_all }
    }

    /// As the API spells its kind.
    pub fn api_type(&self) -> String {
        if self.kind == ObjectKind::ServiceCredential {
            "credential".to_owned()
        } else {
            self.kind.keyword().to_lowercase()
        }
    }
}

/// One file of the collection.
#[derive(Clone, Copy)]
pub(super) enum File<'a> {
    Api(Endpoint),
    Sql(&'a Statement),
}

const FILTERED: &str = "The caller's rights do not reach all of this, so the workspace may have left things out.";

impl<T: Transport> Crawl<'_, T> {
    pub fn write(&self, file: File, entry: &Entry) -> Result<(), Error> {
        let (asked, is_local) = match file {
            File::Api(endpoint) => {
                let (path, query) = endpoint.template().split_once('?').unwrap_or((endpoint.template(), ""));
                let named: Vec<_> = query.split('&').filter(|pair| pair.contains("{}")).collect();
                (
                    format!("GET {path}{}{}", if named.is_empty() { "" } else { "?" }, named.join("&")),
                    endpoint.is_local(),
                )
            }
            File::Sql(statement) => (statement.template(), statement.is_hive()),
        };
        let mut files = self.files.borrow_mut();
        let words = asked.split(|char: char| !char.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name = format!("{}-{}.jsonl", self.heading.workspace, words.collect::<Vec<_>>().join("-").to_lowercase());
        let name = if asked.ends_with("{}") { name.replace(".jsonl", "-each.jsonl") } else { name };
        let failed = |error: serde_json::Error| Error::Store(error.to_string());
        if !files.contains(&name) {
            let heading = Heading {
                asked,
                is_one_of_several: is_local && self.heading.is_one_of_several,
                catalog: matches!(file, File::Sql(statement) if statement.is_hive())
                    .then(|| names::HIVE_CATALOG.to_owned()),
                ..self.heading.clone()
            };
            self.store.append(&name, &serde_json::to_string(&heading).map_err(failed)?)?;
            files.push(name.clone());
        }
        self.store.append(&name, &serde_json::to_string(entry).map_err(failed)?)
    }

    pub fn write_reply(&self, endpoint: Endpoint, reply: Value) -> Result<(), Error> {
        self.write(File::Api(endpoint), &Entry { reply, ..Entry::default() })
    }

    /// Says how asking for `topics` ended.
    pub fn conclude(&self, file: File, scopes: &[Scope], topics: &[Topic], ending: &Ending) -> Result<(), Error> {
        let problem = match (ending.problem(), scopes) {
            ("", _) if scopes.iter().any(|scope| !scope.sees_all) => FILTERED.to_owned(),
            (why @ "", _) | (why, [] | [_, _, ..]) => why.to_owned(),
            (why, [scope]) if scope.name.is_empty() => why.to_owned(),
            (why, [scope]) => format!("{}: {why}", scope.name),
        };
        let covers: Vec<_> =
            scopes.iter().filter(|_| !topics.is_empty()).map(|scope| scope.cover(topics, ending)).collect();
        if covers.is_empty() && problem.is_empty() {
            return Ok(());
        }
        self.write(file, &Entry { covers, problem, ..Entry::default() })
    }

    /// Records a reply's pages, each after `amend` has seen it.
    pub async fn get(
        &self,
        endpoint: Endpoint,
        names: &[&str],
        (scope, topics): (&Scope, &[Topic]),
        mut amend: impl FnMut(&mut Value),
    ) -> Result<Ending, Error> {
        let mut record = |mut page: Value| {
            amend(&mut page);
            self.write_reply(endpoint, page)
        };
        let ending = self.client.pages(endpoint, names, &mut record).await?;
        self.conclude(File::Api(endpoint), std::slice::from_ref(scope), topics, &ending)?;
        Ok(ending)
    }

    /// Records a list, and gives the items under `key`.
    pub async fn list(
        &self,
        endpoint: Endpoint,
        names: &[&str],
        key: &str,
        about: (&Scope, &[Topic]),
    ) -> Result<(Vec<Value>, Ending), Error> {
        let mut found = Vec::new();
        let ending = self.get(endpoint, names, about, |page| found.extend_from_slice(items(page, key))).await?;
        Ok((found, ending))
    }

    /// Records a reply that does not name its object.
    pub async fn get_about(
        &self,
        endpoint: Endpoint,
        names: &[&str],
        scope: &Scope,
        topics: &[Topic],
    ) -> Result<Vec<Value>, Error> {
        let mut bindings = Vec::new();
        let name_it = |page: &mut Value| {
            bindings.extend_from_slice(items(page, "bindings"));
            page["securable_type"] = scope.kind.keyword().into();
            page["full_name"] = (*names.last().unwrap_or(&"")).into();
        };
        self.get(endpoint, names, (scope, topics), name_it).await?;
        Ok(bindings)
    }

    pub async fn grants(&self, scope: &Scope) -> Result<(), Error> {
        let names = [&*scope.api_type(), self.api_name(scope)];
        self.get_about(Endpoint::Grants, &names, scope, &[scope.kind.grants_topic()]).await.map(drop)
    }

    /// Gives the bindings of an object that is isolated.
    pub async fn bindings(&self, scope: &Scope, listed: &Value) -> Result<Option<Vec<Value>>, Error> {
        if !text(listed, "isolation_mode").ends_with("ISOLATED") {
            return Ok(None);
        }
        self.get_about(Endpoint::Bindings, &[&scope.api_type(), &scope.name], scope, &[Topic::Bindings]).await.map(Some)
    }

    /// The metastore goes by its id.
    pub fn api_name<'a>(&'a self, scope: &'a Scope) -> &'a str {
        if scope.kind == ObjectKind::Metastore { text(&self.survey.metastore, "metastore_id") } else { &scope.name }
    }

    /// The scope of a listed object. Its owner sees all of it.
    pub fn scope_of(&self, parent: &Scope, kind: ObjectKind, listed: &Value) -> Scope {
        let mut scope = parent.child(kind, text(listed, "name"));
        scope.sees_all =
            (scope.sees_all || self.survey.acts_as(text(listed, "owner"))) && listed["browse_only"] != true;
        scope
    }

    /// Records a statement's result, and gives the cells of the wanted columns, row by row.
    pub async fn query(
        &self,
        warehouse: &str,
        statement: &Statement,
        wanted: &[&str],
    ) -> Result<(Vec<Vec<String>>, Ending), Error> {
        let mut found = Vec::new();
        let mut record = |part: Entry| {
            let places: Vec<_> =
                wanted.iter().map(|name| part.columns.iter().position(|it| it.eq_ignore_ascii_case(name))).collect();
            let pick = |row: &Vec<Option<String>>| {
                places.iter().map(|&at| at.and_then(|at| row.get(at)?.clone()).unwrap_or_default()).collect()
            };
            found.extend(part.rows.iter().filter(|_| !wanted.is_empty()).map(pick));
            self.write(File::Sql(statement), &part)
        };
        let ending = self.client.run(warehouse, statement, &mut record).await?;
        Ok((found, ending))
    }

    /// Works on many items at once, and counts them as progress.
    pub async fn each<I>(
        &self,
        stage: &str,
        all: Vec<I>,
        work: impl AsyncFn(I) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let advance = |found, done| {
            let mut progress = self.progress.borrow_mut();
            progress.found += found;
            progress.done += done;
            stage.clone_into(&mut progress.stage);
            self.store.report(&progress);
        };
        if !all.is_empty() {
            advance(all.len() as u64, 0);
        }
        let mut running = stream::iter(all).map(|item| Box::pin(work(item))).buffer_unordered(CALLS_AT_ONCE);
        while running.try_next().await?.is_some() {
            advance(0, 1);
        }
        Ok(())
    }
}

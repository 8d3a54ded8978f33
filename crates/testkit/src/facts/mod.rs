//! Small estates written as plain sentences, one to a line. `tests/conformance/README.md` lists the sentences.

mod objects;
mod principals;
pub mod random;

use std::collections::{HashMap, HashSet};

use grantmap_model::{AttributeKey, Builder, Extent, ObjectId, ObjectKind, Origin, Snapshot, Source, Topic};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

/// An empty group, which owns whatever has no stated owner in Unity Catalog.
const DEFAULT_OWNER: &str = "stewards";

/// The inputs that count as complete unless a sentence says otherwise.
const DEFAULT_TOPICS: [Topic; 14] = [
    Topic::Users,
    Topic::ServicePrincipals,
    Topic::Groups,
    Topic::Catalogs,
    Topic::Schemas,
    Topic::Tables,
    Topic::MetastoreGrants,
    Topic::CatalogGrants,
    Topic::SchemaGrants,
    Topic::TableGrants,
    Topic::VolumeGrants,
    Topic::FunctionGrants,
    Topic::OtherGrants,
    Topic::Bindings,
];

#[derive(Debug, thiserror::Error)]
#[error("not a known kind of sentence: {0}")]
pub struct UnknownSentence(String);

/// The words of a sentence. Backticks keep a name with spaces together.
pub fn words(sentence: &str) -> Vec<&str> {
    let runs = sentence.split('`').zip([false, true].into_iter().cycle());
    runs.flat_map(|(run, quoted)| if quoted { vec![run] } else { run.split_whitespace().collect() }).collect()
}

pub fn snapshot(sentences: &str) -> Result<Snapshot, UnknownSentence> {
    let mut reader = Reader::default();
    let source = reader.builder.add_source(Source { name: "facts".to_owned(), ..Source::default() });
    for sentence in sentences.lines() {
        reader.kinds.extend(objects::declared(&words(sentence)));
    }
    for (sentence, row) in sentences.lines().zip(1..).filter(|(sentence, _)| !sentence.trim().is_empty()) {
        reader.origin = Origin(source, row);
        let words = words(sentence);
        if reader.about_principals(&words).or_else(|| reader.about_objects(&words)).is_none() {
            return Err(UnknownSentence(sentence.trim().to_owned()));
        }
    }
    reader.origin = Origin(source, 0);
    reader.fill_in_defaults();
    Ok(reader.builder.finish())
}

#[derive(Default)]
struct Reader<'a> {
    builder: Builder,
    /// The sentence being read.
    origin: Origin,
    kinds: HashMap<&'a str, ObjectKind>,
    not_loaded: HashSet<Topic>,
    ownerless: HashSet<ObjectId>,
}

impl Reader<'_> {
    fn fill_in_defaults(&mut self) {
        self.about_principals(&["group", DEFAULT_OWNER, "holds", "nobody"]);
        for id in self.builder.object_ids() {
            let (object, is_hive) = (&self.builder[id], self.builder.is_hive(id));
            let has_owner = object.attributes_of(AttributeKey::Owner).next().is_some();
            let is_root = id == ObjectId::METASTORE || (is_hive && object.parent == ObjectId::METASTORE);
            if !(is_root || is_hive || has_owner || self.ownerless.contains(&id)) {
                self.builder.attribute(id, AttributeKey::Owner, DEFAULT_OWNER, self.origin);
            }
            for topic in DEFAULT_TOPICS.into_iter().filter(|topic| is_root && !self.not_loaded.contains(topic)) {
                if !self.builder[id].details().covered.iter().any(|claim| claim.topic == topic) {
                    self.builder.cover(id, topic, Extent::Complete, self.origin);
                }
            }
        }
    }
}

/// One of the model's enums, by its name in a snapshot.
fn named<T: DeserializeOwned>(word: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(word)).ok()
}

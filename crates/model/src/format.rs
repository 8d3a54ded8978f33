//! The saved form of a snapshot: JSON, with the same bytes for the same facts.

use std::io::{self, Write};

use serde::Deserialize;

use crate::{ObjectId, ObjectKind, Snapshot, SourceId, Sym, references::Visitor};

/// The value of the `format` key, which is written first.
pub const FORMAT_NAME: &str = "grantmap-snapshot";
/// Raise this for any change that an earlier release would misread, and migrate the older versions on reading.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("this snapshot has format version {0}, from a newer Grantmap; this one reads version {FORMAT_VERSION}")]
    Newer(u32),
    #[error("this snapshot is truncated: it ends before its last fact")]
    Truncated,
    #[error("this snapshot is damaged: {0}")]
    Damaged(String),
}

/// The JSON Schema of a saved snapshot.
pub fn json_schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Snapshot).to_value())
}

impl Snapshot {
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut out, self)?;
        out.write_all(b"\n")?;
        out.flush()
    }

    pub fn from_json(bytes: &[u8]) -> Result<Self, FormatError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let mut snapshot: Self =
            serde_json::from_slice(bytes).map_err(|error| match serde_json::from_slice(bytes) {
                Ok(Header { version }) if version > FORMAT_VERSION => FormatError::Newer(version),
                _ if error.is_eof() => FormatError::Truncated,
                _ => FormatError::Damaged(error.to_string()),
            })?;
        if snapshot.version > FORMAT_VERSION {
            return Err(FormatError::Newer(snapshot.version));
        }
        snapshot.check().map_err(|cause| FormatError::Damaged(cause.to_owned()))?;
        Ok(snapshot)
    }

    /// Makes sure of all that look-ups take for granted.
    fn check(&mut self) -> Result<(), &'static str> {
        if self.format != FORMAT_NAME {
            return Err("its `format` key names another format");
        }
        let mut bounds = Bounds {
            strings: self.strings.count(),
            objects: self.objects.len(),
            sources: self.sources.len(),
            respected: true,
        };
        self.visit(&mut bounds);
        if !bounds.respected {
            return Err("a fact refers to a string, object or source that is not there");
        }
        if self.objects.first().is_none_or(|root| root.kind != ObjectKind::Metastore || root.parent.0 != 0) {
            return Err("its first object is not the metastore");
        }
        let follows_its_predecessor = |id: ObjectId| {
            let object = &self[id];
            let earlier = || self.lineal(ObjectId(id.0 - 1));
            let sibling = earlier().find(|&other| other != ObjectId::METASTORE && self[other].parent == object.parent);
            let key = |id: ObjectId| (self[id].kind, &self[self[id].name]);
            object.kind != ObjectKind::Metastore
                && self[object.parent].kind == object.kind.container()
                && earlier().any(|other| other == object.parent)
                && sibling.is_none_or(|sibling| key(sibling) < key(id))
        };
        if self.object_ids().skip(1).all(follows_its_predecessor) {
            Ok(())
        } else {
            Err("its objects are out of order")
        }
    }
}

struct Bounds {
    strings: usize,
    objects: usize,
    sources: usize,
    respected: bool,
}

impl Visitor for Bounds {
    fn sym(&mut self, sym: &mut Sym) {
        self.respected &= sym.index() < self.strings;
    }

    fn object(&mut self, object: &mut ObjectId) {
        self.respected &= object.index() < self.objects;
    }

    fn source(&mut self, source: &mut SourceId) {
        self.respected &= (source.0 as usize) < self.sources;
    }
}

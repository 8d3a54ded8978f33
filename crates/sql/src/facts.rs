//! Name look-up, the same over a finished snapshot and over one that a script is still changing.

use grantmap_model::{AttributeKey, Builder, Object, ObjectId, ObjectKind, Snapshot, Sym, names};

pub trait Facts {
    fn get(&self, id: ObjectId) -> &Object;
    fn string(&self, sym: Sym) -> &str;
    fn lookup(&self, parent: ObjectId, kind: ObjectKind, name: &str) -> Option<ObjectId>;

    fn value(&self, id: ObjectId, key: AttributeKey) -> &str {
        self.string(self.get(id).attribute(key))
    }
}

impl Facts for Snapshot {
    fn get(&self, id: ObjectId) -> &Object {
        &self[id]
    }

    fn string(&self, sym: Sym) -> &str {
        &self[sym]
    }

    fn lookup(&self, parent: ObjectId, kind: ObjectKind, name: &str) -> Option<ObjectId> {
        self.child(parent, kind, name)
    }
}

impl Facts for Builder {
    fn get(&self, id: ObjectId) -> &Object {
        &self[id]
    }

    fn string(&self, sym: Sym) -> &str {
        &self[sym]
    }

    fn lookup(&self, parent: ObjectId, kind: ObjectKind, name: &str) -> Option<ObjectId> {
        self.find(parent, kind, name)
    }
}

/// The table or function that `name` means in the definition of `within`, a view, table or function.
///
/// Short names resolve against the definition's recorded scope, or else against the schema that holds `within`.
pub fn resolve(facts: &dyn Facts, within: ObjectId, kind: ObjectKind, name: &[String]) -> Option<ObjectId> {
    let catalog = |name: &str| facts.lookup(ObjectId::METASTORE, ObjectKind::Catalog, name);
    let schema = |catalog: ObjectId, name: &str| facts.lookup(catalog, ObjectKind::Schema, name);
    let (leaf, above) = name.split_last()?;
    let own_schema = facts.get(within).parent;
    let holder = match (above, facts.value(within, AttributeKey::DefinitionScope)) {
        ([in_catalog, in_schema], _) => schema(catalog(in_catalog)?, in_schema)?,
        ([in_schema], "") => schema(facts.get(own_schema).parent, in_schema)?,
        ([], "") => own_schema,
        ([] | [_], scope) => {
            let scope = names::split(scope);
            schema(catalog(scope.first()?)?, above.first().or(scope.get(1))?)?
        }
        _ => return None,
    };
    facts.lookup(holder, kind, leaf)
}

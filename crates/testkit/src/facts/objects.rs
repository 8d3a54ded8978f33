//! Sentences about objects, grants and coverage.

use grantmap_model::{AttributeKey, Binding, GrantBasis, Link, LinkKind, ObjectId, ObjectKind, Policy, PolicyKind};

use super::{Reader, named};

/// The name and kind that a sentence such as `volume shop.sales.files` declares.
pub fn declared<'a>(words: &[&'a str]) -> Option<(&'a str, ObjectKind)> {
    match *words {
        ["view", name] => Some((name, ObjectKind::Table)),
        [kind, name] => Some((name, named(kind)?)),
        _ => None,
    }
}

impl Reader<'_> {
    pub(super) fn about_objects(&mut self, words: &[&str]) -> Option<()> {
        let origin = self.origin;
        match *words {
            ["view", name] => self.attribute(name, AttributeKey::Type, "VIEW")?,
            [_, _] => drop(self.object(declared(words)?.0)?),
            ["grant", ref privileges @ .., "on", object, "to", principal] => {
                let id = self.object(object)?;
                for privilege in privileges {
                    self.builder.grant(id, principal, privilege, GrantBasis::Stated, origin);
                }
            }
            [owner, "owns", object] => self.attribute(object, AttributeKey::Owner, owner)?,
            ["the", "owner", "of", object, "is", "not", "recorded"] => {
                let id = self.object(object)?;
                self.ownerless.insert(id);
            }
            ["the", key, "of", object, "is", value] => self.attribute(object, named(key)?, value)?,
            [object, "is", "bound", "to", workspace, mode @ ("read-only" | "read-write")] => {
                let (id, workspace) = (self.object(object)?, self.builder.text(workspace));
                let binding = Binding { workspace, read_only: mode == "read-only", origin };
                self.builder[id].details_mut().bindings.push(binding);
            }
            [object, "reads", "from", source] => self.link(object, LinkKind::Dependency, source)?,
            [share, "includes", source] => self.link(share, LinkKind::Shared, source)?,
            ["a", "policy", "on", object, verb, privilege, "to", principal] => {
                self.policy(object, verb, privilege, principal)?
            }
            [topic, "are", "not", "loaded"] => drop(self.not_loaded.insert(named(topic)?)),
            [topic, "of", object, "are", extent] => {
                let id = self.object(object)?;
                self.builder.cover(id, named(topic)?, named(extent)?, origin);
            }
            _ => return None,
        }
        Some(())
    }

    /// A name that no sentence declares is a catalog, schema or table, by the number of its parts.
    fn object(&mut self, name: &str) -> Option<ObjectId> {
        let (builder, kind) = (&mut self.builder, self.kinds.get(name).copied());
        Some(match name.split('.').collect::<Vec<_>>()[..] {
            ["metastore"] => ObjectId::METASTORE,
            ["ANY FILE"] => builder.object(ObjectId::METASTORE, ObjectKind::AnyFile, ""),
            ["ANONYMOUS FUNCTION"] => builder.object(ObjectId::METASTORE, ObjectKind::AnonymousFunction, ""),
            [name] => builder.object(ObjectId::METASTORE, kind.unwrap_or(ObjectKind::Catalog), name),
            [catalog, schema] => builder.schema(catalog, schema),
            [catalog, schema, name] => builder.leaf(kind.unwrap_or(ObjectKind::Table), [catalog, schema, name]),
            _ => return None,
        })
    }

    fn attribute(&mut self, object: &str, key: AttributeKey, value: &str) -> Option<()> {
        let id = self.object(object)?;
        self.builder.attribute(id, key, value, self.origin);
        Some(())
    }

    fn link(&mut self, object: &str, kind: LinkKind, source: &str) -> Option<()> {
        let (id, source, none) = (self.object(object)?, self.object(source)?, self.builder.text(""));
        let link = Link { kind, source, source_column: none, column: none, origin: self.origin };
        self.builder[id].details_mut().links.push(link);
        Some(())
    }

    fn policy(&mut self, object: &str, verb: &str, privilege: &str, principal: &str) -> Option<()> {
        let kind = match verb {
            "grants" => PolicyKind::Grant,
            "denies" => PolicyKind::Deny,
            _ => return None,
        };
        let policy = Policy {
            name: self.builder.text(&format!("{verb} {privilege} to {principal}")),
            kind,
            privileges: vec![self.builder.privilege(privilege)],
            to: vec![self.builder.principal(principal)],
            origin: self.origin,
            ..Policy::default()
        };
        let id = self.object(object)?;
        self.builder[id].details_mut().policies.push(policy);
        Some(())
    }
}

//! Mounts, secret scope permissions, and the table in which people say what no API tells.

use grantmap_model::{AttributeKey, GrantBasis, ObjectId, ObjectKind, Topic, names};

use super::{Recipe, Role, optional, required};
use crate::{
    error::Fault,
    facts::{Facts, Skip},
    rows::Rows,
    spelling::{is_word, squash},
};

pub const MOUNTS: Recipe = Recipe {
    title: "mounts",
    fields: &[required("mount_point", &[]).telling(), required("source", &[])],
    read: |rows, facts| {
        facts.claim(ObjectId::METASTORE, Topic::Mounts);
        rows.each(facts, |facts, [point, source]| {
            if !source.contains("://") {
                return Err(Skip::Needless("built in, with no storage of yours behind it"));
            }
            let point = format!("/{}", point.trim_start_matches("dbfs:").trim_matches('/'));
            let id = facts.workspace_object(ObjectKind::Mount, &point)?;
            facts.set(id, AttributeKey::DisplayName, &point);
            facts.set(id, AttributeKey::Location, source);
            Ok(())
        })
    },
};

pub const SECRET_ACLS: Recipe = Recipe {
    title: "secret scope permissions",
    fields: &[
        required("scope", &["scope_name", "secret_scope"]),
        required("principal", &[]),
        required("permission", &[]).telling(),
    ],
    read: |rows, facts| {
        rows.each(facts, |facts, [scope, principal, permission]| {
            let id = facts.workspace_object(ObjectKind::SecretScope, scope)?;
            facts.claim(id, Topic::Permissions);
            if !["read", "write", "manage"].into_iter().any(|level| permission.eq_ignore_ascii_case(level)) {
                return Err(Skip::Lost("a permission other than READ, WRITE or MANAGE"));
            }
            facts.grant(id, principal, permission, GrantBasis::Stated);
            Ok(())
        })
    },
};

pub const IDENTITIES: Recipe = Recipe {
    title: "storage identities",
    fields: &[
        optional("scope", &["secret_scope", "scope_name"]).telling(),
        required("identity", &["cloud_identity"]).role(Role::Present),
        optional("location", &["url", "path"]).telling(),
        optional("access", &[]),
    ],
    read: identities,
};

fn identities(rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let mut mistake = None;
    rows.each(facts, |facts, [scope, identity, location, access]| {
        let writes = match &*squash(access) {
            "" | "read" | "readonly" | "r" => false,
            "write" | "readwrite" | "rw" => true,
            _ => {
                mistake.get_or_insert((
                    facts.origin.1,
                    format!("The access \"{access}\" is not known."),
                    "Write read or write.",
                ));
                return Ok(());
            }
        };
        let is_nowhere = location.is_empty() || is_word(location, names::NO_CREDENTIAL);
        if !is_nowhere && !location.contains("://") {
            let advice = "Write a full address, such as abfss://container@account.dfs.core.windows.net/path, or none.";
            mistake.get_or_insert((facts.origin.1, "The location is not a storage address.".to_owned(), advice));
        }
        let own = format!("the identity in scope {scope}");
        let identity = match (identity, scope) {
            ("", "") => return Err(Skip::Blank("identity")),
            ("", _) => &own,
            _ => identity,
        };
        let holds_none = is_word(identity, names::NO_CREDENTIAL);
        if !scope.is_empty() {
            let id = facts.workspace_object(ObjectKind::SecretScope, scope)?;
            facts.set(id, AttributeKey::Credential, if holds_none { names::NO_CREDENTIAL } else { identity });
        }
        if !holds_none && !location.is_empty() {
            facts.cloud_role(identity, if is_nowhere { "" } else { location }, writes, true)?;
        }
        Ok(())
    })?;
    mistake.map_or(Ok(()), |(row, cause, advice)| Err(Fault::new(cause, advice).at(row)))
}

//! `GRANT`, `REVOKE` and `DENY`.

use grantmap_model::{GrantBasis, ObjectId, ObjectKind, names};

use super::{
    Run,
    cursor::{Cursor, Fault, Result},
};
use crate::lexer::Kind;

const ALL: &str = "ALL_PRIVILEGES";
const DENIED: &str = "DENIED_";
/// What `ALL PRIVILEGES` stands for under table ACLs (HM-4).
const HIVE_PRIVILEGES: [&str; 7] =
    ["SELECT", "MODIFY", "CREATE", "USAGE", "READ_METADATA", "CREATE_NAMED_FUNCTION", "MODIFY_CLASSPATH"];

impl Run<'_> {
    pub(super) fn privileges(&mut self, verb: &str, mut cursor: Cursor) -> Result {
        let privileges = cursor.until(&["on"]).items().map(privilege).collect::<Result<Vec<_>>>()?;
        if privileges.is_empty() {
            return Err(cursor.expected("a privilege"));
        }
        cursor.expect("on")?;
        let kind = cursor.kind().unwrap_or(ObjectKind::Table);
        if kind == ObjectKind::Table && privileges.iter().any(|privilege| privilege.starts_with("USE_")) {
            return Err(Fault::Invalid("USE CATALOG and USE SCHEMA take ON CATALOG or ON SCHEMA".to_owned()));
        }
        let path = self.path(kind, &mut cursor)?;
        cursor.expect(if verb == "revoke" { "from" } else { "to" })?;
        if kind == ObjectKind::Share {
            cursor.eat("recipient");
        }
        let mut principals = cursor.principals()?;
        cursor.end()?;
        if kind == ObjectKind::Share {
            principals.iter_mut().for_each(|recipient| *recipient = recipient.to_lowercase());
        }
        let is_hive = names::is_hive_catalog(&path.parts[0])
            || matches!(kind, ObjectKind::AnyFile | ObjectKind::AnonymousFunction);
        if verb == "deny" && !is_hive {
            return Err(Fault::Invalid("DENY works only in hive_metastore, not in Unity Catalog".to_owned()));
        }

        let Some(id) = (if verb == "revoke" { self.find(&path) } else { Some(self.mention(&path)) }) else {
            return Ok(());
        };
        for principal in &principals {
            for privilege in &privileges {
                match verb {
                    "revoke" => self.revoke(id, principal, privilege, is_hive),
                    "deny" if privilege == ALL => {
                        HIVE_PRIVILEGES.iter().for_each(|each| self.grant(id, principal, &format!("{DENIED}{each}")))
                    }
                    "deny" => self.grant(id, principal, &format!("{DENIED}{privilege}")),
                    _ => self.grant(id, principal, privilege),
                }
            }
        }
        Ok(())
    }

    fn grant(&mut self, id: ObjectId, principal: &str, privilege: &str) {
        self.builder.grant(id, principal, privilege, GrantBasis::Stated, self.origin);
    }

    /// Revoking a privilege lifts its denial too (HM-7).
    fn revoke(&mut self, id: ObjectId, principal: &str, privilege: &str, is_hive: bool) {
        let (holder, all) = (self.builder.principal(principal), self.builder.privilege(ALL));
        let held = self.builder[id].grants.iter().filter(|grant| grant.principal == holder);
        let (holds_all, is_vague) =
            (held.clone().any(|it| it.privilege == all), held.clone().any(|it| it.basis > GrantBasis::Inherited));
        if is_vague {
            self.note("the export does not say where this privilege was granted, so Databricks may not take it away.");
        }
        if is_hive && holds_all {
            self.builder.revoke(id, principal, |held| held == ALL);
            HIVE_PRIVILEGES.iter().for_each(|each| self.grant(id, principal, each));
        }
        self.builder.revoke(id, principal, |held| {
            held.trim_start_matches(DENIED) == privilege || (privilege == ALL && !names::OUTSIDE_ALL.contains(&held))
        });
    }
}

fn privilege(mut words: Cursor) -> Result<String> {
    let count = words
        .tokens
        .iter()
        .take(4)
        .take_while(|token| token.kind == Kind::Word && !token.is_any(&["to", "from"]))
        .count();
    let name = words.take(count).tokens.iter().map(|word| word.text.to_uppercase()).collect::<Vec<_>>().join("_");
    match &*name {
        _ if !words.is_done() => Err(words.expected("ON")),
        "ALL" => Ok(ALL.to_owned()),
        _ => Ok(name),
    }
}

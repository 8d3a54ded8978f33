//! The tables of `system.access`: where data flowed, and who last used what.

use foldhash::{HashMap, HashSet};
use grantmap_model::{AttributeKey, Link, LinkKind, ObjectId, ObjectKind, Sym, Topic, Usage};

use super::{Field, Recipe, Role, optional, required};
use crate::{
    error::Fault,
    facts::{Facts, Outcome, Skip},
    rows::Rows,
    spelling::flag,
    time,
};

const DAY: Field = optional("event_date", &["event_time", "last_used", "last_read", "last_access"]);

const fn lineage_fields(source: Field, target: Field) -> [Field; 13] {
    [
        source.role(Role::Present).telling(),
        optional("source_table_schema", &["source_schema"]),
        optional("source_table_catalog", &["source_catalog"]),
        optional("source_column_name", &["source_column"]),
        optional("source_type", &[]),
        target,
        optional("target_table_schema", &["target_schema"]),
        optional("target_table_catalog", &["target_catalog"]),
        optional("target_column_name", &["target_column"]),
        optional("target_type", &[]),
        optional("created_by", &[]),
        DAY,
        optional("direct_access", &[]),
    ]
}

pub const BY_FULL_NAME: Recipe = Recipe {
    title: "lineage",
    fields: &lineage_fields(
        required("source_table_full_name", &["source_table"]),
        optional("target_table_full_name", &["target_table"]),
    ),
    read: |rows, facts| lineage(true, rows, facts),
};

pub const BY_NAME_PARTS: Recipe = Recipe {
    title: "lineage by name parts",
    fields: &lineage_fields(required("source_table_name", &[]), optional("target_table_name", &[])),
    read: |rows, facts| lineage(false, rows, facts),
};

fn lineage(has_full_names: bool, rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let has_usage = rows.has("created_by") && rows.has("event_date");
    if has_usage {
        facts.claim(ObjectId::METASTORE, Topic::Usage);
    }
    if rows.has("target_table_full_name") || rows.has("target_table_name") {
        facts.claim(ObjectId::METASTORE, Topic::Lineage);
    }
    let mut seen = HashSet::default();
    let mut last_uses = LastUses::default();
    rows.each(facts, |facts, cells: [&str; 13]| {
        let mut end = |at: usize| {
            let (name, schema, catalog, kind) = (cells[at], cells[at + 1], cells[at + 2], cells[at + 4]);
            let found = match name {
                "" => return None,
                _ if has_full_names => facts.named(ObjectKind::Table, name, catalog),
                _ => facts.object(ObjectKind::Table, [catalog, schema, name]),
            };
            Some(found.inspect(|&id| facts.set(id, AttributeKey::Type, if kind.ends_with("VIEW") { kind } else { "" })))
        };
        let (source, target) = (end(0).transpose()?, end(5).transpose()?);
        let [.., user, day, is_direct] = cells;
        if let (Some(source), Some(target)) = (source, target) {
            let columns = if cells[3].is_empty() || cells[8].is_empty() { ["", ""] } else { [cells[3], cells[8]] };
            let [source_column, column] = columns.map(|name| facts.builder.text(name));
            if (source, source_column) != (target, column) && seen.insert((source, source_column, target, column)) {
                let link = Link { kind: LinkKind::Lineage, source, source_column, column, origin: facts.origin };
                facts.builder[target].details_mut().links.push(link);
            }
        }
        if has_usage && !user.is_empty() {
            // Reading through a view uses no privilege on what lies behind it.
            for id in source.filter(|_| flag(is_direct) != Some(false)).into_iter().chain(target) {
                last_uses.add(facts, id, user, day)?;
            }
        }
        source.or(target).map(drop).ok_or(Skip::Needless("access by path, with no table"))
    })?;
    last_uses.finish(facts);
    Ok(())
}

pub const AUDIT: Recipe = Recipe {
    title: "audit log",
    fields: &[
        required("user_identity", &["user_identity.email", "email", "user_email", "user"]).role(Role::Present),
        required("action_name", &[]).telling(),
        required("request_params", &[]).role(Role::Present),
        DAY.role(Role::Required),
        optional("response", &["status_code"]),
    ],
    read: |rows, facts| {
        const USES: &[&str] = &["getTable", "generateTemporaryTableCredential"];
        facts.claim(ObjectId::METASTORE, Topic::Usage);
        facts.source().note("The audit log also records looking at a table's metadata, so it may overstate use.");
        let mut last_uses = LastUses::default();
        rows.each(facts, |facts, [identity, action, parameters, day, response]| {
            let user = if identity.starts_with('{') { member(identity, "email") } else { Some(identity) };
            let table = member(parameters, "full_name_arg").or_else(|| member(parameters, "table_full_name"));
            let status = member(response, "status_code").or_else(|| member(response, "statusCode")).unwrap_or(response);
            let (Some(user), Some(table)) = (user.filter(|user| !user.is_empty()), table) else { return Err(NO_USE) };
            if !USES.iter().any(|known| known.eq_ignore_ascii_case(action)) || status.starts_with(['4', '5']) {
                return Err(NO_USE);
            }
            let id = facts.named(ObjectKind::Table, table, "")?;
            last_uses.add(facts, id, user, day)
        })?;
        last_uses.finish(facts);
        Ok(())
    },
};

const NO_USE: Skip = Skip::Needless("not a successful use of a table");

/// A query over the audit log that has already picked out who used which table.
pub const READS: Recipe = Recipe {
    title: "table reads",
    fields: &[
        required("principal", &["user_identity.email", "email", "user_email", "user", "user_name"]),
        required("table_full_name", &["full_name_arg", "full_name", "table", "object"]),
        DAY.role(Role::Required).telling(),
    ],
    read: |rows, facts| {
        facts.claim(ObjectId::METASTORE, Topic::Usage);
        let mut last_uses = LastUses::default();
        rows.each(facts, |facts, [user, table, day]| {
            let id = facts.named(ObjectKind::Table, table, "")?;
            last_uses.add(facts, id, user, day)
        })?;
        last_uses.finish(facts);
        Ok(())
    },
};

/// A value of a struct or map, whether printed as JSON, by Python or by Spark (`{key -> value}`).
fn member<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (_, after) = text.split_once(key)?;
    let value =
        after.trim_start_matches(['"', '\'', ':', ',', '=', '-', '>', ' ']).split(['"', '\'', ',', '}']).next()?;
    (!matches!(value, "" | "null" | "None")).then_some(value)
}

/// Logs repeat a use many times a day; only the last day is kept.
#[derive(Default)]
struct LastUses {
    uses: HashMap<(ObjectId, Sym), Usage>,
    /// The last date as printed, and its day.
    recent: (String, Sym),
}

impl LastUses {
    fn add(&mut self, facts: &mut Facts, id: ObjectId, principal: &str, printed: &str) -> Outcome {
        if self.recent.0 != printed || printed.is_empty() {
            self.recent.1 = facts.builder.text(&time::day(printed).ok_or(Skip::Lost(time::UNREADABLE))?);
            printed.clone_into(&mut self.recent.0);
        }
        let usage = Usage { principal: facts.builder.principal(principal), day: self.recent.1, origin: facts.origin };
        let kept = self.uses.entry((id, usage.principal)).or_insert(usage);
        if facts.builder[kept.day] < facts.builder[usage.day] {
            *kept = usage;
        }
        Ok(())
    }

    fn finish(self, facts: &mut Facts) {
        for ((id, _), usage) in self.uses {
            facts.builder[id].details_mut().usage.push(usage);
        }
    }
}

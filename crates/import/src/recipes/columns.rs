//! Column inventories: `information_schema.columns`, `user_tab_columns` and `listColumns` frames.

use foldhash::HashMap;
use grantmap_model::{AttributeKey, ColumnFlags, ObjectId, ObjectKind, Topic};

use super::{CATALOG, COMMENT, Recipe, Role, SCHEMA, TABLE, describe, optional, required};
use crate::{
    error::Fault,
    facts::{Facts, Skip},
    rows::Rows,
    spelling::{flag, position},
    table_info, time,
};

pub const COLUMNS: Recipe = Recipe {
    title: "columns",
    fields: &[
        required("column", &["column_name", "col_name", "name"]).role(Role::Verbatim),
        TABLE,
        SCHEMA,
        CATALOG,
        optional("full_data_type", &["data_type", "column_type", "type"]).telling(),
        optional("position", &["ordinal_position"]),
        COMMENT,
        optional("nullable", &["is_nullable"]),
        optional("partition_index", &["is_partition"]),
        optional("is_bucket", &[]),
        optional("is_cluster", &[]),
        optional("refreshed_at", &["latest_metadata_refresh_date", "refreshed"]),
    ],
    read,
};

fn read(rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let is_whole = rows.has("catalog");
    if is_whole {
        facts.claim(ObjectId::METASTORE, Topic::Columns);
    }
    let has_index = rows.header_of("partition_index").is_some_and(|header| header.to_lowercase().contains("index"));
    let mut sections = Sections::default();
    let mut last_table = ObjectId::METASTORE;
    rows.each(facts, |facts, [name, table, schema, catalog, kind, place, comment, nullable, partition, bucket, cluster, refreshed]| {
        let id = facts.object(ObjectKind::Table, [catalog, schema, table])?;
        if std::mem::replace(&mut last_table, id) != id {
            if !is_whole {
                facts.claim(id, Topic::Columns);
            }
            record_refresh(facts, id, refreshed);
        }
        // Columns with no position all get the same one, which keeps their order and lets repeats merge.
        let place = position(place).unwrap_or(0);
        if name.is_empty() || name.starts_with('#') || !sections.0.is_empty() {
            sections.pass_over(facts, id, name, kind, place)?;
        }
        if is_whole && !facts.keeps_columns {
            return Ok(());
        }
        let mut column = table_info::column(facts, [name, kind, comment], place.into(), flag(nullable) != Some(false));
        let is_partition = if has_index { position(partition).is_some() } else { flag(partition) == Some(true) };
        let is_cluster = flag(bucket) == Some(true) || flag(cluster) == Some(true);
        column.flags = column.flags.with(ColumnFlags::PARTITION, is_partition).with(ColumnFlags::CLUSTER, is_cluster);
        facts.builder.column(id, column);
        Ok(())
    })
}

fn record_refresh(facts: &mut Facts, table: ObjectId, text: &str) {
    if text.is_empty() {
        return;
    }
    match time::instant(text) {
        Some(instant) => {
            facts.set(table, AttributeKey::RefreshedAt, &instant);
            facts.builder.taken_at(&instant);
        }
        None => facts.source().note(&format!("The refresh time was left out: it is {}.", time::UNREADABLE)),
    }
}

/// Frames made from `DESCRIBE` keep its headings, and the rows under them. For each table: the position at which its
/// columns end, and what the last heading says of the columns that it repeats.
#[derive(Default)]
struct Sections(HashMap<ObjectId, (u16, Option<ColumnFlags>)>);

impl Sections {
    /// Fails for a row that is not a column.
    fn pass_over(
        &mut self,
        facts: &mut Facts,
        table: ObjectId,
        name: &str,
        kind: &str,
        place: u16,
    ) -> Result<(), Skip> {
        if name.is_empty() || describe::is_heading(name, kind) {
            let (end, flag) = self.0.entry(table).or_insert((place, None));
            *end = place.min(*end);
            *flag = describe::section_flag(name, *flag);
            return Err(describe::HEADING);
        }
        let Some(&(_, flag)) = self.0.get(&table).filter(|&&(end, _)| place >= end) else { return Ok(()) };
        let mut columns = std::mem::take(&mut facts.builder[table].columns);
        let repeated = describe::repeated_name(name, kind);
        let is_repeat = flag.is_some_and(|flag| table_info::set_flag(facts, &mut columns, repeated, flag));
        facts.builder[table].columns = columns;
        match flag {
            _ if is_repeat => Err(describe::REPEAT),
            Some(_) if repeated == name && !kind.is_empty() => Ok(()),
            _ => Err(describe::HEADING),
        }
    }
}

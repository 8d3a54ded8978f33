//! The `*_tags` tables of `information_schema`.

use grantmap_model::{ObjectId, ObjectKind, Tag, Topic};

use super::{CATALOG, COLUMN, Field, Recipe, Role, SCHEMA, TABLE, optional, required};
use crate::{error::Fault, facts::Facts, rows::Rows};

const KEY: Field = required("tag", &["tag_name", "tag_key"]).telling();
const VALUE: Field = optional("tag_value", &["value"]);

pub const COLUMN_TAGS: Recipe = Recipe {
    title: "column tags",
    fields: &[KEY, VALUE, TABLE, SCHEMA, CATALOG, COLUMN],
    read: |rows, facts| read(ObjectKind::Table, rows, facts),
};

pub const TABLE_TAGS: Recipe =
    Recipe { title: "table tags", fields: &[KEY, VALUE, TABLE, SCHEMA, CATALOG], ..COLUMN_TAGS };

pub const VOLUME_TAGS: Recipe = Recipe {
    title: "volume tags",
    fields: &[KEY, VALUE, required("volume", &["volume_name"]), SCHEMA, CATALOG],
    read: |rows, facts| read(ObjectKind::Volume, rows, facts),
};

pub const SCHEMA_TAGS: Recipe = Recipe {
    title: "schema tags",
    fields: &[KEY, VALUE, SCHEMA.role(Role::Required), CATALOG],
    read: |rows, facts| read(ObjectKind::Schema, rows, facts),
};

pub const CATALOG_TAGS: Recipe = Recipe {
    title: "catalog tags",
    fields: &[KEY, VALUE, CATALOG.role(Role::Required)],
    read: |rows, facts| read(ObjectKind::Catalog, rows, facts),
};

fn read(kind: ObjectKind, rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let is_whole = rows.has("catalog");
    if is_whole {
        facts.claim(ObjectId::METASTORE, Topic::Tags);
    }
    rows.each(facts, |facts, [key, value, name, parent, grandparent, column]| {
        let id = facts.upwards(kind, [name, parent, grandparent])?;
        if !is_whole {
            facts.claim(id, Topic::Tags);
        }
        let [column, key, value] = [column, key, value].map(|text| facts.builder.text(text));
        facts.builder[id].details_mut().tags.push(Tag { column, key, value, origin: facts.origin });
        Ok(())
    })
}

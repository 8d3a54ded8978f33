//! What is still in the Hive metastore.

use super::{AS_IS, Schema, Variant, subjects};

const BY_YEAR: &[Variant] = &[("_2021", ""), ("_2022", ""), ("_2023", "")];
const WITH_BACKUP: &[Variant] = &[("", ""), ("_backup", "")];

pub const DATABASES: &[Schema] = &[
    Schema {
        name: "old_shop",
        owner: "admins",
        comment: "",
        table_owner: "data-platform",
        folder: "dbfs:/mnt/archive/shop",
        subjects: subjects::OLD_SALES,
        variants: WITH_BACKUP,
    },
    Schema {
        name: "old_finance",
        owner: "admins",
        comment: "",
        table_owner: "accounting",
        folder: "dbfs:/mnt/archive/finance",
        subjects: subjects::OLD_FINANCE,
        variants: BY_YEAR,
    },
    Schema {
        name: "clickstream",
        owner: "admins",
        comment: "",
        table_owner: "data-engineers",
        folder: "",
        subjects: subjects::CLICKSTREAM,
        variants: AS_IS,
    },
];

//! Unity Catalog in a few statements, so that the work runs on the warehouse.

use std::cell::{Cell, RefCell};

use futures_util::future::try_join;
use grantmap_model::{ObjectKind, Topic};

use super::{
    Crawl,
    catalogs::Leaf,
    record::{File, Scope},
};
use crate::{
    Error, Part, Statement,
    SystemTable::{self, *},
    Transport,
    client::Ending,
};

/// A statement takes a limited number of parameters.
const CATALOGS_AT_ONCE: usize = 100;

const OBJECTS_AND_GRANTS: [SystemTable; 10] = [
    Columns,
    TablePrivileges,
    Tables,
    Schemata,
    Volumes,
    Routines,
    CatalogPrivileges,
    SchemaPrivileges,
    VolumePrivileges,
    RoutinePrivileges,
];

/// Masks and filters come in two layouts, which are tried in turn.
const GOVERNANCE: [&[SystemTable]; 8] = [
    &[Parameters],
    &[CatalogTags],
    &[SchemaTags],
    &[TableTags],
    &[ColumnTags],
    &[VolumeTags],
    &[ColumnMasks, ColumnMasksAsDocumented],
    &[RowFilters, RowFiltersAsDocumented],
];

fn names(catalogs: &[Scope]) -> Vec<String> {
    catalogs.iter().map(|catalog| catalog.name.clone()).collect()
}

impl<T: Transport> Crawl<'_, T> {
    /// Gives the catalogs that are left for REST.
    pub(super) async fn in_bulk(&self, catalogs: &[Scope]) -> Result<Vec<Scope>, Error> {
        let Some(warehouse) = self.warehouse else { return Ok(catalogs.to_vec()) };
        // Of the rest, REST can at least show in full what the caller owns.
        let (seen, mut left): (Vec<_>, Vec<_>) = catalogs.iter().cloned().partition(|catalog| catalog.sees_all);
        for some in seen.chunks(CATALOGS_AT_ONCE) {
            let (is_whole, ()) = try_join(self.objects(warehouse, some), self.bulk_governance(warehouse, some)).await?;
            if !is_whole {
                left.extend_from_slice(some);
            }
        }
        Ok(left)
    }

    async fn objects(&self, warehouse: &str, catalogs: &[Scope]) -> Result<bool, Error> {
        let (is_whole, containers, leaves) =
            (Cell::new(true), RefCell::new(catalogs.to_vec()), RefCell::new(Vec::new()));
        let statement = |table| Statement::System { table, catalogs: names(catalogs) };
        self.each("Reading information_schema", OBJECTS_AND_GRANTS.into(), async |table| {
            let wanted: &[&str] = match table {
                Schemata => &["catalog_name", "schema_name"],
                Tables => &["table_catalog", "table_schema", "table_name", "table_type"],
                _ => &[],
            };
            let (rows, ending) = self.query(warehouse, &statement(table), wanted).await?;
            for row in rows.iter().filter(|row| row[1] != "information_schema") {
                let scope = |kind, parts: &[String]| Scope { kind, name: parts.join("."), sees_all: true };
                match row.get(3).map(|kind| kind.ends_with("VIEW")) {
                    None => containers.borrow_mut().push(scope(ObjectKind::Schema, row)),
                    Some(is_view) if is_view || self.plan.has(Part::TableDetails) => {
                        leaves.borrow_mut().push(Leaf {
                            scope: scope(ObjectKind::Table, &row[..3]),
                            is_view,
                            columns: Vec::new(),
                        });
                    }
                    Some(_) => {}
                }
            }
            if ending != Ending::Whole {
                is_whole.set(false);
                let why = Ending::Short(format!("{}. The REST API was asked instead.", ending.problem()));
                self.conclude(File::Sql(&statement(table)), &[], &[], &why)?;
            }
            Ok(())
        })
        .await?;
        // Inherited rows are left out, so no statement is complete without the others.
        if is_whole.get() {
            for table in OBJECTS_AND_GRANTS {
                self.conclude(File::Sql(&statement(table)), catalogs, table.topics(), &Ending::Whole)?;
            }
            self.each("Reading policies", containers.take(), async |scope| self.governance(&scope, false).await)
                .await?;
            self.each("Reading views", leaves.take(), async |leaf| self.details(&leaf, false).await).await?;
        }
        Ok(is_whole.get())
    }

    async fn bulk_governance(&self, warehouse: &str, catalogs: &[Scope]) -> Result<(), Error> {
        if !self.plan.has(Part::Governance) {
            return Ok(());
        }
        let endings = RefCell::new(Vec::new());
        self.each("Reading tags, masks and filters", GOVERNANCE.into(), async |layouts: &[SystemTable]| {
            for (at, &table) in layouts.iter().enumerate() {
                let statement = Statement::System { table, catalogs: names(catalogs) };
                let (_, ending) = self.query(warehouse, &statement, &[]).await?;
                if !matches!(ending, Ending::Refused(_)) || at + 1 == layouts.len() {
                    endings.borrow_mut().push((statement, table.topics(), ending));
                    break;
                }
            }
            Ok(())
        })
        .await?;
        let endings = endings.take();
        for (statement, topics, ending) in &endings {
            // Tags take five tables, and one that came whole must not speak for one that did not.
            let is_spoilt =
                *ending == Ending::Whole && endings.iter().any(|other| other.1 == *topics && other.2 != Ending::Whole);
            self.conclude(File::Sql(statement), catalogs, if is_spoilt { &[] } else { topics }, ending)?;
        }
        Ok(())
    }

    pub(super) async fn lineage(&self, catalogs: &[Scope]) -> Result<(), Error> {
        let Some(warehouse) = self.warehouse.filter(|_| self.plan.has(Part::Lineage)) else { return Ok(()) };
        for some in catalogs.chunks(CATALOGS_AT_ONCE) {
            let statements = vec![
                (Statement::TableLineage { catalogs: names(some) }, &[Topic::Lineage, Topic::Usage][..]),
                (Statement::ColumnLineage { catalogs: names(some) }, &[]),
            ];
            self.each("Reading lineage", statements, async |(statement, topics)| {
                let (_, ending) = self.query(warehouse, &statement, &[]).await?;
                self.conclude(File::Sql(&statement), some, topics, &ending)
            })
            .await?;
        }
        Ok(())
    }
}

//! Catalogs, schemas, tables and views, with their columns and grants.

use fastrand::Rng;

use super::{
    Estate, Principals, Shape, Sheet, storage,
    words::{COLUMNS, LAYERS, SUBJECTS},
};
use crate::dice::{percent, pick, skewed};

const EVERYONE: &str = "account users";
const TABLE: &str = "table_catalog,table_schema,table_name";

/// Grantee and privilege.
type Grants<'a> = Vec<(&'a str, &'static str)>;

struct Table {
    full_name: String,
    /// Each one's name, and its type as a CSV cell.
    columns: Vec<(String, &'static str)>,
}

struct Generator<'a> {
    estate: Estate,
    principals: &'a Principals,
    rng: Rng,
    tables_made: usize,
    /// The current catalog's tables, which views select from.
    earlier: Vec<Table>,
    tables: Sheet,
    columns: Sheet,
    views: Sheet,
    table_privileges: Sheet,
}

pub fn sheets(estate: Estate, principals: &Principals, rng: Rng) -> Vec<Sheet> {
    let mut catalogs = Sheet::new("catalogs.csv", "catalog_name,catalog_owner");
    let mut schemata = Sheet::new("schemata.csv", "catalog_name,schema_name,schema_owner");
    let mut catalog_privileges = privilege_sheet("catalog_privileges.csv", "catalog_name");
    let mut schema_privileges = privilege_sheet("schema_privileges.csv", "catalog_name,schema_name");
    let is_external = estate.shape == Shape::ExternalStorage;
    let (mut schema_keys, path) = (Vec::new(), if is_external { ",storage_path" } else { "" });
    let mut generator = Generator {
        estate,
        principals,
        rng,
        tables_made: 0,
        earlier: Vec::new(),
        tables: Sheet::new("tables.csv", &format!("{TABLE},table_type,table_owner{path}")),
        columns: Sheet::new(
            "columns.csv",
            &format!("{TABLE},column_name,ordinal_position,is_nullable,full_data_type,comment"),
        ),
        views: Sheet::new("views.csv", &format!("{TABLE},view_definition")),
        table_privileges: privilege_sheet("table_privileges.csv", TABLE),
    };
    for (number, schemas) in generator.layout().into_iter().enumerate() {
        let catalog = format!("{}_{number}", pick(&mut generator.rng, SUBJECTS));
        writeln!(catalogs, "{catalog},{}", principals.anyone(&mut generator.rng));
        let on_catalog = generator.catalog_grants();
        write_grants(&mut catalog_privileges, &catalog, &on_catalog, "NONE");
        generator.earlier.clear();
        for (number, tables) in schemas.into_iter().enumerate() {
            let schema = format!("{catalog},{}_{number}", pick(&mut generator.rng, LAYERS));
            writeln!(schemata, "{schema},{}", principals.anyone(&mut generator.rng));
            let on_schema = generator.schema_grants(&on_catalog);
            write_grants(&mut schema_privileges, &schema, &on_schema, "NONE");
            for number in 0..tables {
                let table = format!("{schema},{}_{number}", pick(&mut generator.rng, SUBJECTS));
                generator.table(&table);
                generator.table_grants(&table, &on_catalog, &on_schema);
            }
            schema_keys.push(schema);
        }
    }
    let Generator { tables, columns, views, table_privileges, mut rng, .. } = generator;
    let mut sheets = vec![catalogs, schemata, tables, columns, catalog_privileges, schema_privileges, table_privileges];
    sheets.extend(estate.views.then_some(views));
    sheets.extend(is_external.then(|| storage::sheets(&schema_keys, principals, &mut rng)).into_iter().flatten());
    sheets
}

fn privilege_sheet(name: &'static str, key: &str) -> Sheet {
    Sheet::new(name, &format!("grantor,grantee,{key},privilege_type,is_grantable,inherited_from"))
}

fn write_grants(sheet: &mut Sheet, key: &str, grants: &[(&str, &str)], inherited_from: &str) {
    for (grantee, privilege) in grants {
        writeln!(sheet, "user0@example.com,{grantee},{key},{privilege},NO,{inherited_from}");
    }
}

impl<'a> Generator<'a> {
    /// The number of tables in each schema of each catalog.
    fn layout(&mut self) -> Vec<Vec<usize>> {
        let tables = self.estate.size.users() * 10;
        if self.estate.shape == Shape::OneSchema {
            return vec![vec![tables * 2]];
        }
        let mut schemas = vec![1; tables / 50];
        for _ in schemas.len()..tables {
            schemas[skewed(&mut self.rng, tables / 50)] += 1;
        }
        let mut catalogs = vec![Vec::new(); (tables / 2_500).max(2)];
        let count = catalogs.len();
        for (number, schema) in schemas.into_iter().enumerate() {
            catalogs[if number < count { number } else { skewed(&mut self.rng, count) }].push(schema);
        }
        catalogs
    }

    fn catalog_grants(&mut self) -> Grants<'a> {
        let Self { principals, rng, .. } = self;
        let mut grants: Grants = (0..rng.usize(10..40)).map(|_| (principals.anyone(rng), "USE_CATALOG")).collect();
        let reader = principals.group(rng);
        grants.extend([(reader, "USE_CATALOG"), (reader, "USE_SCHEMA"), (reader, "SELECT")]);
        grants.push((principals.anyone(rng), pick(rng, &["ALL_PRIVILEGES", "MANAGE", "BROWSE"])));
        grants.extend(percent(rng, 40).then_some((EVERYONE, "USE_CATALOG")));
        self.settle(grants)
    }

    fn schema_grants(&mut self, on_catalog: &Grants<'a>) -> Grants<'a> {
        let Self { principals, rng, .. } = self;
        let mut grants = Grants::new();
        for _ in 0..rng.usize(3..10) {
            let grantee = if percent(rng, 60) { pick(rng, on_catalog).0 } else { principals.anyone(rng) };
            let privileges: &[_] = match rng.u32(..100) {
                0..40 => &["USE_SCHEMA"],
                40..75 => &["USE_SCHEMA", "SELECT"],
                75..90 => &["USE_SCHEMA", "SELECT", "MODIFY"],
                90..96 => &["SELECT"],
                _ => &["ALL_PRIVILEGES"],
            };
            // Few schemas are readable by everyone.
            let count = if grantee == EVERYONE && !percent(rng, 20) { 0 } else { privileges.len() };
            grants.extend(privileges[..count].iter().map(|&privilege| (grantee, privilege)));
        }
        grants.push((principals.group(rng), "USE_SCHEMA"));
        self.settle(grants)
    }

    fn table_grants(&mut self, key: &str, on_catalog: &Grants<'a>, on_schema: &Grants<'a>) {
        let Self { principals, rng, .. } = self;
        let mut grants = Grants::new();
        for _ in 0..skewed(rng, 7) {
            let grantee = if percent(rng, 50) { pick(rng, on_schema).0 } else { principals.anyone(rng) };
            grants.push((grantee, if percent(rng, 3) { "ALL_PRIVILEGES" } else { "SELECT" }));
            grants.extend(percent(rng, 22).then_some((grantee, "MODIFY")));
        }
        if self.estate.shape == Shape::UniqueUsers {
            grants.push((&principals.users[self.tables_made % principals.users.len()], "SELECT"));
        }
        let grants = self.settle(grants);
        write_grants(&mut self.table_privileges, key, &grants, "NONE");
        if self.estate.shape == Shape::InheritedRows {
            for (level, grants) in [("CATALOG", on_catalog), ("SCHEMA", on_schema)] {
                let applies = |grant: &(&str, &str)| !grant.1.starts_with("USE_") && grant.1 != "BROWSE";
                let inherited: Grants = grants.iter().copied().filter(applies).collect();
                write_grants(&mut self.table_privileges, key, &inherited, level);
            }
        }
    }

    /// Adds what the shape demands of every object, and leaves each grant once.
    fn settle(&self, mut grants: Grants<'a>) -> Grants<'a> {
        grants.extend((self.estate.shape == Shape::AllToAll).then_some((EVERYONE, "ALL_PRIVILEGES")));
        grants.sort_unstable();
        grants.dedup();
        grants
    }

    fn table(&mut self, key: &str) {
        self.tables_made += 1;
        let is_view = self.estate.views && self.tables_made.is_multiple_of(10) && !self.earlier.is_empty();
        let columns = if is_view { self.view(key) } else { self.new_columns() };
        let (kind, path) = match (is_view, self.estate.shape == Shape::ExternalStorage) {
            (true, has_path) => ("VIEW", if has_path { "," } else { "" }.to_owned()),
            (false, true) => ("EXTERNAL", format!(",{}", storage::folder(key))),
            (false, false) => ("MANAGED", String::new()),
        };
        writeln!(self.tables, "{key},{kind},{}{path}", self.principals.anyone(&mut self.rng));
        for (position, (name, data_type)) in columns.iter().enumerate() {
            write!(self.columns, "{key},{name},{position},YES,{data_type},");
            if percent(&mut self.rng, 50) {
                write!(self.columns, "\"The {}, as loaded\"", name.rsplit('_').next().unwrap_or(name));
            }
            writeln!(self.columns);
        }
        if self.estate.views {
            self.earlier.push(Table { full_name: key.replace(',', "."), columns });
        }
    }

    fn new_columns(&mut self) -> Vec<(String, &'static str)> {
        let rng = &mut self.rng;
        let count = if percent(rng, 1) { rng.usize(50..150) } else { rng.usize(3..16) };
        let first = rng.usize(..COLUMNS.len());
        let column = |position: usize| {
            let (word, data_type) = COLUMNS[(first + position) % COLUMNS.len()];
            let name = match position / COLUMNS.len() {
                _ if self.estate.shape == Shape::DistinctColumns => format!("c{}_{position}_{word}", self.tables_made),
                _ if percent(rng, 15) => format!("{}_{:06x}_{word}", pick(rng, SUBJECTS), rng.u32(..1 << 24)),
                0 => word.to_owned(),
                round => format!("v{round}_{word}"),
            };
            (name, data_type)
        };
        (0..count).map(column).collect()
    }

    /// Writes a definition over earlier tables and views, and returns its columns.
    fn view(&mut self, key: &str) -> Vec<(String, &'static str)> {
        let [base, other] = [(); 2].map(|()| &self.earlier[self.rng.usize(..self.earlier.len())]);
        let mut columns = base.columns.clone();
        let names = columns.iter().map(|(name, _)| format!("a.{name}")).collect::<Vec<_>>().join(", ");
        let (from, first) = (&base.full_name, &base.columns[0].0);
        let added = format!("derived_{}", self.tables_made);
        let query = match self.rng.u32(..4) {
            0 => format!("SELECT * FROM {from}"),
            1 => format!("SELECT {names} FROM {from} a WHERE a.{first} IS NOT NULL"),
            2 => {
                columns.push((added.clone(), "bigint"));
                format!("WITH a AS (SELECT * FROM {from}) SELECT {names}, count(*) AS {added} FROM a GROUP BY ALL")
            }
            _ => {
                columns.push((added.clone(), "string"));
                let (joined, column) = (&other.full_name, &other.columns[0].0);
                format!(
                    "SELECT {names}, lower(b.{column}) AS {added} FROM {from} a JOIN {joined} b ON a.{first} = b.{column}"
                )
            }
        };
        writeln!(self.views, "{key},\"{query}\"");
        columns
    }
}

//! Finds the header of a table, the recipe that it fits, and the column of each field.

use std::{cmp::Reverse, sync::LazyLock};

use super::{Field, RECIPES, Recipe, Role, roster};
use crate::{
    Mapping, UnknownTable,
    error::Fault,
    limits,
    spelling::{is_word, squash},
    table::Batch,
};

/// Headers that say nothing about what a table is: pandas' index, and the bookkeeping of `information_schema`.
const NEUTRAL: &[&str] = &[
    "",
    "index",
    "unnamed0",
    "c0",
    "level0",
    "indexlevel0",
    "grantor",
    "isgrantable",
    "created",
    "createdby",
    "lastaltered",
    "lastalteredby",
    "comment",
    "note",
    "notes",
    "remark",
    "remarks",
];
/// Words in the header of a column that names something smaller than a schema.
const NARROWER: &[&str] = &[
    "table",
    "tbl",
    "view",
    "volume",
    "routine",
    "function",
    "model",
    "object",
    "securable",
    "column",
    "name",
    "asset",
];

pub struct Layout {
    pub recipe: &'static Recipe,
    pub header: Vec<String>,
    /// The header's place in its batch.
    pub header_row: usize,
    /// For each field.
    pub columns: Vec<Option<usize>>,
}

impl Layout {
    fn new(recipe: &'static Recipe, header: &[String], header_row: usize) -> Self {
        Self { recipe, header: header.to_vec(), header_row, columns: vec![None; recipe.fields.len()] }
    }

    /// Gives each field that has no column the best one that is still free.
    fn bind(&mut self, squashed: &[String]) {
        for (at, field) in self.recipe.fields.iter().enumerate() {
            let free_column = |name: &&str| {
                (0..squashed.len())
                    .find(|&column| is_word(&squashed[column], name) && !self.columns.contains(&Some(column)))
            };
            self.columns[at] =
                self.columns[at].or_else(|| [field.name].iter().chain(field.headers).find_map(free_column));
        }
    }

    /// The same header, read by another recipe.
    pub(super) fn read_as(&self, recipe: &'static Recipe) -> Self {
        let mut layout = Self::new(recipe, &self.header, self.header_row);
        layout.bind(&squash_all(&self.header));
        layout
    }

    pub(super) fn column_of(&self, field: &str) -> Option<usize> {
        self.columns[self.recipe.fields.iter().position(|known| known.name == field)?]
    }

    pub fn header_of(&self, field: &str) -> Option<&str> {
        Some(&self.header[self.column_of(field)?])
    }

    pub fn extend(&mut self, new_columns: &[String]) {
        if !new_columns.is_empty() {
            self.header.extend_from_slice(new_columns);
            self.bind(&squash_all(&self.header));
        }
    }

    fn lacking(&self) -> Option<&'static str> {
        let fields = || self.recipe.fields.iter().zip(&self.columns);
        let is_lacking = |(field, column): &(&Field, &Option<usize>)| match field.role {
            Role::OneOf(_) => fields().all(|(other, column)| other.role != field.role || column.is_none()),
            _ => field.is_required() && column.is_none(),
        };
        fields().find(is_lacking).map(|(field, _)| field.name)
    }

    fn fits(&self, squashed: &[String]) -> bool {
        let is_left_over =
            |&(at, name): &(usize, &String)| !self.columns.contains(&Some(at)) && !NEUTRAL.contains(&&**name);
        let mut left_over = squashed.iter().enumerate().filter(is_left_over);
        let is_told = self.recipe.fields.iter().zip(&self.columns).any(|(field, at)| field.is_telling && at.is_some());
        // A grant on a table must never pass for one on its schema because the table's column has an odd header.
        let required = || self.recipe.fields.iter().filter(|field| field.role != Role::Optional);
        let names_object = required().any(|field| {
            !matches!(field.name, "principal" | "privilege" | "tag" | "catalog" | "schema" | "col_name" | "data_type")
        });
        self.lacking().is_none()
            && left_over.all(|(_, name)| is_told && (names_object || !NARROWER.iter().any(|word| name.contains(word))))
    }
}

fn squash_all(header: &[String]) -> Vec<String> {
    header.iter().map(|name| squash(name)).collect()
}

/// Of the first rows, the header is the one that names the most fields.
pub fn recognise<'a>(batch: &Batch, mappings: impl Iterator<Item = &'a Mapping>) -> Result<Layout, Fault> {
    let filled = (0..batch.rows.len()).filter(|&at| batch.row(at).filled() > 0).take(limits::TITLE_ROWS);
    let cells = |at: usize| batch.row(at).cells().take(limits::COLUMNS + 1).map(str::to_owned).collect();
    let top: Vec<(usize, Vec<String>)> = filled.map(|at| (at, cells(at))).collect();
    if top.iter().any(|(_, cells)| cells.len() > limits::COLUMNS) {
        return Err(Fault::too_wide());
    }
    for mapping in mappings {
        if let Some(layout) = mapped(&top, mapping)? {
            return Ok(layout);
        }
    }
    let fitting = top.iter().filter_map(|(at, header)| {
        let squashed = squash_all(header);
        if !squashed.iter().any(|name| REQUIRED_HEADERS.contains(name)) {
            return None;
        }
        RECIPES.iter().find_map(|recipe| {
            let mut layout = Layout::new(recipe, header, *at);
            layout.bind(&squashed);
            layout.fits(&squashed).then_some(layout)
        })
    });
    // A title such as "Catalog" is no header for the wider rows below it.
    let is_wide_enough = |layout: &Layout| {
        let named = layout.header.iter().filter(|name| !name.is_empty()).count();
        let mut below = top.iter().filter(|(at, _)| *at > layout.header_row);
        named > 1 || below.all(|(at, _)| batch.row(*at).filled() <= layout.header.len().min(2))
    };
    let best = fitting.filter(is_wide_enough).min_by_key(|layout| Reverse(layout.columns.iter().flatten().count()));
    roster::settle(best.ok_or_else(|| unknown(batch, &top))?, batch)
}

/// A row with none of these is not worth trying against every recipe.
static REQUIRED_HEADERS: LazyLock<foldhash::HashSet<String>> = LazyLock::new(|| {
    let fields = RECIPES.iter().flat_map(|recipe| recipe.fields).filter(|field| field.role != Role::Optional);
    fields.flat_map(|field| field.headers.iter().copied().chain([field.name])).map(squash).collect()
});

fn mapped(top: &[(usize, Vec<String>)], mapping: &Mapping) -> Result<Option<Layout>, Fault> {
    let refuse = |cause: String| Fault::new(cause, "Correct the column mapping.");
    let recipe = RECIPES.iter().find(|recipe| is_word(&mapping.recipe, recipe.title));
    let recipe = recipe.ok_or_else(|| refuse(format!("There is no kind of table called `{}`.", mapping.recipe)))?;
    let chosen = || mapping.columns.iter().filter(|(_, column)| !column.is_empty());
    let find = |header: &[String], column: &String| {
        let exact = header.iter().position(|name| name == column);
        exact.or_else(|| header.iter().position(|name| squash(name) == squash(column)))
    };
    let mut cause = "No row has all the headers that the column mapping names.".to_owned();
    for (at, header) in top.iter().filter(|(_, header)| chosen().all(|(_, column)| find(header, column).is_some())) {
        let mut layout = Layout::new(recipe, header, *at);
        for (name, column) in chosen() {
            let field = recipe.fields.iter().position(|field| is_word(name, field.name));
            let field = field.ok_or_else(|| refuse(format!("`{}` has no field `{name}`.", recipe.title)))?;
            layout.columns[field] = find(header, column);
        }
        layout.bind(&squash_all(header));
        match layout.lacking() {
            Some(field) => cause = format!("The column mapping gives no column for `{field}`."),
            None => return Ok(Some(layout)),
        }
    }
    if mapping.file.is_empty() { Ok(None) } else { Err(refuse(cause)) }
}

pub(super) fn unknown(batch: &Batch, top: &[(usize, Vec<String>)]) -> Fault {
    let filled = |at: usize| batch.row(at).filled();
    let widest = top.iter().map(|&(at, _)| filled(at)).max().unwrap_or(0);
    // One cell may be empty, above an index.
    let is_header = |(at, cells): &(usize, Vec<String>)| filled(*at) + usize::from(cells[0].is_empty()) >= widest;
    let Some(place) = top.iter().position(is_header) else { return Fault::foreign("The file holds no rows.") };
    let shorten =
        |(_, cells): &(usize, Vec<String>)| cells.iter().map(|cell| cell.chars().take(200).collect()).collect();
    let table =
        UnknownTable { header: top[place].1.clone(), rows: top[place + 1..].iter().take(5).map(shorten).collect() };
    Fault::unknown_table(table).at(batch.row(top[place].0).number)
}

//! What the company has, as small tables. Principals go by the short names that [`people::login`] expands.

pub mod columns;
pub mod grants;
pub mod legacy;
pub mod people;
mod subjects;
pub mod unity;

/// A table's name, comment and column names.
type Subject = (&'static str, &'static str, &'static str);

/// What to add to a subject's name, and to its columns, to make one table of it.
type Variant = (&'static str, &'static str);

const AS_IS: &[Variant] = &[("", "")];

pub struct Schema {
    pub name: &'static str,
    pub owner: &'static str,
    pub comment: &'static str,
    table_owner: &'static str,
    /// The folder that holds its tables, if they are external.
    folder: &'static str,
    /// It has one table for each subject and variant.
    subjects: &'static [Subject],
    variants: &'static [Variant],
}

pub struct Table {
    pub name: String,
    pub owner: &'static str,
    pub comment: &'static str,
    /// Empty for a managed table.
    pub location: String,
    pub columns: String,
}

impl Schema {
    pub fn tables(&self) -> impl Iterator<Item = Table> {
        self.subjects.iter().flat_map(move |&(subject, comment, columns)| {
            self.variants.iter().map(move |(suffix, more_columns)| {
                let name = format!("{subject}{suffix}");
                let full_name = format!("{}.{name}", self.name);
                let individual = grants::INDIVIDUAL_OWNERS.iter().find(|(table, _)| *table == full_name);
                Table {
                    owner: individual.map_or(self.table_owner, |&(_, owner)| owner),
                    comment,
                    location: if self.folder.is_empty() { String::new() } else { format!("{}/{name}", self.folder) },
                    columns: format!("{columns} {more_columns}"),
                    name,
                }
            })
        })
    }
}

//! Column names keep their letter case and match without it (UC-39).

use std::{
    cmp::Ordering,
    hash::{Hash, Hasher},
    ops::Deref,
    sync::Arc,
};

use grantmap_model::names;

#[derive(Clone, Debug)]
pub struct ColumnName(Arc<str>);

impl ColumnName {
    /// Stands for the columns of a table that nothing lists.
    pub fn rest() -> Self {
        Self::from("*")
    }

    pub fn is_rest(&self) -> bool {
        &*self.0 == "*"
    }

    pub fn is(&self, other: &str) -> bool {
        names::same_column(self, other)
    }
}

impl From<&str> for ColumnName {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl Deref for ColumnName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq for ColumnName {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.is(other)
    }
}

impl Eq for ColumnName {}

impl Hash for ColumnName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        names::lower(self).hash(state);
    }
}

impl Ord for ColumnName {
    fn cmp(&self, other: &Self) -> Ordering {
        names::lower(self).cmp(&names::lower(other))
    }
}

impl PartialOrd for ColumnName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

//! Facts about a Databricks estate, each with the place where it was recorded.
//!
//! Readers fill a [`Builder`]; [`Builder::finish`] merges repeated facts and gives a [`Snapshot`], which is what the
//! engine reads and what is saved. Nothing here decides who has access.

mod builder;
mod column;
mod coverage;
mod excerpt;
mod finish;
mod format;
mod governance;
mod identity;
pub mod names;
mod object;
mod references;
mod reword;
mod snapshot;
mod stored;
mod strings;
mod workspace;

pub use builder::Builder;
pub use column::{Column, ColumnFlags, is_vaguer};
pub use coverage::{Covered, Disagreement, Extent, Origin, Skipped, Source, SourceId, Topic};
pub use excerpt::Depth;
pub use format::{FORMAT_NAME, FORMAT_VERSION, FormatError, json_schema};
pub use governance::{Binding, CloudRole, ColumnMatch, Details, Guard, Link, LinkKind, Policy, PolicyKind, Tag, Usage};
pub use identity::{Delegation, DelegationKind, GroupScope, Identity, IdentityKind, Membership};
pub use object::{Attribute, AttributeKey, Grant, GrantBasis, Object, ObjectId, ObjectKind};
pub use snapshot::Snapshot;
pub use strings::{Strings, Sym};

//! Databricks SQL: what a query reads, how values flow through it, and what a governance script changes.

mod analysis;
mod condition;
mod facts;
mod lexer;
mod name;
mod parse;
mod passage;
mod policy;
mod references;
mod reword;
mod script;

pub use analysis::{Analyzer, Derivation, Flow, Returned};
pub use condition::{Condition, Holds, ReaderTest, TestKind};
pub use facts::{Facts, resolve};
pub use name::ColumnName;
pub use parse::QueryError;
pub use passage::{Form, Kept, Passage};
pub use policy::tag_condition;
pub use references::{Reference, References, body_references, references};
pub use reword::{Piece, is_sql_word, reword};
pub use script::{NotebookError, Refusal, SCRIPT_RECIPE, Script, is_script, run_scripts};

pub mod answers;
pub mod check;
pub mod facts;
pub mod lineage;
pub mod serve;

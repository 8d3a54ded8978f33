pub mod answers;
pub mod facts;
pub mod lineage;
pub mod serve;

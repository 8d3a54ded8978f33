pub mod answers;
pub mod check;
pub mod collect;
pub mod export;
pub mod facts;
pub mod lineage;
pub mod probe;
pub mod serve;

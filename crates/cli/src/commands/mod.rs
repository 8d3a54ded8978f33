pub mod answers;
pub mod facts;
pub mod serve;

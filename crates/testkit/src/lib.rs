//! Generated estates and a slow reference evaluator, for tests and benchmarks.

mod dice;
pub mod estate;
pub mod facts;
pub mod reference;

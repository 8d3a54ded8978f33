//! Generated estates and a slow reference evaluator, for tests and benchmarks.

pub mod estate;

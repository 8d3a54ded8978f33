//! The built-in rules, one family to a file. Each finds its cases, and words its findings when asked.

pub(super) mod accounts;
pub(super) mod blocked;
pub(super) mod grants;
mod inputs;
mod levels;
pub(super) mod redundant;
pub(super) mod sensitive;
mod storage;
pub(super) mod unused;
pub(super) mod views;

use super::audit::Audit;

pub(super) fn run(audit: &mut Audit) {
    inputs::find(audit);
    storage::find(audit);
    grants::find(audit);
    accounts::find(audit);
    blocked::find(audit);
    redundant::find(audit);
    unused::find(audit);
    views::find(audit);
}

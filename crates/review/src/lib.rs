//! Access reviews. It does no I/O: times and random ids come from the caller.
//!
//! | To get | Use |
//! |---|---|
//! | The review file: read, write, merge | [`Review`] |
//! | What there is to decide, and deciding it | [`Campaign`] |
//! | The SQL for what was revoked, and whether it happened | [`Campaign::revocation_script`], [`Review::follow_up`] |
//! | Leavers, movers and unmatched accounts | [`Staff`] |
//! | The same facts without people's names | [`Pseudonyms`] |

mod campaign;
mod digest;
mod file;
mod ledger;
mod pseudonyms;
mod revocations;
mod scope;
mod staff;

pub use crate::{
    campaign::{
        Campaign, Context, Flag, ItemFilter, ItemRow, Plan, Recorded, Step, StepError, Summary, Tally, items_digest,
    },
    digest::snapshot_sha256,
    file::{Act, AssignBy, Choice, Entry, FORMAT_NAME, FileError, Review, SnapshotId, Stamp},
    ledger::{Decision, LogLine, SignOff, Status},
    pseudonyms::Pseudonyms,
    revocations::{FollowUp, follow_up_sheet},
    scope::Scope,
    staff::{Concern, ConcernRow, Staff, Standing},
};

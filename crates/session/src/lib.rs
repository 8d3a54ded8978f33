//! What the page may ask about a loaded estate, and the code that answers. Nothing here touches a browser.
//!
//! A request is a struct that implements [`Answer`] and has a line in `requests!` below. The page links only the types,
//! because it never calls `answer`. [`wire`] says how requests travel, and how to time them.

mod access;
mod changes;
mod evidence;
mod explain;
mod export;
mod findings;
mod imports;
mod last;
mod load;
mod matrix;
mod objects;
mod overview;
mod paging;
mod pictures;
mod principals;
mod pseudonyms;
mod review;
mod sensitive;
mod staff;
mod storage;
mod what_if;
pub mod wire;

use std::{cell::RefCell, collections::HashMap, io};

use grantmap_engine::{Action, Engine, LookupError, Matrix, PrincipalId, Tally, WhatIf, WhatIfError, WidestSearch};
use grantmap_import::{Question, Roster};
use grantmap_model::ObjectId;
use grantmap_review::Pseudonyms;
use serde::{Serialize, de::DeserializeOwned};

pub use crate::{
    access::*, changes::*, evidence::*, explain::*, export::*, findings::*, imports::*, load::*, matrix::*, objects::*,
    overview::*, paging::*, pictures::*, principals::*, pseudonyms::*, review::*, sensitive::*, staff::*, storage::*,
    what_if::*,
};

/// One loaded estate, and what is remembered between requests to make scrolling cheap.
pub struct Session {
    engine: Engine,
    provenance: Provenance,
    questions: Vec<Question>,
    rosters: Vec<Roster>,
    staff: last::Last<Staffing, Matched>,
    reviewing: Option<Reviewing>,
    /// Present if the engine's facts have pseudonyms in place of people's names.
    pseudonyms: Option<RefCell<Pseudonyms>>,
    matrix: Matrix,
    checked: Checked,
    leaks: Option<(Leaks, Paged<grantmap_engine::RawExposure>)>,
    earlier: Option<Earlier>,
    /// The last SQL that was tried, and what came of it.
    tried: Option<(String, WhatIf)>,
    widest: Option<WidestSearch>,
    /// So that scrolling a list of principals works out only the rows that are new.
    reaches: HashMap<PrincipalId, Vec<(Action, Tally)>>,
    /// The last text that objects were filtered by, and those that fit it.
    found_objects: Option<(String, Vec<ObjectId>)>,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("Nothing is loaded.")]
    NothingLoaded,
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error("The policy is not valid, so nothing was checked.\n{0}")]
    Policy(#[from] grantmap_engine::findings::PolicyError),
    #[error(transparent)]
    WhatIf(#[from] WhatIfError),
    #[error("No review is open.")]
    NoReview,
    #[error("The review cannot be opened: {0}.")]
    ReviewFile(#[from] grantmap_review::FileError),
    #[error("A review records real names, so it cannot be changed while pseudonyms are on.")]
    Pseudonymous,
    #[error("{0}")]
    Explained(String),
    #[error("There is no request named “{0}”.")]
    UnknownRequest(String),
    #[error("The request is malformed: {0}.")]
    Malformed(#[from] serde_json::Error),
    #[error("It could not be written: {0}.")]
    Unwritten(#[from] io::Error),
}

pub trait Answer: Serialize + DeserializeOwned + 'static {
    type Reply: Serialize + DeserializeOwned + Send + Sync + 'static;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal>;

    /// A long job does a slice of its work for each request, and the page asks again until this is true.
    fn is_final(_reply: &Self::Reply) -> bool {
        true
    }
}

/// An [`Answer`] that the worker knows by name.
pub trait Request: Answer {
    const NAME: &str;
}

macro_rules! requests {
    ($($request:ident,)*) => {
        $(impl Request for $request {
            const NAME: &str = stringify!($request);
        })*

        impl Session {
            pub fn answer_json(&mut self, name: &str, json: &str) -> Result<String, Refusal> {
                match name {
                    $($request::NAME => Ok(serde_json::to_string(&serde_json::from_str::<$request>(json)?.answer(self)?)?),)*
                    _ => Err(Refusal::UnknownRequest(name.to_owned())),
                }
            }
        }
    };
}

requests! {
    AboutLocation,
    AboutCause,
    AboutFinding,
    AboutInputs,
    AboutItem,
    AboutObject,
    AboutPrincipal,
    AboutReview,
    AboutRoster,
    Access,
    AccountList,
    Affected,
    Causes,
    ChangedColumns,
    Changes,
    Columns,
    Compare,
    Compose,
    Concerns,
    Copies,
    DemoReview,
    Differences,
    Draw,
    Explain,
    FindingCounts,
    FindingList,
    FollowUps,
    Grants,
    Groups,
    Hubs,
    IdentityGaps,
    Imports,
    Leaks,
    Marks,
    Locations,
    ManifestHash,
    MatrixWindow,
    Members,
    Objects,
    OpenReview,
    Overview,
    Principals,
    PrivilegedList,
    Propose,
    ReviewItems,
    ReviewLog,
    Revocations,
    Reword,
    Schema,
    Search,
    SensitiveColumns,
    Shifts,
    StartReview,
    SuggestPrincipals,
    TrySql,
    ViewAs,
    TablesAt,
    TakeStep,
    WidestAccess,
}

//! The open review. The page keeps its files, and gives them to each new worker.

mod demo;
mod items;
mod results;

use grantmap_review::{AssignBy, Campaign, Context, FollowUp, LogLine, Plan, Review, Scope, Staff, Stamp, Summary};
use serde::{Deserialize, Serialize};

pub use self::{demo::DemoReview, items::*, results::*};
use crate::{Answer, Refusal, Session, Staffing, last::Last};

pub(crate) struct Reviewing {
    campaign: Campaign,
    /// What the items were weighed by. `None` once that has changed.
    staffing: Option<Staffing>,
    /// Counts the times that items were ranked, each of which gives them other places.
    ranking: u32,
    listed: Option<(Listing, Vec<u32>)>,
    /// By the number of entries.
    follow_up: Last<usize, Vec<FollowUp>>,
    /// Likewise.
    log: Last<usize, Vec<LogLine>>,
}

impl Reviewing {
    pub(crate) fn weigh_again(&mut self) {
        self.staffing = None;
    }
}

impl Session {
    pub fn review(&self) -> Option<&Campaign> {
        self.reviewing.as_ref().map(|open| &open.campaign)
    }

    fn open_review(&self) -> Result<&Reviewing, Refusal> {
        self.reviewing.as_ref().ok_or(Refusal::NoReview)
    }

    fn lay_out(&mut self, staffing: Staffing, make: impl FnOnce(Context) -> Campaign) -> Result<&Review, Refusal> {
        // Until a question about its dates is answered the roster is left out, and the review's page says so.
        let (staff, nobody) = (self.staff(&staffing)?, Staff::default());
        let staff = (*staff).as_ref().unwrap_or(&nobody);
        let campaign = make(Context { engine: &self.engine, earlier: self.earlier_engine(), staff });
        let ranking = self.reviewing.as_ref().map_or(0, |open| open.ranking + 1);
        let open = Reviewing {
            campaign,
            ranking,
            staffing: Some(staffing),
            listed: None,
            follow_up: Last::default(),
            log: Last::default(),
        };
        Ok(self.reviewing.insert(open).campaign.review())
    }
}

/// Merges these copies of one review, with the open one if it is the same. With none, it closes the open one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenReview {
    pub files: Vec<String>,
    pub staffing: Staffing,
}

impl Answer for OpenReview {
    type Reply = ();

    fn answer(self, session: &mut Session) -> Result<(), Refusal> {
        let mut copies = self.files.iter().map(|text| Review::read(text)).collect::<Result<Vec<_>, _>>()?;
        if let Some(pseudonyms) = &mut session.pseudonyms {
            copies = copies.into_iter().map(|copy| pseudonyms.get_mut().hide_review(copy)).collect();
        }
        let id = copies.first().map(|copy| &copy.started.id);
        session.reviewing.take_if(|open| Some(&open.campaign.review().started.id) != id);
        match &mut session.reviewing {
            Some(open) if open.staffing.as_ref() == Some(&self.staffing) => {
                _ = open.campaign.merge(&session.engine, copies)?
            }
            open => {
                let Some(mut review) =
                    open.as_ref().map(|open| open.campaign.review().clone()).or_else(|| copies.pop())
                else {
                    return Ok(());
                };
                review.merge(copies)?;
                session.lay_out(self.staffing, |context| Campaign::open(context, review))?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StartReview {
    pub name: String,
    /// As typed.
    pub scope: Vec<String>,
    pub assign_by: AssignBy,
    pub stamp: Stamp,
    pub staffing: Staffing,
}

impl Answer for StartReview {
    /// The review file.
    type Reply = String;

    fn answer(self, session: &mut Session) -> Result<String, Refusal> {
        session.refuse_under_pseudonyms()?;
        let plan = Plan { name: self.name, scope: Scope::of(&session.engine, &self.scope)?, assign_by: self.assign_by };
        Ok(session.lay_out(self.staffing, |context| Campaign::start(context, plan, self.stamp))?.write())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutReview {
    /// Tells one state of the review from the next, so that the page asks again.
    pub revision: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ReviewProfile {
    pub summary: Summary,
    pub ranking: u32,
    pub has_earlier: bool,
    /// The roster's dates could be read two ways, so it was left out.
    pub lacks_roster: bool,
}

impl Answer for AboutReview {
    type Reply = ReviewProfile;

    fn answer(self, session: &mut Session) -> Result<ReviewProfile, Refusal> {
        let open = session.open_review()?;
        let staff = open.staffing.as_ref().map(|staffing| session.staff(staffing)).transpose()?;
        Ok(ReviewProfile {
            summary: open.campaign.summary(),
            ranking: open.ranking,
            has_earlier: session.earlier.is_some(),
            lacks_roster: staff.is_some_and(|staff| staff.is_err()),
        })
    }
}

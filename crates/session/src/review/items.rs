//! Listing the items of the open review, and deciding them.

use grantmap_engine::Engine;
use grantmap_review::{Campaign, ItemFilter, ItemRow, Recorded, Stamp, Status, Step};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span};

/// The items that fitted a filter when it was set. Deciding one does not take it out, so rows never move under a key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub filter: ItemFilter,
    /// As [`crate::ReviewProfile`] gives it.
    pub ranking: u32,
    /// Another number filters afresh.
    pub turn: u32,
}

impl Session {
    fn listed(&mut self, listing: Listing) -> Result<(&Engine, &mut Campaign, &[u32]), Refusal> {
        let open = self.reviewing.as_mut().ok_or(Refusal::NoReview)?;
        open.listed.take_if(|(known, _)| *known != listing);
        let (_, items) = open.listed.get_or_insert_with(|| {
            let items = open.campaign.matching(&self.engine, &listing.filter);
            (listing, items)
        });
        Ok((&self.engine, &mut open.campaign, items))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewItems {
    pub listing: Listing,
    pub revision: u32,
    pub span: Span,
}

impl Answer for ReviewItems {
    /// Each with its place in the listing.
    type Reply = Paged<(usize, ItemRow)>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let (engine, campaign, items) = session.listed(self.listing)?;
        let mut places = self.span.first..;
        Ok(self.span.page(items, |&item| (places.next().unwrap_or_default(), campaign.row(engine, item))))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutItem {
    pub listing: Listing,
    pub revision: u32,
    pub place: usize,
}

impl Answer for AboutItem {
    /// The item, and the SQL that would revoke it, if a what-if can try that.
    type Reply = Option<(ItemRow, Option<String>)>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let (engine, campaign, items) = session.listed(self.listing)?;
        Ok(items.get(self.place).map(|&item| (campaign.row(engine, item), campaign.trial_sql(engine, item))))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Selection {
    /// Places in the listing.
    These(Vec<usize>),
    /// All of the listing. A decision leaves alone those that have one already.
    All,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TakeStep {
    pub stamp: Stamp,
    pub step: Step,
    /// For a decision or an assignment.
    pub items: Option<(Listing, Selection)>,
}

impl Answer for TakeStep {
    type Reply = Result<Recorded, grantmap_review::StepError>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        session.refuse_under_pseudonyms()?;
        let mut chosen = Vec::new();
        if let Some((listing, selection)) = self.items {
            if listing.ranking != session.open_review()?.ranking {
                return Err(Refusal::Explained(
                    "The list was ranked again meanwhile, so pick the items anew.".to_owned(),
                ));
            }
            let (_, campaign, items) = session.listed(listing)?;
            let is_open =
                |&item: &u32| !matches!(self.step, Step::Decide { .. }) || campaign.status(item) == Status::Undecided;
            chosen = match selection {
                Selection::These(places) => places.into_iter().filter_map(|place| items.get(place).copied()).collect(),
                Selection::All => items.iter().copied().filter(is_open).collect(),
            };
        }
        let open = session.reviewing.as_mut().ok_or(Refusal::NoReview)?;
        Ok(open.campaign.take(&session.engine, self.stamp, self.step, &chosen))
    }
}

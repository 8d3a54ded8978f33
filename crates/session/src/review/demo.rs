//! The made-up company's review of its previous quarter, played through as its reviewers would.

use grantmap_demo::review::{AUDITOR, NAME, REVOKED, SECOND};
use grantmap_engine::Engine;
use grantmap_review::{AssignBy, Campaign, Choice, Context, ItemFilter, Plan, Scope, Staff, Stamp, Status, Step};
use serde::{Deserialize, Serialize};

use crate::{Answer, Refusal, Session, changes::import_earlier};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DemoReview;

impl Answer for DemoReview {
    /// The review file.
    type Reply = String;

    fn answer(self, _: &mut Session) -> Result<String, Refusal> {
        let engine = &Engine::new(import_earlier(None)?);
        let mut minutes = 0..;
        let mut stamp = |by: &str| {
            let minute = minutes.next().unwrap_or_default();
            Stamp { id: format!("demo-{minute}"), by: by.to_owned(), at: format!("2026-10-05T09:{minute:02}:00.000Z") }
        };
        let plan = Plan { name: NAME.to_owned(), scope: Scope::default(), assign_by: AssignBy::Owner };
        let mut campaign =
            Campaign::start(Context { engine, earlier: None, staff: &Staff::default() }, plan, stamp(AUDITOR));
        let decide = |choice, reason: &str, ticket: &str| Step::Decide {
            choice,
            reason: reason.to_owned(),
            ticket: ticket.to_owned(),
        };
        let revocations =
            REVOKED.iter().map(|&(text, reason, ticket)| (AUDITOR, text, decide(Choice::Revoke, reason, ticket)));
        let the_rest = [AUDITOR, SECOND]
            .map(|by| (by, "", decide(Choice::Keep, "Needed for the role, as its owner confirms", "")));
        for (by, text, step) in revocations.chain(the_rest).chain([(AUDITOR, "", Step::SignOff)]) {
            let items = campaign.matching(
                engine,
                &ItemFilter { text: text.to_owned(), status: Some(Status::Undecided), ..ItemFilter::default() },
            );
            campaign.take(engine, stamp(by), step, &items).map_err(|error| Refusal::Explained(error.to_string()))?;
        }
        Ok(campaign.review().write())
    }
}

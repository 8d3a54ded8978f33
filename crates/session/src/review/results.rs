//! What comes out of the open review: its log, its SQL, its follow-up and its files.

use std::{io::Write, rc::Rc};

use grantmap_engine::{Aftermath, Script};
use grantmap_review::{FollowUp, LogLine, Stamp, follow_up_sheet};
use serde::{Deserialize, Serialize};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{Answer, Paged, Refusal, Session, Span, export::write_csv, file_stem};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewLog {
    pub revision: u32,
    pub span: Span,
}

impl Answer for ReviewLog {
    type Reply = Paged<LogLine>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let open = session.open_review()?;
        let review = open.campaign.review();
        Ok(self.span.page(&open.log.get(&review.entries.len(), || Ok(review.log()))?, LogLine::clone))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Revocations {
    pub revision: u32,
}

impl Answer for Revocations {
    type Reply = Script;

    fn answer(self, session: &mut Session) -> Result<Script, Refusal> {
        Ok(session.open_review()?.campaign.revocation_script(&session.engine)?)
    }
}

impl Session {
    fn follow_up(&self) -> Result<Rc<Vec<FollowUp>>, Refusal> {
        let open = self.open_review()?;
        let review = open.campaign.review();
        open.follow_up.get(&review.entries.len(), || Ok(review.follow_up(&self.engine, self.earlier_engine())))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FollowUps {
    pub revision: u32,
    pub aftermath: Option<Aftermath>,
    pub span: Span,
}

impl Answer for FollowUps {
    type Reply = Paged<FollowUp>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let all = session.follow_up()?;
        let wanted: Vec<_> =
            all.iter().filter(|it| self.aftermath.is_none_or(|wanted| wanted == it.remains.aftermath)).collect();
        Ok(self.span.page(&wanted, |&it| it.clone()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ReviewExport {
    File,
    /// A zip with a review file for each reviewer, and the snapshot.
    Split(Stamp),
    /// CSV, as is the follow-up.
    Items,
    FollowUp,
}

impl ReviewExport {
    pub(crate) fn write(&self, session: &Session, out: &mut dyn Write) -> Result<(), Refusal> {
        let (engine, campaign) = (&session.engine, &session.open_review()?.campaign);
        match self {
            Self::File => Ok(out.write_all(campaign.review().write().as_bytes())?),
            Self::Items => write_csv(campaign.sheet(engine), out),
            Self::FollowUp => write_csv(follow_up_sheet(session.follow_up()?.to_vec()), out),
            Self::Split(stamp) => {
                session.refuse_under_pseudonyms()?;
                let parts = campaign.split(engine, stamp).map_err(|error| Refusal::Explained(error.to_string()))?;
                let (mut zip, options) = (ZipWriter::new_stream(out), SimpleFileOptions::default());
                for (number, (reviewer, part)) in (1..).zip(parts) {
                    zip.start_file(format!("{number}-{}.review.json", file_stem(&reviewer, "reviewer")), options)
                        .map_err(std::io::Error::from)?;
                    zip.write_all(part.write().as_bytes())?;
                }
                zip.start_file("snapshot.grantmap.json", options).map_err(std::io::Error::from)?;
                grantmap_import::save(engine.snapshot(), &mut zip, false)?;
                Ok(zip.finish().map(drop).map_err(std::io::Error::from)?)
            }
        }
    }
}

//! Storage locations, and the ways into each.

use grantmap_engine::{IdentityGap, Location, LocationSummary, ObjectRef};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Locations {
    pub text: String,
    pub span: Span,
}

impl Answer for Locations {
    type Reply = Paged<LocationSummary>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(self.span.paged(session.engine.locations(&self.text, self.span.range())))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutLocation {
    pub address: String,
}

impl Answer for AboutLocation {
    type Reply = Location;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(session.engine.location(&self.address)?)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TablesAt {
    pub address: String,
    pub span: Span,
}

impl Answer for TablesAt {
    type Reply = Paged<(ObjectRef, String)>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(self.span.paged(session.engine.tables_at(&self.address, self.span.range())?))
    }
}

/// What the storage identities table has yet to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IdentityGaps {}

impl Answer for IdentityGaps {
    type Reply = Vec<IdentityGap>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(session.engine.identity_gaps().into_iter().take(100).collect())
    }
}

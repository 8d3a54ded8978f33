//! The access graph and the lineage graph, laid out.

use grantmap_engine::{
    Action, ObjectRef, PrincipalRef, SensitivitySettings,
    picture::{Centre, Picture},
};
use serde::{Deserialize, Serialize};

use crate::{Answer, Refusal, Session};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Principal {
        name: String,
        action: Action,
    },
    Object {
        key: String,
        action: Action,
    },
    Cell {
        name: String,
        key: String,
        action: Action,
    },
    /// `key` names an object, or a column if `column` does not.
    Lineage {
        key: String,
        column: Option<String>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draw {
    pub topic: Topic,
    /// The keys of the handles that have been used.
    #[serde(default)]
    pub opened: Vec<String>,
    #[serde(default)]
    pub settings: SensitivitySettings,
}

impl Answer for Draw {
    type Reply = Picture;

    fn answer(self, session: &mut Session) -> Result<Picture, Refusal> {
        let engine = session.engine_with(self.settings);
        let (centre, action) = match self.topic {
            Topic::Lineage { key, column } => {
                let (object, named) = engine.find_object_or_column(&key)?;
                return Ok(engine.lineage_picture(object, column.or(named).as_deref(), &self.opened));
            }
            Topic::Principal { name, action } => (Centre::Principal(engine.find_principal(&name)?), action),
            Topic::Object { key, action } => (Centre::Object(engine.find_object(&key)?), action),
            Topic::Cell { name, key, action } => {
                (Centre::Cell(engine.find_principal(&name)?, engine.find_object(&key)?), action)
            }
        };
        Ok(engine.access_picture(centre, action, &self.opened))
    }
}

/// Good places to start a graph from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hubs {}

impl Answer for Hubs {
    type Reply = (Vec<PrincipalRef>, Vec<ObjectRef>);

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(engine.hubs(5))
    }
}

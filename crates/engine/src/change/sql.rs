//! Changes as Databricks SQL. Names are always quoted, and what SQL cannot do is a comment.

use grantmap_model::{ObjectKind, names::quote};
use serde::{Deserialize, Serialize};

use super::{Change, Member, Privilege, Securable};

/// Starts a line that Databricks skips and a what-if runs: the statement that stands for a manual step.
const STAND_IN: &str = "-- what-if: ";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    pub sql: String,
    pub undo: String,
}

impl Script {
    pub fn of(changes: &[Change]) -> Self {
        let undo = changes.iter().rev().flat_map(Change::undo);
        Self {
            sql: changes.iter().map(|change| change.sql() + "\n").collect(),
            undo: undo.map(|change| change.sql() + "\n").collect(),
        }
    }
}

/// The script as it would be if its manual steps could be run too.
pub fn rehearsal(script: &str) -> String {
    script.split_inclusive('\n').map(|line| line.trim_prefix(STAND_IN)).collect()
}

impl Change {
    /// One statement with its semicolon, or comment lines for a manual step.
    pub fn sql(&self) -> String {
        let by_hand = |place: &str| format!("-- By hand: {}{place}.", self.to_string().replace(char::is_control, " "));
        match (self.statement(), self.is_manual()) {
            (Some(statement), false) => statement,
            (Some(statement), true) => {
                format!("{}\n{STAND_IN}{statement}", by_hand(", in the account console or the identity provider"))
            }
            (None, _) => by_hand(""),
        }
    }

    pub fn is_manual(&self) -> bool {
        match self {
            Self::AddMember(member) | Self::RemoveMember(member) if !member.local => true,
            _ => self.statement().is_none(),
        }
    }

    /// Whether a what-if can tell its effect.
    pub fn can_be_tried(&self) -> bool {
        self.statement().is_some()
    }

    /// A name with a line break in it would end a comment, and cannot be read on screen, so it is left to a person.
    fn statement(&self) -> Option<String> {
        self.any_statement().filter(|statement| !statement.contains(char::is_control))
    }

    fn any_statement(&self) -> Option<String> {
        match self {
            Self::Grant(privilege) => privilege.statement("GRANT", "TO"),
            Self::Revoke(privilege) => privilege.statement("REVOKE", "FROM"),
            Self::Deny(privilege) => privilege.statement("DENY", "TO"),
            Self::AddMember(member) => Some(member.statement("ADD")),
            Self::RemoveMember(member) => Some(member.statement("DROP")),
            Self::SetOwner { object, owner, .. } => {
                let keyword = match &*object.noun {
                    _ if object.path.is_empty() => return None,
                    "view" | "metric view" => "VIEW".to_owned(),
                    noun @ ("materialized view" | "streaming table") => noun.to_uppercase(),
                    _ => object.keyword()?,
                };
                Some(format!("ALTER {keyword}{} OWNER TO {};", object.quoted(), quote(owner)))
            }
            Self::Manual { .. } => None,
        }
    }
}

impl Privilege {
    fn statement(&self, verb: &str, preposition: &str) -> Option<String> {
        // A privilege cannot be quoted, and its name came from a file.
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase()) && !matches!(word, "ON" | "OWN")
        };
        let privilege = match &*self.privilege {
            name if !name.split('_').all(is_word) => return None,
            name @ ("READ_METADATA" | "CREATE_NAMED_FUNCTION" | "MODIFY_CLASSPATH") => name.to_owned(),
            name => name.replace('_', " "),
        };
        let recipient = if self.object.kind == ObjectKind::Share { "RECIPIENT " } else { "" };
        let (keyword, name, principal) = (self.object.keyword()?, self.object.quoted(), quote(&self.principal));
        Some(format!("{verb} {privilege} ON {keyword}{name} {preposition} {recipient}{principal};"))
    }
}

impl Member {
    fn statement(&self, verb: &str) -> String {
        let kind = if self.member_is_group { "GROUP" } else { "USER" };
        format!("ALTER GROUP {} {verb} {kind} {};", quote(&self.group), quote(&self.member))
    }
}

impl Securable {
    /// None for what SQL cannot name.
    fn keyword(&self) -> Option<String> {
        use ObjectKind::*;
        let is_nameable = match self.kind {
            Metastore | AnyFile | AnonymousFunction => true,
            kind => {
                let named = [Catalog, Schema, Table, Volume, Function, ExternalLocation, StorageCredential];
                let shared = [ServiceCredential, Connection, Share, Recipient, Provider, CleanRoom, ExternalMetadata];
                !self.path.is_empty() && (named.contains(&kind) || shared.contains(&kind))
            }
        };
        is_nameable.then(|| self.kind.keyword().replace('_', " "))
    }

    /// With a space before it, unless there is no name.
    fn quoted(&self) -> String {
        let parts = self.path.iter().enumerate();
        parts.flat_map(|(at, part)| [if at == 0 { " " } else { "." }.to_owned(), quote(part)]).collect()
    }
}

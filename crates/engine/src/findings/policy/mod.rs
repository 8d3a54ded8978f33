//! The policy file: the company's own rules, and the findings that it has accepted.

mod access;
mod exceptions;
mod file;

use grantmap_model::ObjectId;

pub use self::file::{Exception, Policy, PolicyError};
pub(super) use self::{
    access::{evidence, tell},
    exceptions::Excuses,
};
use super::{Rule, Scope, Severity, audit::Audit};
use crate::{Engine, LookupError, PrincipalId};

pub(super) fn run(audit: &mut Audit, scope: Scope) {
    access::find(audit);
    exceptions::review(audit, scope);
}

/// What the names in a rule stand for. A name that fits nothing is reported, and the rule runs on the others.
pub(super) fn resolve<T>(
    audit: &mut Audit,
    rule: &str,
    names: &[String],
    find: impl Fn(&str) -> Result<T, LookupError>,
) -> Vec<T> {
    let mut report = |error| {
        audit.remark(Rule::UnknownName, Severity::High, format!("In policy rule “{rule}”: {error}").into());
    };
    names.iter().filter_map(|name| find(name).map_err(&mut report).ok()).collect()
}

fn objects(engine: &Engine, names: &[String]) -> Vec<ObjectId> {
    names.iter().filter_map(|name| engine.find_object(name).ok()).collect()
}

/// By the name that grants use, or a service principal's display name. A person's display name or the start of an
/// address is not enough here: whoever next takes that name would inherit what the policy allows.
fn principal(engine: &Engine, name: &str) -> Result<PrincipalId, LookupError> {
    let id = engine.find_principal(name)?;
    let known_as = engine.principal_name(id);
    let is_service = engine.principal(id).kind == crate::PrincipalType::ServicePrincipal;
    if is_service || known_as.to_lowercase() == name.trim().trim_matches('`').to_lowercase() {
        return Ok(id);
    }
    Err(LookupError::NotFound {
        what: "principal".to_owned(),
        name: name.to_owned(),
        near: vec![known_as.into_owned()],
    })
}

//! Which cases the policy's exceptions excuse, and which exceptions have had their day.

use foldhash::HashMap;
use grantmap_model::{ObjectId, names};

use super::{Exception, Policy};
use crate::{
    Engine, LookupError, PrincipalId,
    findings::{
        Date, Rule, Scope, Severity,
        audit::{Audit, Case, Charge},
    },
};

/// An exception's rule, principal and object. `None` fits all.
type Target = (Rule, Option<PrincipalId>, Option<ObjectId>);

pub(in crate::findings) struct Excuses<'a> {
    engine: &'a Engine,
    policy: &'a Policy,
    /// The exceptions in force, by position, each with the column that it is limited to.
    targets: HashMap<Target, Vec<(u32, Option<String>)>>,
    has_any: [bool; Rule::ALL.len()],
    is_used: Vec<bool>,
    /// The name of the policy's rule that is running, if one is.
    pub running: Option<&'a str>,
}

fn target(engine: &Engine, rule: Rule, exception: &Exception) -> Result<(Target, Option<String>), LookupError> {
    let principal = exception.principal.as_ref().map(|name| super::principal(engine, name)).transpose()?;
    let Some(name) = &exception.object else { return Ok(((rule, principal, None), None)) };
    let as_column = name.rsplit_once('.').and_then(|(table, column)| {
        let (table, column) = (engine.find_object(table).ok()?, column.trim().trim_matches('`'));
        (engine.snapshot[table].kind == grantmap_model::ObjectKind::Table).then(|| (table, Some(column.to_owned())))
    });
    let (object, column) = as_column.map_or_else(|| engine.find_object(name).map(|id| (id, None)), Ok)?;
    Ok(((rule, principal, Some(object)), column))
}

impl<'a> Excuses<'a> {
    pub fn new(engine: &'a Engine, policy: &'a Policy, today: Date) -> Self {
        let (mut targets, mut has_any) = (HashMap::<_, Vec<_>>::default(), [false; Rule::ALL.len()]);
        for (at, exception) in (0..).zip(&policy.exceptions).filter(|(_, exception)| exception.expires >= today) {
            if let Some(rule) = policy.rule_named(&exception.rule)
                && let Ok((target, column)) = target(engine, rule, exception)
            {
                targets.entry(target).or_default().push((at, column));
                has_any[rule as usize] = true;
            }
        }
        Self { engine, policy, targets, has_any, is_used: vec![false; policy.exceptions.len()], running: None }
    }

    /// The narrowest exception that fits the case. All that fit count as used.
    pub fn find(&mut self, charge: &Charge, case: &Case, column: Option<&str>) -> Option<u32> {
        if !self.has_any[charge.rule as usize] {
            return None;
        }
        let mut narrowest = None;
        for principal in case.person().into_iter().chain(charge.principal).map(Some).chain([None]) {
            let levels = case.object.into_iter().flat_map(|id| self.engine.snapshot.lineal(id));
            for object in levels.map(Some).chain([None]) {
                for (at, wanted) in self.targets.get(&(charge.rule, principal, object)).into_iter().flatten() {
                    let named = &self.policy.exceptions[*at as usize].rule;
                    let fits_rule = self.running == Some(named) || named.parse() == Ok(charge.rule);
                    let fits_column = wanted
                        .as_ref()
                        .is_none_or(|wanted| column.is_some_and(|name| names::same_column(name, wanted)));
                    if fits_rule && fits_column {
                        self.is_used[*at as usize] = true;
                        narrowest.get_or_insert(*at);
                    }
                }
            }
        }
        narrowest
    }
}

/// Call after every rule has run.
pub(super) fn review(audit: &mut Audit, scope: Scope) {
    let (engine, policy) = (audit.engine, audit.policy);
    for (at, exception) in policy.exceptions.iter().enumerate() {
        let Some(rule) = policy.rule_named(&exception.rule) else { continue };
        let has_run = scope == Scope::Everything || policy.rules().any(|(name, _)| name == exception.rule);
        let named = [("for", &exception.principal), ("on", &exception.object)];
        let whom: String =
            named.iter().filter_map(|(word, name)| Some(format!(" {word} {}", name.as_ref()?))).collect();
        let it = format!("The exception to “{}”{whom}", exception.rule);
        if exception.expires < audit.today {
            let message = format!("{it} expired on {}, and no longer excuses anything", exception.expires);
            audit.remark(Rule::ExpiredException, Severity::Low, message.into());
        } else if let Err(error) = target(engine, rule, exception) {
            audit.remark(Rule::UnknownName, Severity::Medium, format!("{it} excuses nothing: {error}").into());
        } else if has_run && !audit.excuses.is_used[at] {
            audit.remark(Rule::UnusedException, Severity::Low, format!("{it} fits no finding").into());
        }
    }
}

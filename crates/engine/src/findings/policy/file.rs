//! The policy as it is written. Every key is known, so that a misspelt one cannot switch a rule off.

use std::{collections::BTreeMap, fmt::Display, str::FromStr};

use serde::{Deserialize, Deserializer, de::Error};

use crate::{
    Action, Route, SensitivitySettings,
    findings::{Date, Rule, Severity},
};

const UNUSED_AFTER_DAYS: u16 = 90;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub(in crate::findings) unused_after_days: Option<std::num::NonZeroU16>,
    #[serde(rename = "severity", deserialize_with = "severities")]
    pub(in crate::findings) severities: BTreeMap<Rule, Severity>,
    /// For the caller to give to [`crate::Engine::set_sensitivity_settings`].
    pub sensitive: Option<SensitivitySettings>,
    pub(in crate::findings) restrict: Vec<Restriction>,
    pub(in crate::findings) no_raw: Vec<NoRaw>,
    pub(in crate::findings) separate: Vec<Separation>,
    #[serde(rename = "exception")]
    pub(in crate::findings) exceptions: Vec<Exception>,
}

/// Only these principals may do this to these objects.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::findings) struct Restriction {
    #[serde(deserialize_with = "text")]
    pub name: String,
    #[serde(deserialize_with = "names")]
    pub objects: Vec<String>,
    #[serde(default = "read", deserialize_with = "word")]
    pub action: Action,
    #[serde(default = "data_routes", deserialize_with = "routes")]
    pub routes: Vec<Route>,
    /// Empty means nobody.
    #[serde(deserialize_with = "one_or_many")]
    pub only: Vec<String>,
    #[serde(default = "high", deserialize_with = "word")]
    pub severity: Severity,
}

/// No sensitive column in these objects may be read raw.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::findings) struct NoRaw {
    #[serde(deserialize_with = "text")]
    pub name: String,
    #[serde(deserialize_with = "names")]
    pub objects: Vec<String>,
    #[serde(default = "high", deserialize_with = "word")]
    pub severity: Severity,
}

/// Nobody may hold both duties.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::findings) struct Separation {
    #[serde(deserialize_with = "text")]
    pub name: String,
    pub first: Duty,
    pub second: Duty,
    #[serde(default = "high", deserialize_with = "word")]
    pub severity: Severity,
}

/// Being in any of the groups, or being able to do this to any of the objects.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::findings) struct Duty {
    #[serde(default, deserialize_with = "names")]
    pub groups: Vec<String>,
    #[serde(default, deserialize_with = "names")]
    pub objects: Vec<String>,
    #[serde(default = "read", deserialize_with = "word")]
    pub action: Action,
    #[serde(default = "data_routes", deserialize_with = "routes")]
    pub routes: Vec<Route>,
}

/// Findings that someone has accepted, up to and including a day.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exception {
    /// A built-in rule, or the name of one of the policy's.
    pub rule: String,
    pub principal: Option<String>,
    /// An object with all that is in it, or a column.
    pub object: Option<String>,
    #[serde(deserialize_with = "text")]
    pub reason: String,
    #[serde(default)]
    pub approved_by: String,
    #[serde(deserialize_with = "day")]
    pub expires: Date,
}

#[derive(Debug, thiserror::Error)]
pub enum PolicyError {
    #[error("{}", .0.to_string().trim_end())]
    Malformed(#[from] toml::de::Error),
    #[error("more than one rule is named “{0}”")]
    NameTaken(String),
    #[error("a duty in “{0}” names neither groups nor objects")]
    EmptyDuty(String),
    #[error("an exception is for “{0}”, which is neither a rule of this policy nor one of: {rules}", rules = excusable())]
    UnknownRule(String),
    #[error("{0} reports a fault in the policy, so the policy cannot excuse it or change its severity")]
    OwnFault(Rule),
    #[error(
        "an exception to “{0}” cannot name a principal, because one finding stands for every reader; name the object"
    )]
    NoPrincipal(String),
}

fn excusable() -> String {
    let rules = Rule::ALL.iter().filter(|rule| !rule.is_about_policy());
    rules.map(|rule| rule.keyword()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Policy {
    type Err = PolicyError;

    fn from_str(text: &str) -> Result<Self, PolicyError> {
        let policy: Self = toml::from_str(text)?;
        let mut names = foldhash::HashSet::default();
        if let Some((name, _)) = policy.rules().find(|&(name, _)| !names.insert(name) || name.parse::<Rule>().is_ok()) {
            return Err(PolicyError::NameTaken(name.to_owned()));
        }
        let is_empty = |duty: &Duty| duty.groups.is_empty() && duty.objects.is_empty();
        if let Some(rule) = policy.separate.iter().find(|rule| is_empty(&rule.first) || is_empty(&rule.second)) {
            return Err(PolicyError::EmptyDuty(rule.name.clone()));
        }
        let mut touched: Vec<Rule> = policy.severities.keys().copied().collect();
        for Exception { rule: name, principal, .. } in &policy.exceptions {
            let rule = policy.rule_named(name).ok_or_else(|| PolicyError::UnknownRule(name.clone()))?;
            if principal.is_some() && matches!(rule, Rule::RawSensitiveColumn | Rule::OpenMount | Rule::SecretInCluster)
            {
                return Err(PolicyError::NoPrincipal(name.clone()));
            }
            touched.push(rule);
        }
        touched
            .into_iter()
            .find(|rule| rule.is_about_policy())
            .map_or(Ok(policy), |rule| Err(PolicyError::OwnFault(rule)))
    }
}

impl Policy {
    /// Adds a rule that no sensitive column in this schema, catalog or table may be read raw.
    pub fn forbid_raw(&mut self, object: &str) {
        let name = format!("No raw data in {object}");
        self.no_raw.push(NoRaw { name, objects: vec![object.to_owned()], severity: high() });
    }

    /// After how many days without use an account or a grant counts as unused.
    pub fn unused_days(&self) -> u16 {
        self.unused_after_days.map_or(UNUSED_AFTER_DAYS, u16::from)
    }

    /// Each of its own rules: its name, and what its findings are reported as.
    pub fn rules(&self) -> impl Iterator<Item = (&str, Rule)> {
        let restrict = self.restrict.iter().map(|rule| (&*rule.name, Rule::RestrictedAccess));
        let no_raw = self.no_raw.iter().map(|rule| (&*rule.name, Rule::RawSensitiveColumn));
        restrict.chain(no_raw).chain(self.separate.iter().map(|rule| (&*rule.name, Rule::ConflictingDuties)))
    }

    pub(super) fn rule_named(&self, name: &str) -> Option<Rule> {
        name.parse().ok().or_else(|| self.rules().find(|&(own, _)| own == name).map(|(_, rule)| rule))
    }
}

fn read() -> Action {
    Action::Read
}

fn high() -> Severity {
    Severity::High
}

/// Every route but `escalation`, which admins and owners always have.
fn data_routes() -> Vec<Route> {
    Route::ALL.iter().copied().filter(|&route| route != Route::Escalation).collect()
}

fn parse<T: FromStr<Err: Display>, E: Error>(word: &str) -> Result<T, E> {
    word.parse().map_err(|hint| E::custom(format!("“{word}” is not known here; {hint}")))
}

fn word<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<T, D::Error> {
    parse(&String::deserialize(from)?)
}

fn text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Some(String::deserialize(from)?)
        .filter(|text| !text.trim().is_empty())
        .ok_or(D::Error::custom("it cannot be blank"))
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a name in quotes, or a list of them")]
    enum Names {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Names::deserialize(from)? {
        Names::One(name) => vec![name],
        Names::Many(names) => names,
    })
}

fn names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Some(one_or_many(from)?).filter(|names| !names.is_empty()).ok_or(D::Error::custom("name at least one"))
}

fn routes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Route>, D::Error> {
    names(from)?.iter().map(|word| parse(word)).collect()
}

fn severities<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Rule, Severity>, D::Error> {
    let words = BTreeMap::<String, String>::deserialize(from)?;
    words.iter().map(|(rule, severity)| Ok((parse(rule)?, parse(severity)?))).collect()
}

/// With or without quotes.
fn day<'de, D: Deserializer<'de>>(from: D) -> Result<Date, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(written) => written.date.map_or_default(|date| date.to_string()),
        _ => String::new(),
    };
    text.trim().parse().map_err(|_| D::Error::custom("write a day as year-month-day, such as 2027-03-31"))
}

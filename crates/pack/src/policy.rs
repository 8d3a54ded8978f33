//! Cuts a policy to a scope: a rule keeps the objects that are in it, and goes if it has none.

use grantmap_engine::{Cut, Engine};
use toml::{Table, Value};

const RULES: [&str; 3] = ["restrict", "no_raw", "separate"];
const FREE_TEXT: [&str; 3] = ["name", "rule", "reason"];

pub(crate) struct Scoped<'a> {
    pub engine: &'a Engine,
    pub cut: &'a Cut<'a>,
    /// How many rules have lost some or all of their objects.
    pub narrowed: usize,
}

impl Scoped<'_> {
    /// The policy must be valid. Its comments are left out.
    pub fn policy(&mut self, text: &str) -> Result<String, toml::de::Error> {
        let mut policy: Table = text.parse()?;
        let mut gone = Vec::new();
        for kind in RULES {
            retain(&mut policy, kind, |rule| {
                let mut is_narrowed = false;
                let duties = ["first", "second"].map(|duty| {
                    rule.get_mut(duty)
                        .and_then(Value::as_table_mut)
                        .is_none_or(|duty| self.narrow(duty, &mut is_narrowed))
                });
                let stays = self.narrow(rule, &mut is_narrowed) && duties == [true; 2];
                self.narrowed += usize::from(is_narrowed);
                gone.extend(rule.get("name").filter(|_| !stays).cloned());
                stays
            });
        }
        retain(&mut policy, "exception", |exception| {
            let object =
                exception.get("object").and_then(Value::as_str).map(|name| self.engine.find_object_or_column(name));
            let is_in_scope = object.is_none_or(|found| found.is_ok_and(|(id, _)| !self.cut.within(id).is_empty()));
            is_in_scope && exception.get("rule").is_none_or(|rule| !gone.contains(rule))
        });
        for kind in RULES.into_iter().chain(["exception"]) {
            retain(&mut policy, kind, |entry| {
                for (_, text) in entry.iter_mut().filter(|(key, _)| FREE_TEXT.contains(&key.as_str())) {
                    *text = self.cut.prose(text.as_str().unwrap_or_default()).into();
                }
                true
            });
        }
        policy.retain(|_, value| value.as_array().is_none_or(|entries| !entries.is_empty()));
        Ok(policy.to_string())
    }

    /// False if nothing is left of what the rule or duty is about.
    fn narrow(&self, rule: &mut Table, is_narrowed: &mut bool) -> bool {
        let Some(objects) = rule.remove("objects") else { return true };
        let mut kept: Vec<Value> = Vec::new();
        for name in objects.as_array().map_or(std::slice::from_ref(&objects), Vec::as_slice) {
            let found = self.engine.find_object(name.as_str().unwrap_or_default()).ok();
            let parts = found.map_or_default(|id| self.cut.within(id));
            *is_narrowed |= found.is_none_or(|id| parts != [id]);
            kept.extend(parts.into_iter().map(|id| self.engine.object_key(id).into()));
        }
        if !kept.is_empty() {
            rule.insert("objects".to_owned(), kept.into());
        }
        rule.contains_key("objects") || rule.contains_key("groups")
    }
}

fn retain(policy: &mut Table, kind: &str, mut stays: impl FnMut(&mut Table) -> bool) {
    if let Some(entries) = policy.get_mut(kind).and_then(Value::as_array_mut) {
        entries.retain_mut(|entry| entry.as_table_mut().is_some_and(&mut stays));
    }
}

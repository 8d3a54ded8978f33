//! Who reviews what, and whose own access an item is.

use foldhash::HashMap;
use grantmap_engine::{Engine, PrincipalId, PrincipalType, Subject, Weighed};

use super::Context;
use crate::{AssignBy, Standing, staff::Names};

pub(super) struct Reviewers {
    assign_by: AssignBy,
    /// The first is empty, for nobody.
    pub names: Vec<String>,
    numbers: HashMap<String, u32>,
    stewards: HashMap<Subject, Vec<PrincipalId>>,
    directory: Option<Names>,
    meant: HashMap<String, Vec<PrincipalId>>,
}

/// What everyone has is nobody's own, or nobody could decide it.
fn benefits(engine: &Engine, reviewer: PrincipalId, item: &Weighed) -> bool {
    !item.is_for_everyone && engine.acts_as(reviewer, item.entitlement.holder)
}

impl Reviewers {
    pub fn new(assign_by: AssignBy) -> Self {
        let (numbers, stewards, meant) =
            ([(String::new(), 0)].into_iter().collect(), HashMap::default(), HashMap::default());
        Self { assign_by, names: vec![String::new()], numbers, stewards, directory: None, meant }
    }

    pub fn number(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.to_owned(), self.names.len() as u32);
            self.names.push(name.to_owned());
            self.names.len() as u32 - 1
        })
    }

    /// The nearest owner or manager who is there to ask, and whose own access it is not.
    pub fn by_rule(&mut self, Context { engine, staff, .. }: Context, item: &Weighed) -> u32 {
        if self.assign_by == AssignBy::Hand {
            return 0;
        }
        let subject = item.entitlement.subject();
        let owners = self.stewards.entry(subject).or_insert_with(|| engine.stewards(subject)).iter().copied();
        let manager = staff.manager(item.entitlement.holder);
        let (first, last) = if self.assign_by == AssignBy::Manager { (manager, None) } else { (None, manager) };
        let is_fit = |&id: &PrincipalId| {
            let principal = engine.principal(id);
            matches!(principal.kind, PrincipalType::User | PrincipalType::Group)
                && principal.active
                && !principal.is_everyone
                && staff.standing(id) != Some(Standing::Left)
                && !benefits(engine, id, item)
        };
        let chosen = first.into_iter().chain(owners).chain(last).find(is_fit);
        chosen.map_or(0, |id| self.number(&engine.principal_name(id)))
    }

    /// Every account or group that a typed name could mean.
    pub fn meant_by(&mut self, engine: &Engine, typed: &str) -> &[PrincipalId] {
        if !self.meant.contains_key(typed) {
            let found = self.directory.get_or_insert_with(|| Names::new(engine)).any_spelling(engine, typed);
            self.meant.insert(typed.to_owned(), found);
        }
        &self.meant[typed]
    }

    pub fn is_own(&mut self, engine: &Engine, typed: &str, item: &Weighed) -> bool {
        self.meant_by(engine, typed).iter().any(|&reviewer| benefits(engine, reviewer, item))
    }
}

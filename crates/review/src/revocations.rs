//! What was decided to revoke: its SQL, and whether a later snapshot shows it done.

use std::fmt::Write;

use foldhash::HashSet;
use grantmap_engine::{
    Engine, Entitlement, EntitlementKey, PrincipalRef, Remains, Script, Sheet, ShiftKind, Trial, WhatIfError,
};
use serde::{Deserialize, Serialize};

use crate::{
    Campaign, Decision, Review, Status,
    ledger::{DECISION_HEADER, KEY_HEADER, decision_cells, key_cells},
};

const MOST_NAMED: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FollowUp {
    pub item: EntitlementKey,
    pub decision: Decision,
    pub remains: Remains,
}

/// One line whatever the text holds. Spark would carry a comment that ends in a backslash on to the next line.
fn comment(out: &mut String, label: &str, text: &str) {
    _ = writeln!(out, "-- {label}: {}.", text.trim_end_matches('.').replace(char::is_control, " "));
}

fn named(principals: &[PrincipalRef]) -> String {
    let names: Vec<_> = principals.iter().take(MOST_NAMED).map(|it| &*it.name).collect();
    match principals.len() - names.len() {
        _ if names.is_empty() => "nobody".to_owned(),
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

impl Campaign {
    /// The revocations that this snapshot still needs, under comments that give each one's reason and the side effects
    /// of all. It is empty if there are none.
    pub fn revocation_script(&self, engine: &Engine) -> Result<Script, WhatIfError> {
        let mut open: Vec<_> =
            self.revoked().map(|(it, decision)| (it, engine.entitlement_key(it), decision)).collect();
        open.sort_by(|a, b| a.1.cmp(&b.1));
        if open.is_empty() {
            return Ok(Script::default());
        }
        let entitlements: Vec<Entitlement> = open.iter().map(|it| it.0).collect();
        let changes = engine.revocation(&entitlements);
        let mut sql = String::new();
        comment(&mut sql, "Revocations of the review", &self.review().name);
        let signed = self.review().sign_off().map(|it| format!("by {} at {}", it.by, it.at));
        comment(&mut sql, "Signed off", signed.as_deref().unwrap_or("not yet"));
        sql.push_str("--\n");
        for (_, key, Decision { by, reason, ticket, .. }) in &open {
            let ticket = if ticket.is_empty() { String::new() } else { format!(", ticket {ticket}") };
            comment(&mut sql, "Revoked", &format!("{} ({}), by {by}{ticket}: {reason}", key.holder, key.words()));
        }
        sql.push_str("--\n");

        let what_if = engine.what_if(&[Trial::of(&changes)])?;
        let affected = |effect| what_if.view(engine).principals_page(effect, 0..usize::MAX).rows;
        let holders: HashSet<_> = entitlements.iter().map(|it| it.holder).collect();
        let meant: HashSet<_> =
            holders.iter().flat_map(|&holder| engine.members_of(holder).map(|(id, _)| id).chain([holder])).collect();
        let is_meant = |it: &PrincipalRef| engine.principal_named(&it.name).is_some_and(|id| meant.contains(&id));
        let (losers, bystanders): (Vec<_>, Vec<_>) = affected(ShiftKind::Lost).into_iter().partition(is_meant);
        comment(&mut sql, "Who loses access, as intended", &named(&losers));
        comment(&mut sql, "Side effect, who else loses access", &named(&bystanders));
        comment(&mut sql, "Side effect, who gains access", &named(&affected(ShiftKind::Gained)));
        for change in changes.iter().filter(|change| !change.can_be_tried()) {
            comment(&mut sql, "Side effects are not known for this step", &change.to_string());
        }
        let Script { sql: statements, undo } = Script::of(&changes);
        Ok(Script { sql: format!("{sql}\n{statements}"), undo })
    }
}

impl Review {
    /// Each revocation as a `later` snapshot shows it, with what needs attention first. See [`Engine::remains`].
    pub fn follow_up(&self, later: &Engine, reviewed: Option<&Engine>) -> Vec<FollowUp> {
        let scope = self.scope.ids(later);
        let remains = later.remains(reviewed, &scope);
        let follow = |(key, decision): (&EntitlementKey, Decision)| FollowUp {
            item: key.clone(),
            decision,
            remains: remains(key),
        };
        let revoked = self.decided().into_iter().filter(|(_, status, _)| *status == Status::Revoke);
        let mut all: Vec<_> =
            revoked.filter_map(|(key, _, mut decisions)| Some((key, decisions.pop()?))).map(follow).collect();
        all.sort_by_key(|it| it.remains.aftermath);
        all
    }
}

pub fn follow_up_sheet<'a>(all: Vec<FollowUp>) -> Sheet<'a> {
    let rows = all.into_iter().map(|FollowUp { item, decision, remains }| {
        let example = remains.example.map(|it| {
            format!(
                "{} can {} {} by route {} ({}): {}",
                it.principal.name, it.action, it.object.name, it.route, it.verdict, it.via
            )
        });
        let found = vec![remains.aftermath.keyword().into(), remains.note.into(), example.unwrap_or_default().into()];
        [key_cells(&item), found, decision_cells(decision).into()].concat()
    });
    Sheet::new(&[&KEY_HEADER[..], &["outcome", "note", "example"], &DECISION_HEADER].concat(), rows)
}

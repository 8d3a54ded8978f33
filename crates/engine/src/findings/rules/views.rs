//! Views that fail for everyone, because their owner cannot read a source (UC-51).

use foldhash::HashMap;
use grantmap_model::ObjectId;

use crate::{
    Phrase,
    directory::Realm,
    findings::{
        Rule, Severity,
        audit::{Audit, Case, Cause, Charge},
        report::Telling,
    },
    words::counted,
};

pub(super) fn find(audit: &mut Audit) {
    let engine = audit.engine;
    let broken = &engine.views.broken;
    let mut views: Vec<ObjectId> = broken.keys().copied().collect();
    views.sort_unstable();
    // A view over a broken view shares its cause: the innermost one.
    let mut innermost: HashMap<ObjectId, ObjectId> = HashMap::default();
    for view in views {
        let mut chain = vec![view];
        let mut inner = view;
        while !innermost.contains_key(&inner) {
            innermost.insert(inner, inner);
            if broken.contains_key(&broken[&inner]) {
                inner = broken[&inner];
                chain.push(inner);
            }
        }
        let inner = innermost[&inner];
        innermost.extend(chain.into_iter().map(|outer| (outer, inner)));
        let owner = engine.owner_names(inner).first().and_then(|&name| engine.directory.grantee(name, Realm::Account));
        let charge = Charge::new(Rule::BrokenView, Severity::Medium, owner);
        audit.report(charge.because(Cause::Source(broken[&inner])), Case::on(view));
    }
}

pub(in crate::findings) fn tell(telling: &Telling, source: ObjectId) -> Phrase {
    let views = match telling.finding.cases.len() {
        1 => phrase![telling.places(), " fails"],
        count => phrase![counted(count, "view"), " fail"],
    };
    phrase![telling.who(), " cannot read ", telling.engine.named(source), ", so ", views, " for everyone"]
}

//! Inputs without which the other rules could miss something.

use crate::findings::{Rule, Severity, audit::Audit};

pub(super) fn find(audit: &mut Audit) {
    for gap in audit.engine.coverage().gaps() {
        let message = format!("{} are {}. The other rules may miss something", gap.title, gap.detail);
        audit.remark(Rule::MissingInput, Severity::High, message.into());
    }
    if audit.engine.snapshot.objects.len() == 1 {
        let message = "No catalog, schema or table was loaded, so there is nothing to check";
        audit.remark(Rule::MissingInput, Severity::High, message.into());
    }
    let opaque = audit.engine.views.opaque;
    if opaque > 0 {
        let views = crate::words::counted(opaque, "view");
        audit.unchecked(Rule::BrokenView, format!("the definition of {views} was not loaded"));
    }
}

//! Ways to files that go around the grants, and secrets that compute leaves lying about.

use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Topic};

use crate::{
    Action, Evidence, OpenWay, Phrase, WayKind,
    findings::{
        Rule, Severity,
        audit::{Audit, Case, Charge, Note},
    },
    words::counted,
};

const MOST_LISTED: usize = 8;

pub(super) fn find(audit: &mut Audit) {
    let snapshot = &audit.engine.snapshot;
    for id in snapshot.children(ObjectId::METASTORE) {
        if snapshot[id].kind == ObjectKind::Mount {
            open_place(audit, Some(id), snapshot.attribute(id, AttributeKey::Location));
        }
        plain_secrets(audit, id);
    }
    open_place(audit, None, "dbfs:/");
    let inputs = [(Rule::OpenMount, Topic::Mounts, "mounts"), (Rule::SecretInCluster, Topic::Clusters, "clusters")];
    for (rule, topic, list) in inputs {
        if !snapshot.is_complete(ObjectId::METASTORE, topic) {
            audit.unchecked(rule, format!("no full list of {list} was loaded"));
        }
    }
}

/// A mount, or the DBFS root if tables are kept there.
fn open_place(audit: &mut Audit, mount: Option<ObjectId>, address: &str) {
    let engine = audit.engine;
    let (Ok(place), Ok(stored)) = (engine.location(address), engine.tables_at(address, 0..usize::MAX)) else { return };
    let Some(&(_, [sure, possible])) = place.summary.kinds.iter().find(|(kind, _)| *kind == WayKind::Mount) else {
        return;
    };
    if mount.is_none() && stored.total == 0 {
        return;
    }
    let state = |way: &OpenWay| Evidence { source: way.missing.clone(), ..way.text.clone().into() };
    let ways = place.ways.rows.iter().filter(|way| way.kind == WayKind::Mount).take(MOST_LISTED).map(state);
    let tables =
        stored.rows.iter().take(MOST_LISTED).map(|(table, _)| phrase!["It holds the files of ", table.clone()].into());
    let people = if sure > 0 { sure } else { possible };
    let is_sensitive = stored.rows.iter().any(|(table, _)| engine.unmasked_in(table.id).next().is_some());
    let message = phrase![
        mount.map_or_else(|| "The DBFS root".into(), |mount| phrase!["Mount ", engine.object_ref(mount)]),
        if sure > 0 { " opens " } else { " may open " },
        match stored.total {
            0 => place.summary.address.clone(),
            count => format!("the files of {}", counted(count, "table")),
        },
        format!(" to {}, whatever their grants", counted(people, "account")),
        if is_sensitive { ", sensitive columns included" } else { "" }
    ];
    let reach = Some([people, stored.total].map(|count| count as u32));
    let cause = audit.note(Note { message, evidence: ways.chain(tables).collect(), reach, ..Note::default() });
    let severity = if is_sensitive && sure > 0 { Severity::Critical } else { Severity::High };
    let charge = Charge::new(Rule::OpenMount, severity, None).because(cause).certain(sure > 0);
    audit.report(charge, mount.map_or(Case::PLAIN, Case::on));
}

fn plain_secrets(audit: &mut Audit, compute: ObjectId) {
    let (engine, snapshot) = (audit.engine, &audit.engine.snapshot);
    let setting = |found: &grantmap_model::Attribute| Evidence {
        source: Some(snapshot.describe(found.origin)),
        ..Phrase::from(format!("Setting {} holds a secret, whose value was not kept", &snapshot[found.value])).into()
    };
    let evidence: Vec<_> = snapshot[compute].attributes_of(AttributeKey::PlainSecret).map(setting).collect();
    if evidence.is_empty() {
        return;
    }
    let users = engine.crowd_at(compute, Action::Execute).sure.intersection_len(&audit.people.individuals);
    let secrets = counted(evidence.len(), "secret");
    let message = phrase!["The settings of ", engine.named(compute), format!(" hold {secrets} in plain text")];
    let cause = audit.note(Note { message, evidence, reach: Some([users as u32, 1]), ..Note::default() });
    audit.report(Charge::new(Rule::SecretInCluster, Severity::Critical, None).because(cause), Case::on(compute));
}

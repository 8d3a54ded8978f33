//! What was loaded, what was refused or cut short, and what was never supplied.

use std::fmt;

use grantmap_model::{AttributeKey, Extent, ObjectId, ObjectKind, SourceId, Topic};
use serde::{Deserialize, Serialize};

use crate::{
    Engine,
    setting::{Circumstance, circumstances},
    words::counted,
};

keywords! {
    CoverageState {
        Loaded = "loaded",
        Partial = "partial",
        Refused = "refused",
        NotSupplied = "not_supplied",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoverageItem {
    /// "Table grants"
    pub title: String,
    pub state: CoverageState,
    /// Without it, some verdicts are `unknown`. Other inputs only add routes or detail.
    pub decides_verdicts: bool,
    /// How much is missing and what to add. Empty if nothing is.
    pub detail: String,
    /// The first few sources that hold it.
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub items: Vec<CoverageItem>,
}

impl Coverage {
    /// The missing inputs that make verdicts `unknown`.
    pub fn gaps(&self) -> impl Iterator<Item = &CoverageItem> {
        self.items.iter().filter(|item| item.decides_verdicts && item.state != CoverageState::Loaded)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let titles = |state| {
            let items = self
                .items
                .iter()
                .filter(|item| item.state == state && (state == CoverageState::Loaded || !item.decides_verdicts));
            items.map(|item| item.title.to_lowercase()).collect::<Vec<_>>().join(", ")
        };
        let headings = ["loaded", "partly loaded", "refused", "not supplied"];
        for (&state, heading) in CoverageState::ALL.iter().zip(headings) {
            let titles = titles(state);
            if !titles.is_empty() {
                writeln!(out, "coverage: {heading}: {titles}")?;
            }
        }
        self.gaps().try_for_each(|gap| {
            writeln!(out, "coverage: {} leave answers unknown: {}", gap.title.to_lowercase(), gap.detail)
        })
    }
}

const MOST_SOURCES: usize = 5;

const GRANTS: [(ObjectKind, &str, &str); 5] = [
    (ObjectKind::Catalog, "Catalog grants", "catalog"),
    (ObjectKind::Schema, "Schema grants", "schema"),
    (ObjectKind::Table, "Table grants", "table"),
    (ObjectKind::Volume, "Volume grants", "volume"),
    (ObjectKind::Function, "Function grants", "function"),
];

const OPTIONAL: &[(Topic, &str)] = &[
    (Topic::Users, "Users"),
    (Topic::ServicePrincipals, "Service principals"),
    (Topic::Tables, "Table list"),
    (Topic::Columns, "Columns"),
    (Topic::OtherGrants, "Grants outside catalogs"),
    (Topic::Bindings, "Workspace bindings"),
    (Topic::Tags, "Tags"),
    (Topic::ColumnMasks, "Column masks"),
    (Topic::RowFilters, "Row filters"),
    (Topic::Policies, "Policies"),
    (Topic::Lineage, "Lineage"),
    (Topic::Usage, "Last use"),
    (Topic::Mounts, "Mounts"),
    (Topic::Clusters, "Clusters"),
    (Topic::SecretScopes, "Secret scopes"),
    (Topic::Jobs, "Jobs and pipelines"),
    (Topic::Permissions, "Workspace permissions"),
    (Topic::CloudRoles, "Storage roles"),
];

/// The export that holds a topic.
pub(crate) fn remedy(topic: Topic, hive: bool) -> &'static str {
    match topic {
        Topic::CatalogGrants if !hive => "information_schema.catalog_privileges",
        Topic::SchemaGrants if !hive => "information_schema.schema_privileges",
        Topic::TableGrants if !hive => "information_schema.table_privileges",
        Topic::VolumeGrants => "information_schema.volume_privileges",
        Topic::FunctionGrants if !hive => "information_schema.routine_privileges",
        Topic::Permissions => "the reply of the permissions or secret ACL API",
        _ => "the result of SHOW GRANTS",
    }
}

fn state_of(missing: usize, all: usize, worst_claim: Option<Extent>) -> CoverageState {
    match worst_claim {
        _ if missing == 0 => CoverageState::Loaded,
        Some(Extent::Refused) => CoverageState::Refused,
        None if missing == all => CoverageState::NotSupplied,
        _ => CoverageState::Partial,
    }
}

/// How many objects of one kind there are, and how many of them lack an input.
#[derive(Clone, Copy, Default)]
struct Shortfall {
    all: usize,
    missing: usize,
    in_unity: bool,
}

impl Engine {
    /// It reads every object, so keep the result.
    pub fn coverage(&self) -> Coverage {
        let mut grants = [Shortfall::default(); GRANTS.len()];
        let (mut owners_missing, mut bindings_missing, mut views) = (0_usize, 0_usize, 0);
        let mut claims: Vec<(Topic, Extent, SourceId)> = Vec::new();
        for id in self.snapshot.object_ids() {
            let shape = self.settings.of(id).shape;
            let mut shortfall = GRANTS.iter().position(|&(kind, ..)| kind == shape.kind).map(|at| &mut grants[at]);
            shortfall.iter_mut().for_each(|shortfall| shortfall.all += 1);
            circumstances(&self.snapshot, id, shape.hive, |circumstance, _| match (circumstance, &mut shortfall) {
                (Circumstance::GrantsMissing, Some(shortfall)) => {
                    shortfall.missing += 1;
                    shortfall.in_unity |= !shape.hive;
                }
                (Circumstance::OwnerMissing, Some(_)) if !shape.hive => owners_missing += 1,
                (Circumstance::BindingsMissing, _) => bindings_missing += 1,
                _ => {}
            });
            views += usize::from(shape.read_only && self.snapshot.is_view(id));
            claims.extend(
                self.snapshot[id].details().covered.iter().map(|claim| (claim.topic, claim.extent, claim.origin.0)),
            );
        }
        claims.sort_unstable();
        claims.dedup();

        let claims_on = |topic| claims.iter().filter(move |claim| claim.0 == topic);
        let worst = |topic| claims_on(topic).map(|claim| claim.1).min();
        let item = |title: &str, topic: Option<Topic>, state, decides_verdicts, detail: String| CoverageItem {
            title: title.to_owned(),
            state,
            decides_verdicts,
            detail: if state == CoverageState::Loaded { String::new() } else { detail },
            sources: (topic.into_iter().flat_map(claims_on).take(MOST_SOURCES))
                .map(|claim| self.snapshot.sources[claim.2.0 as usize].name.clone())
                .collect(),
        };

        let mut items = Vec::new();
        for ((kind, title, noun), Shortfall { all, missing, in_unity }) in
            GRANTS.into_iter().zip(grants).filter(|(_, found)| found.all > 0)
        {
            let topic = kind.grants_topic();
            let detail = format!("not known in full for {}; add {}", counted(missing, noun), remedy(topic, !in_unity));
            items.push(item(title, Some(topic), state_of(missing, all, worst(topic)), true, detail));
        }
        let objects = grants.iter().map(|found| found.all).sum();
        let detail = format!(
            "not known for {}; add information_schema.catalogs, schemata and tables",
            counted(owners_missing, "object")
        );
        items.push(item("Owners", None, state_of(owners_missing, objects, None), true, detail));

        let groups =
            || self.principal_ids().filter(|&id| self.principal(id).is_group && !self.principal(id).is_everyone);
        let unknown: Vec<_> = groups().filter(|&id| !self.principal(id).members_known).collect();
        let examples: Vec<_> = unknown.iter().take(3).map(|&id| self.principal_name(id)).collect();
        let detail = format!("not known for {}, such as {}", counted(unknown.len(), "group"), examples.join(", "));
        let state = state_of(unknown.len(), groups().count(), worst(Topic::Memberships));
        items.push(item("Group members", Some(Topic::Memberships), state, true, detail));

        for &(topic, title) in OPTIONAL {
            let is_deciding = topic == Topic::Bindings && bindings_missing > 0;
            let (state, detail) = match worst(topic) {
                _ if is_deciding => {
                    (CoverageState::Partial, format!("not known for {}", counted(bindings_missing, "isolated object")))
                }
                Some(Extent::Complete) => (CoverageState::Loaded, String::new()),
                Some(Extent::Partial) => {
                    (CoverageState::Partial, "a source holds only part, or may have been cut short".to_owned())
                }
                Some(Extent::Refused) => (CoverageState::Refused, "some or all of it could not be read".to_owned()),
                None if self.is_cut() => (CoverageState::NotSupplied, "no input covers this scope".to_owned()),
                None => (CoverageState::NotSupplied, String::new()),
            };
            items.push(item(title, Some(topic), state, is_deciding, detail));
        }
        if views > 0 {
            let detail =
                format!("not known for {}, so what they read from is not counted", counted(self.views.opaque, "view"));
            items.push(item("View definitions", None, state_of(self.views.opaque, views, None), false, detail));
        }
        let admin_missing = usize::from(self.snapshot[ObjectId::METASTORE].attribute(AttributeKey::Owner).is_empty());
        items.push(item("Metastore admin", None, state_of(admin_missing, 1, None), false, String::new()));
        Coverage { items }
    }
}

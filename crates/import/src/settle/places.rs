//! Finds the catalog and schema that a source does not name, if only one reading fits the other sources.

use foldhash::{HashMap, HashSet};
use grantmap_model::{Builder, Extent, ObjectId, ObjectKind, Sym, Topic, names};

use super::Draft;
use crate::{Missing, Question};

const MOST_CANDIDATES: usize = 20;

pub fn settle(drafts: &[Draft], builder: &mut Builder) -> Vec<Question> {
    if drafts.is_empty() {
        return Vec::new();
    }
    let drafted: HashSet<ObjectId> = drafts.iter().flat_map(|draft| draft.objects.iter().copied()).collect();
    let is_named_catalog = |&id: &ObjectId| builder[id].kind == ObjectKind::Catalog && !builder[id].name.is_empty();
    let catalogs: Vec<ObjectId> = builder.object_ids().filter(is_named_catalog).collect();
    let mut questions = Vec::new();
    for draft in drafts {
        questions.extend(draft.catalog.and_then(|root| settle_catalog(draft, root, &catalogs, builder)));
    }
    // Sources that lack only the catalog are evidence for those that lack the schema too.
    if drafts.iter().any(|draft| !draft.schemas.is_empty()) {
        let mut namesakes = Namesakes::default();
        for id in builder.object_ids().filter(|id| !drafted.contains(id)) {
            if builder[id].kind.container() == ObjectKind::Schema && !builder[builder[id].parent].name.is_empty() {
                namesakes.entry((builder[id].kind, builder[id].name)).or_default().push(id);
            }
        }
        for draft in drafts {
            for &(catalog, root) in &draft.schemas {
                questions.extend(settle_schema(draft, catalog, root, &namesakes, builder));
            }
        }
    }
    builder.drop_merged();
    questions
}

type Namesakes = HashMap<(ObjectKind, Sym), Vec<ObjectId>>;

/// What the other sources say of one catalog as the home of a draft's schemas and their contents.
#[derive(Default)]
struct Evidence {
    is_contradicted: bool,
    known_schemas: usize,
    unknown_schemas: usize,
    known_leaves: usize,
}

fn weigh(builder: &Builder, inside: &[ObjectId], catalog: ObjectId) -> Evidence {
    let is_complete = |id, topic| builder.covered(id, topic).is_some_and(|claim| claim.extent == Extent::Complete);
    let mut evidence = Evidence::default();
    for &id in inside {
        match (builder[id].kind, counterpart(builder, id, catalog)) {
            // Nearly every catalog has a `default`.
            (ObjectKind::Schema, _) if &builder[builder[id].name] == "default" => {}
            (ObjectKind::Schema, Some(_)) => evidence.known_schemas += 1,
            (ObjectKind::Schema, None) => {
                evidence.unknown_schemas += 1;
                evidence.is_contradicted = is_complete(catalog, Topic::Schemas);
            }
            (_, Some(_)) => evidence.known_leaves += 1,
            (kind, None) => {
                let scope = counterpart(builder, builder[id].parent, catalog).unwrap_or(catalog);
                evidence.is_contradicted = kind == ObjectKind::Table && is_complete(scope, Topic::Tables);
            }
        }
        if evidence.is_contradicted {
            break;
        }
    }
    evidence
}

/// What a draft's catalog, schema or leaf would be in another catalog, if that is there.
fn counterpart(builder: &Builder, id: ObjectId, catalog: ObjectId) -> Option<ObjectId> {
    match builder[id].kind {
        ObjectKind::Catalog => Some(catalog),
        kind => builder.find(counterpart(builder, builder[id].parent, catalog)?, kind, &builder[builder[id].name]),
    }
}

fn contents(draft: &Draft, root: ObjectId, builder: &Builder) -> Vec<ObjectId> {
    draft.objects.iter().copied().filter(|&id| id != root && builder.lineal(id).any(|above| above == root)).collect()
}

fn settle_catalog(draft: &Draft, root: ObjectId, catalogs: &[ObjectId], builder: &mut Builder) -> Option<Question> {
    let inside = contents(draft, root, builder);
    if draft.implies_hive {
        let hive = builder.catalog(names::HIVE_CATALOG);
        move_tree(builder, root, &inside, hive);
        return None;
    }
    let mut possible: Vec<_> = catalogs.iter().map(|&id| (id, weigh(builder, &inside, id))).collect();
    possible.retain(|(_, evidence)| !evidence.is_contradicted);
    let readings: Vec<_> = possible.iter().filter(|(_, it)| it.known_schemas + it.known_leaves > 0).collect();
    if let [(only, evidence)] = readings[..]
        && (evidence.known_leaves > 0 || evidence.known_schemas >= evidence.unknown_schemas)
    {
        move_tree(builder, root, &inside, *only);
        return None;
    }
    for &id in &inside {
        for (catalog, _) in &readings {
            if let Some(namesake) = counterpart(builder, id, *catalog) {
                doubt_grants(draft, id, namesake, builder);
            }
        }
    }
    let mut candidates: Vec<String> = readings.iter().map(|(id, _)| builder.full_name(*id)).collect();
    if candidates.is_empty() {
        candidates.extend(draft.hints.iter().cloned());
        candidates.extend(possible.iter().map(|(id, _)| builder.full_name(*id)));
        if !catalogs.iter().any(|&id| builder.is_hive(id)) {
            candidates.push(names::HIVE_CATALOG.to_owned());
        }
    }
    let unnamed = unnamed(draft, ObjectId::METASTORE, ObjectKind::Catalog, builder);
    move_tree(builder, root, &inside, unnamed);
    Some(question(draft, Missing::Catalog, candidates, builder))
}

fn settle_schema(
    draft: &Draft,
    catalog: Option<ObjectId>,
    root: ObjectId,
    namesakes: &Namesakes,
    builder: &mut Builder,
) -> Option<Question> {
    let leaves = contents(draft, root, builder);
    let catalog = catalog.or_else(|| draft.implies_hive.then(|| builder.catalog(names::HIVE_CATALOG)));
    let namesakes_of = |&leaf: &ObjectId| -> Vec<ObjectId> {
        let all = namesakes.get(&(builder[leaf].kind, builder[leaf].name)).into_iter().flatten().copied();
        all.filter(|&other| catalog.is_none_or(|catalog| builder[builder[other].parent].parent == catalog)).collect()
    };
    let found: Vec<Vec<ObjectId>> = leaves.iter().map(namesakes_of).collect();
    let mut counts: HashMap<ObjectId, usize> = HashMap::default();
    found.iter().flatten().for_each(|&other| *counts.entry(builder[other].parent).or_default() += 1);
    let mut schemas: Vec<_> = counts.into_iter().collect();
    schemas.sort_by_key(|&(schema, count)| (std::cmp::Reverse(count), schema));
    let holding_all = schemas.iter().take_while(|&&(_, count)| count == leaves.len()).count();

    let mut asked = None;
    let home = if holding_all == 1 {
        move_tree(builder, root, &leaves, schemas[0].0);
        schemas[0].0
    } else if !leaves.is_empty() && found.iter().all(|others| others.len() == 1) {
        // They are in several schemas, so what the source claims for its one schema holds for none of them.
        builder[root].details_mut().covered.clear();
        leaves.iter().zip(&found).for_each(|(&leaf, others)| builder.merge(leaf, others[0]));
        builder.merge(root, schemas[0].0);
        schemas[0].0
    } else {
        for (&leaf, others) in leaves.iter().zip(&found) {
            others.iter().for_each(|&other| doubt_grants(draft, leaf, other, builder));
        }
        let shown = if holding_all > 0 { holding_all } else { schemas.len() };
        let candidates = schemas[..shown].iter().map(|&(schema, _)| builder.full_name(schema)).collect();
        asked = Some(question(draft, Missing::Schema, candidates, builder));
        let catalog = catalog.unwrap_or_else(|| unnamed(draft, ObjectId::METASTORE, ObjectKind::Catalog, builder));
        let schema = unnamed(draft, catalog, ObjectKind::Schema, builder);
        move_tree(builder, root, &leaves, schema);
        schema
    };
    if draft.objects.contains(&builder[root].parent) {
        builder.merge(builder[root].parent, builder[home].parent);
    }
    asked
}

fn move_tree(builder: &mut Builder, root: ObjectId, inside: &[ObjectId], into: ObjectId) {
    let mut homes = HashMap::from_iter([(root, into)]);
    builder.merge(root, into);
    for &id in inside {
        let name = builder[builder[id].name].to_owned();
        let home = builder.object(homes[&builder[id].parent], builder[id].kind, &name);
        homes.insert(id, home);
        builder.merge(id, home);
    }
}

/// A complete list of grants for named objects says nothing about the unnamed ones.
fn unnamed(draft: &Draft, parent: ObjectId, kind: ObjectKind, builder: &mut Builder) -> ObjectId {
    let id = builder.object(parent, kind, "");
    for topic in
        [Topic::CatalogGrants, Topic::SchemaGrants, Topic::TableGrants, Topic::VolumeGrants, Topic::FunctionGrants]
    {
        let is_above = topic == Topic::CatalogGrants && kind == ObjectKind::Schema;
        if !is_above && builder.covered(id, topic).is_some_and(|claim| claim.extent == Extent::Complete) {
            builder.cover(id, topic, Extent::Partial, draft.origin);
        }
    }
    id
}

/// The grants on `drafted` may be on `namesake`, whose own list is then not all there is.
fn doubt_grants(draft: &Draft, drafted: ObjectId, namesake: ObjectId, builder: &mut Builder) {
    if !builder[drafted].grants.is_empty() {
        builder.cover(namesake, builder[namesake].kind.grants_topic(), Extent::Partial, draft.origin);
    }
}

fn question(draft: &Draft, missing: Missing, mut candidates: Vec<String>, builder: &mut Builder) -> Question {
    let noun = if missing == Missing::Catalog { "catalog" } else { "schema" };
    let mut seen = HashSet::default();
    candidates.retain(|name| seen.insert(name.clone()));
    candidates.truncate(MOST_CANDIDATES);
    Question {
        file: builder.source_mut(draft.origin.0).name.clone(),
        missing,
        text: format!("Which {noun} is this file about? Until you say, its rows stand under an unnamed {noun}."),
        candidates,
        kind: None,
        blocking: false,
    }
}

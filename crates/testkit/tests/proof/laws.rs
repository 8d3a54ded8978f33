//! What must hold on any estate, tried on random ones. Set `ESTATES` to try more.

use std::{collections::BTreeSet, env};

use grantmap_engine::{Engine, Route, Verdict};
use grantmap_model::Snapshot;
use grantmap_testkit::facts::{self, random};

use crate::{
    Answers,
    agreement::{Finding, all_ways_agree, the_reference_agrees},
    answers, saved,
};

pub fn engine(sentences: &[String]) -> Engine {
    Engine::new(facts::snapshot(&sentences.join("\n")).unwrap())
}

/// A failure is cut down to the sentences that it needs, which can be pasted into a conformance case.
pub fn on_random_estates(count: u64, law: impl Fn(&[String]) -> Finding) {
    for seed in 0..env::var("ESTATES").map_or(count, |count| count.parse().unwrap()) {
        let mut sentences = random::sentences(seed);
        let Err(mut finding) = law(&sentences) else { continue };
        for at in (0..sentences.len()).rev() {
            let shorter = [&sentences[..at], &sentences[at + 1..]].concat();
            if let Err(remaining) = law(&shorter) {
                (sentences, finding) = (shorter, remaining);
            }
        }
        panic!("seed {seed}:\n{}\n\n{finding}", sentences.join("\n"));
    }
}

fn same(before: &Answers, after: &Answers) -> Finding {
    let changed = before.keys().chain(after.keys()).find(|&cell| before.get(cell) != after.get(cell));
    changed.map_or(Ok(()), |cell| Err(format!("{cell:?} went from {:?} to {:?}", before.get(cell), after.get(cell))))
}

#[test]
fn the_engine_answers_as_the_reference_does() {
    on_random_estates(150, |sentences| the_reference_agrees(&engine(sentences)));
}

#[test]
fn every_way_of_asking_gives_the_same_answers() {
    on_random_estates(40, |sentences| all_ways_agree(&engine(sentences)));
}

#[test]
fn the_order_of_facts_is_irrelevant() {
    on_random_estates(100, |sentences| {
        let mut shuffled = sentences.to_vec();
        fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
        same(&answers(&engine(sentences)), &answers(&engine(&shuffled)))
    });
}

#[test]
fn a_saved_snapshot_answers_the_same() {
    on_random_estates(100, |sentences| {
        let engine = engine(sentences);
        let reopened = Snapshot::from_json(&saved(engine.snapshot())).map_err(|error| error.to_string())?;
        same(&answers(&engine), &answers(&Engine::new(reopened)))
    });
}

/// What is left of a sentence when an input is taken away.
type Removal = fn(&str) -> Option<String>;

const REMOVALS: [(&str, Removal); 6] = [
    ("catalog_grants are not loaded", |sentence| without_grants(sentence, 1)),
    ("schema_grants are not loaded", |sentence| without_grants(sentence, 2)),
    ("table_grants are not loaded\nvolume_grants are not loaded\nfunction_grants are not loaded", |sentence| {
        without_grants(sentence, 3)
    }),
    ("bindings are not loaded", |sentence| (!sentence.contains(" is bound to ")).then(|| sentence.to_owned())),
    ("", without_owners),
    ("", without_members),
];

fn without_grants(sentence: &str, name_parts: usize) -> Option<String> {
    let is_removed = match facts::words(sentence)[..] {
        ["grant", .., "on", "metastore" | "lake" | "ANY FILE" | "ANONYMOUS FUNCTION", "to", _] => false,
        ["grant", .., "on", object, "to", _] => object.split('.').count() == name_parts,
        _ => false,
    };
    (!is_removed).then(|| sentence.to_owned())
}

/// Hive objects and the metastore need not have an owner, so only the rest can be seen to lack one.
fn without_owners(sentence: &str) -> Option<String> {
    Some(match facts::words(sentence)[..] {
        [_, "owns", object] if object.starts_with("shop") => format!("the owner of {object} is not recorded"),
        _ => sentence.to_owned(),
    })
}

fn without_members(sentence: &str) -> Option<String> {
    match sentence.split_once(" holds ") {
        Some((group, _)) => Some(format!("{group} exists")),
        None => (!sentence.contains(" is in ") && !sentence.starts_with("all groups")).then(|| sentence.to_owned()),
    }
}

#[test]
fn removing_an_input_never_turns_allowed_into_no_access() {
    on_random_estates(60, |sentences| {
        let before = answers(&engine(sentences));
        for (number, (gap, removal)) in REMOVALS.into_iter().enumerate() {
            let left = sentences.iter().filter_map(|sentence| removal(sentence)).chain([gap.to_owned()]);
            let engine = engine(&left.collect::<Vec<_>>());
            // What only the removed input named has no rows at all.
            let principals: BTreeSet<_> =
                engine.principal_ids().map(|id| engine.principal_name(id).into_owned()).collect();
            let objects: BTreeSet<_> = engine.snapshot().object_ids().map(|id| engine.object_key(id)).collect();
            let after = answers(&engine);
            let lost = before.iter().find(|&(cell, &verdict)| {
                let is_named = principals.contains(&cell.0) && objects.contains(&cell.1);
                // A roundabout route is not listed where the direct one gives as much.
                let direct = (cell.0.clone(), cell.1.clone(), cell.2, Route::Direct);
                is_named
                    && verdict == Verdict::Allowed
                    && after.get(cell).max(after.get(&direct)) < Some(&Verdict::Unknown)
            });
            if let Some((cell, _)) = lost {
                return Err(format!("removal {number} ({gap}) turned {cell:?} into {:?}", after.get(cell)));
            }
        }
        Ok(())
    });
}

#[test]
fn random_estates_reach_every_verdict_for_every_action_in_both_models() {
    let cells = (0..20).flat_map(|seed| answers(&engine(&random::sentences(seed))));
    let seen: BTreeSet<_> =
        cells.map(|((_, object, action, _), verdict)| (object.contains("hive"), action, verdict)).collect();
    assert_eq!(seen.len(), 2 * 4 * 3, "{seen:?}");
}

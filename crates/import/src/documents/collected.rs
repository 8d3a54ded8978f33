//! Unwraps a [collection](crate::collection), and hands each reply to the reader or recipe that knows its shape.

use std::collections::{BTreeMap, BTreeSet};

use grantmap_model::{Builder, Extent, ObjectId, Source, Topic};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Item, reader_for};
use crate::{
    Answer,
    collection::{Entry, Heading, VERSION},
    error::{EXPORT_AGAIN, Fault},
    facts::{Facts, Skip},
    formats::Json,
    recipes,
    rows::Rows,
    settle::Unsettled,
    table::Batch,
    time,
};

/// A refused crawl can have a problem for every object.
const MOST_NOTES: usize = 12;

pub fn is_heading(value: &Value) -> bool {
    value.get("grantmap_collection").is_some()
}

#[derive(Default)]
pub struct Workspaces {
    names: BTreeSet<String>,
    /// What each of several has for itself, until all of it has been read.
    local: BTreeMap<String, (Builder, Unsettled)>,
}

impl Workspaces {
    pub fn read(
        &mut self,
        first: Value,
        mut json: Json,
        source: Source,
        shared: (&mut Builder, &mut Unsettled),
    ) -> Result<(), Fault> {
        let heading: Heading = parse(first, json.take_first())?;
        if heading.version > VERSION {
            return Err(Fault::new("It was collected by a newer Grantmap.", "Open it with that one."));
        }
        self.names.insert(heading.workspace.clone());
        let when = time::instant(&heading.collected_at).unwrap_or_default();
        if !when.is_empty() {
            shared.0.taken_at(&when);
        }
        let (builder, unsettled) = if heading.is_one_of_several {
            let (builder, unsettled) = self.local.entry(heading.workspace.clone()).or_default();
            (builder, unsettled)
        } else {
            shared
        };
        let rights = if heading.rights.is_empty() { "no admin rights".to_owned() } else { heading.rights.join(", ") };
        let source = Source {
            name: format!("{}: {}", heading.workspace, heading.asked),
            recipe: "no rows".to_owned(),
            notes: vec![format!("{}{} ({rights}) at {when}.", Source::COLLECTED_BY, heading.collected_by)],
            ..source
        };
        let mut facts =
            Facts::new(builder, unsettled, source, Answer { catalog: heading.catalog, ..Answer::default() });
        facts.states_coverage = true;
        let mut rows = 0;
        while let Some((value, line)) = json.next_value()? {
            facts.origin.1 = line;
            read_entry(parse(value, line)?, &mut rows, &mut facts)?;
        }
        facts.finish();
        Ok(())
    }

    /// Gives the workspaces' names.
    pub fn merge_into(self, shared: &mut Builder) -> String {
        let finish = |(workspace, (mut builder, unsettled)): (String, (Builder, Unsettled))| {
            // Every name in a collection is given in full, so no question is left.
            unsettled.settle(&mut builder);
            (workspace, builder.finish())
        };
        let all: Vec<_> = self.local.into_iter().map(finish).collect();
        let root = ObjectId::METASTORE;
        let claims = all.iter().flat_map(|(_, local)| &local[root].details().covered);
        let is_lacking = |&topic: &Topic| all.iter().any(|(_, local)| !local.is_complete(root, topic));
        let lacking: Vec<Topic> = claims.map(|claim| claim.topic).filter(is_lacking).collect();
        for (workspace, mut local) in all {
            // One workspace's full list of clusters or users must not speak for another's.
            for claim in
                local.objects[0].details_mut().covered.iter_mut().filter(|claim| lacking.contains(&claim.topic))
            {
                claim.extent = claim.extent.min(Extent::Partial);
            }
            shared.absorb_workspace(&workspace, local);
        }
        Vec::from_iter(self.names).join(", ")
    }
}

fn parse<T: DeserializeOwned>(value: Value, line: u32) -> Result<T, Fault> {
    serde_json::from_value(value)
        .map_err(|_| Fault::new("This line is not part of a collection.", EXPORT_AGAIN).at(line))
}

fn read_entry(entry: Entry, rows: &mut u32, facts: &mut Facts) -> Result<(), Fault> {
    read_reply(&entry.reply, facts);
    if !entry.rows.is_empty() {
        read_result(&entry, rows, facts)?;
    }
    if !entry.problem.is_empty() {
        let source = facts.source();
        source.note(if source.notes.len() < MOST_NOTES { &entry.problem } else { "There were more such problems." });
    }
    for cover in entry.covers {
        let Ok(scope) = facts.named(cover.kind, &cover.name, "") else { continue };
        let extent = cover.extent.min(facts.extent());
        cover.topics.iter().for_each(|&topic| facts.builder.cover(scope, topic, extent, facts.origin));
    }
    Ok(())
}

fn read_reply(reply: &Value, facts: &mut Facts) {
    let Some((reader, items)) = reader_for(reply) else {
        let is_list = |value: &Value| value.as_array().is_some_and(|items| !items.is_empty());
        if reply.as_object().is_some_and(|fields| fields.values().any(is_list)) {
            facts.count(Err(Skip::Lost("JSON of no known shape")));
        }
        return;
    };
    for value in items.unwrap_or(std::slice::from_ref(reply)) {
        (reader.read)(Item { value, is_listed: false, is_one_of_many: false }, facts);
    }
    reader.title.clone_into(&mut facts.source().recipe);
}

/// `rows` counts through all the parts of a result.
fn read_result(entry: &Entry, rows: &mut u32, facts: &mut Facts) -> Result<(), Fault> {
    let mut batch = Batch::default();
    entry.columns.iter().for_each(|name| batch.push(name));
    batch.end_row(0);
    let Ok(layout) = recipes::recognise(&batch, std::iter::empty()) else {
        facts.count(Err(Skip::Lost("a result whose columns are not known")));
        return Ok(());
    };
    for row in &entry.rows {
        row.iter().for_each(|cell| batch.push(cell.as_deref().unwrap_or("")));
        *rows += 1;
        batch.end_row(*rows);
    }
    let recipe = layout.recipe;
    recipe.title.clone_into(&mut facts.source().recipe);
    (recipe.read)(&mut Rows::new(&mut Batch::default(), batch, layout), facts)
}

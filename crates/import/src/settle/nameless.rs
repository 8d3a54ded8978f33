//! Finds the table of a plain `DESCRIBE`: the only one that has just those columns.

use std::collections::BTreeSet;

use foldhash::HashMap;
use grantmap_model::{Builder, Column, ObjectId, ObjectKind, Origin, Skipped, names};

use crate::{Missing, Question, facts::UNSAID};

pub fn settle(tables: Vec<(Origin, Vec<Column>)>, builder: &mut Builder) -> Vec<Question> {
    if tables.is_empty() {
        return Vec::new();
    }
    let mut fitting: HashMap<BTreeSet<String>, Vec<ObjectId>> =
        tables.iter().map(|(_, columns)| (column_names(builder, columns), Vec::new())).collect();
    for id in builder.object_ids().filter(|&id| !builder[id].columns.is_empty()) {
        if let Some(ids) = fitting.get_mut(&column_names(builder, &builder[id].columns)) {
            ids.push(id);
        }
    }
    let mut questions = Vec::new();
    for (origin, columns) in tables {
        let ids = &fitting[&column_names(builder, &columns)];
        if let [only] = ids[..] {
            builder[only].columns.extend(columns);
            continue;
        }
        let candidates = ids.iter().take(20).map(|&id| builder.full_name(id)).collect();
        let source = builder.source_mut(origin.0);
        let first_row = columns.first().map_or(0, |column| column.origin.1);
        source.skipped.push(Skipped {
            reason: UNSAID.to_owned(),
            rows: std::mem::take(&mut source.rows_used),
            first_row,
        });
        questions.push(Question {
            file: source.name.clone(),
            missing: Missing::Object,
            text: "Which table does this file describe? Plain DESCRIBE does not say.".to_owned(),
            candidates,
            kind: Some(ObjectKind::Table),
            blocking: true,
        });
    }
    questions
}

fn column_names(builder: &Builder, columns: &[Column]) -> BTreeSet<String> {
    columns.iter().map(|column| names::lower(&builder[column.name]).into_owned()).collect()
}

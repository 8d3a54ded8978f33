//! One import: every file through its format and recipe, then what needs all the files.

use std::{cell::Cell, io::Read};

use grantmap_model::{Builder, Snapshot, Source};
use grantmap_sql::Script;

use crate::{
    ImportError, Imported, Input, NOT_USED, Options, Problem, Roster, documents,
    error::Fault,
    facts::Facts,
    formats::{self, Content, Json, Nesting, Part},
    input, limits, read_ahead, recipes,
    rows::Rows,
    settle::Unsettled,
    table::{Batch, Table},
};

const LEFT_OUT: &str = "Left out on request.";
const EMPTY: &str = "It holds no rows.";

pub struct Session<'a> {
    options: &'a Options,
    builder: Builder,
    /// A snapshot that is all that has been read so far.
    lone: Option<Snapshot>,
    has_facts: bool,
    unsettled: Unsettled,
    workspaces: documents::collected::Workspaces,
    /// Held back until everything else is read, each with the position of its input.
    scripts: Vec<(usize, Script)>,
    /// That of the input being read.
    position: usize,
    rosters: Vec<Roster>,
    problems: Vec<Problem>,
    /// Files that are no exports. They become problems if there is nothing else.
    unrelated: Vec<(Source, Option<Problem>)>,
}

impl<'a> Session<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            builder: Builder::default(),
            lone: None,
            has_facts: false,
            unsettled: Unsettled::default(),
            workspaces: Default::default(),
            scripts: Vec::new(),
            position: 0,
            rosters: Vec::new(),
            problems: Vec::new(),
            unrelated: Vec::new(),
        }
    }

    pub fn read_input(&mut self, input: &Input) {
        self.position = input.position;
        if self.is_wanted(&input.name, input.size) {
            match input.open() {
                Ok(mut reader) => self.read_file(
                    &input.name,
                    input.size,
                    &mut reader,
                    Nesting::outermost(&Cell::new(limits::FILE_BYTES)),
                ),
                Err(error) => self.problems.push(Fault::from(error).in_file(&input.name)),
            }
        }
    }

    fn is_wanted(&mut self, name: &str, bytes: u64) -> bool {
        if input::is_clutter(name, bytes) {
            return false;
        }
        if self.options.ignores(name) {
            self.unrelated.push((unused(name, bytes, LEFT_OUT), None));
        } else if bytes > limits::FILE_BYTES {
            self.problems.push(Fault::too_large("The file", limits::FILE_BYTES).in_file(name));
        } else {
            return true;
        }
        false
    }

    fn read_file(&mut self, name: &str, bytes: u64, reader: &mut dyn Read, nesting: Nesting) {
        // A workbook or a report may hold tables of any kind beside the ones that matter.
        let mut strangers = Vec::new();
        let mut is_used = false;
        let read = formats::read(name, reader, nesting, &mut |Part { format, label }, content| {
            let name = label.as_ref().map_or(name.to_owned(), |label| format!("{name}#{label}"));
            if self.options.ignores(&name) {
                self.unrelated.push((unused(&name, bytes, LEFT_OUT), None));
                return Ok(());
            }
            match self.read_content(Source { name: name.clone(), bytes, format, ..Source::default() }, content) {
                Ok(()) => is_used = true,
                Err(fault) if label.is_none() => return Err(fault),
                Err(fault) if fault.is_foreign => strangers.push((name, fault)),
                Err(fault) => self.problems.push(fault.in_file(&name)),
            }
            Ok(())
        });
        let may_be_unrelated = is_used || (name.contains('/') && !formats::is_named_as_table(name));
        for (name, fault) in strangers.into_iter().chain(read.err().map(|fault| (name.to_owned(), fault))) {
            if fault.is_foreign && may_be_unrelated {
                let problem = fault.in_file(&name);
                self.unrelated.push((unused(&name, bytes, &problem.cause), Some(problem)));
            } else {
                self.problems.push(fault.in_file(&name));
            }
        }
    }

    fn read_content(&mut self, source: Source, content: Content) -> Result<(), Fault> {
        match content {
            Content::Snapshot(snapshot) => self.add_snapshot(*snapshot),
            Content::Table(table) => self.read_table(source, table)?,
            Content::Json(json) => self.read_json(source, json)?,
            Content::Member { path, bytes, reader, nesting } => {
                let name = format!("{}/{path}", source.name);
                if self.is_wanted(&name, bytes) {
                    self.read_file(&name, bytes, reader, nesting);
                }
            }
            Content::Script(text) => self.add_script(&source.name, &text)?,
        }
        Ok(())
    }

    fn read_json(&mut self, source: Source, mut json: Json) -> Result<(), Fault> {
        let Some(first) = json.peek()? else {
            self.unrelated
                .push((unused(&source.name, source.bytes, EMPTY), Some(Fault::foreign(EMPTY).in_file(&source.name))));
            return Ok(());
        };
        // Its workbook would pass for exports, and nothing would have checked it.
        if first.get("grantmap_pack").is_some() {
            let advice = "Open its review.html, or check it on the Evidence page or with `grantmap verify`. To ask about its facts, load its snapshot.json.gz alone.";
            return Err(Fault::new("It is part of an evidence pack.", advice));
        }
        if documents::collected::is_heading(&first) {
            self.start_building();
            return self.workspaces.read(first, json, source, (&mut self.builder, &mut self.unsettled));
        }
        if self.options.mappings_for(&source.name).all(|mapping| mapping.file.is_empty())
            && documents::is_known(&first)?
        {
            let mut facts = self.start_source(source);
            documents::read(first, &mut json, &mut facts)?;
            facts.finish();
            return Ok(());
        }
        json.read_as_table(first, |table| self.read_table(source, table))
    }

    fn start_source(&mut self, source: Source) -> Facts<'_> {
        self.start_building();
        let answer = self.options.answer_for(&source.name);
        let mut facts = Facts::new(&mut self.builder, &mut self.unsettled, source, answer);
        facts.keeps_columns = !self.options.needs_no_columns;
        facts
    }

    fn add_script(&mut self, name: &str, text: &str) -> Result<(), Fault> {
        if text.len() as u64 > limits::SCRIPT_BYTES {
            return Err(Fault::too_large("The script", limits::SCRIPT_BYTES));
        }
        let script =
            Script::new(name, text).map_err(|error| Fault::new(error.to_string(), crate::error::EXPORT_AGAIN))?;
        if !script.has_statements() {
            return Err(Fault::foreign("It holds no SQL statement."));
        }
        self.start_building();
        self.scripts.push((self.position, script));
        Ok(())
    }

    fn add_snapshot(&mut self, snapshot: Snapshot) {
        if self.has_facts {
            self.start_building();
            self.builder.absorb(snapshot);
        } else {
            self.lone = Some(snapshot);
            self.has_facts = true;
        }
    }

    fn start_building(&mut self) {
        self.has_facts = true;
        if let Some(snapshot) = self.lone.take() {
            self.builder = Builder::from(snapshot);
        }
    }

    fn read_table(&mut self, source: Source, table: &mut dyn Table) -> Result<(), Fault> {
        let mut batch = Batch::default();
        table.fill(&mut batch)?;
        let layout = recipes::recognise(&batch, self.options.mappings_for(&source.name))?;
        let recipe = layout.recipe;
        let source = Source { recipe: recipe.title.to_owned(), ..source };
        if recipe.title == recipes::ROSTER.title {
            return self.read_roster(source, &mut Rows::new(table, batch, layout));
        }
        let mut facts = self.start_source(source);
        read_ahead::run(table, |table| (recipe.read)(&mut Rows::new(table, batch, layout), &mut facts))?;
        facts.finish();
        Ok(())
    }

    /// HR's data stays out of the snapshot, which people save and pass on.
    fn read_roster(&mut self, source: Source, rows: &mut Rows) -> Result<(), Fault> {
        let (mut builder, mut unsettled) = (Builder::default(), Unsettled::default());
        let mut facts = Facts::new(&mut builder, &mut unsettled, source, Default::default());
        (recipes::ROSTER.read)(rows, &mut facts)?;
        let rows_used = facts.unsettled.employees.len() as u64;
        let source = Source { rows_used, ..facts.source().clone() };
        self.rosters.push(Roster { source, employees: unsettled.employees });
        Ok(())
    }

    /// Whether what is left to do depends on the columns of tables.
    pub fn needs_columns(&self) -> bool {
        !self.scripts.is_empty() || self.unsettled.has_nameless_tables()
    }

    pub fn finish(mut self) -> Result<Imported, ImportError> {
        let mut is_only_a_roster = false;
        if !self.has_facts && self.problems.is_empty() {
            self.problems = self.unrelated.drain(..).filter_map(|(_, problem)| problem).collect();
            if self.problems.is_empty() {
                is_only_a_roster = !self.rosters.is_empty();
                let cause = if is_only_a_roster { "There is only an HR roster." } else { "There is no file to read." };
                self.problems.push(Fault::new(cause, "Add at least one export.").in_file(""));
            }
        }
        if !self.problems.is_empty() {
            return Err(ImportError { problems: self.problems, is_only_a_roster });
        }
        let workspaces = self.workspaces.merge_into(&mut self.builder);
        let questions = self.unsettled.settle(&mut self.builder);
        if !self.scripts.is_empty() {
            self.scripts.sort_by(|a, b| (a.0, a.1.name()).cmp(&(b.0, b.1.name())));
            let scripts: Vec<Script> = self.scripts.into_iter().map(|(_, script)| script).collect();
            grantmap_sql::run_scripts(&mut self.builder, &scripts);
        }
        let mut snapshot = self.lone.unwrap_or_else(|| self.builder.finish());
        if snapshot.name.is_empty() {
            snapshot.name = workspaces;
        }
        snapshot.sources.extend(self.unrelated.into_iter().map(|(source, _)| source));
        Ok(Imported { snapshot, questions, rosters: self.rosters })
    }
}

fn unused(name: &str, bytes: u64, why: &str) -> Source {
    Source {
        name: name.to_owned(),
        bytes,
        recipe: NOT_USED.to_owned(),
        notes: vec![why.to_owned()],
        ..Source::default()
    }
}

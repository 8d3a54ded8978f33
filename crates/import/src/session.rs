//! One import: every file through its format and recipe, then what needs all the files.

use std::io::Read;

use grantmap_model::{Builder, Snapshot, Source};

use crate::{
    ImportError, Imported, Input, NOT_USED, Options, Problem, Question,
    error::Fault,
    facts::Facts,
    formats::{self, Content},
    input, limits, recipes,
    rows::Rows,
    table::{Batch, Table},
};

pub struct Session<'a> {
    options: &'a Options,
    builder: Builder,
    /// A snapshot that is all that has been read so far.
    lone: Option<Snapshot>,
    has_facts: bool,
    questions: Vec<Question>,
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
            questions: Vec::new(),
            problems: Vec::new(),
            unrelated: Vec::new(),
        }
    }

    pub fn read_input(&mut self, input: &Input) {
        if self.is_wanted(&input.name, input.size) {
            match input.open() {
                Ok(mut reader) => self.read_file(&input.name, input.size, &mut reader),
                Err(error) => self.problems.push(Fault::from(error).in_file(&input.name)),
            }
        }
    }

    fn is_wanted(&mut self, name: &str, bytes: u64) -> bool {
        if input::is_clutter(name, bytes) {
            return false;
        }
        if self.options.ignores(name) {
            self.unrelated.push((unused(name, bytes, "Left out on request."), None));
        } else if bytes > limits::FILE_BYTES {
            self.problems.push(Fault::too_large("The file", limits::FILE_BYTES).in_file(name));
        } else {
            return true;
        }
        false
    }

    fn read_file(&mut self, name: &str, bytes: u64, reader: &mut dyn Read) {
        let read = formats::read(reader, &mut |format, content| {
            let source = Source { name: name.to_owned(), bytes, format: format.to_owned(), ..Source::default() };
            match content {
                Content::Snapshot(snapshot) => {
                    self.add_snapshot(*snapshot);
                    Ok(())
                }
                Content::Table(table) => self.read_table(source, table),
            }
        });
        match read {
            Ok(()) => {}
            Err(fault) if fault.is_foreign && name.contains('/') && !formats::is_named_as_table(name) => {
                self.unrelated
                    .push((unused(name, bytes, "Not an export that Grantmap knows."), Some(fault.in_file(name))));
            }
            Err(fault) => self.problems.push(fault.in_file(name)),
        }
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
        self.start_building();
        let answer = self.options.answer_for(&source.name);
        let source = Source { recipe: recipe.title.to_owned(), ..source };
        let mut facts = Facts::new(&mut self.builder, &mut self.questions, source, answer);
        (recipe.read)(&mut Rows::new(table, batch, layout), &mut facts)?;
        facts.finish();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Imported, ImportError> {
        if !self.has_facts && self.problems.is_empty() {
            self.problems = self.unrelated.drain(..).filter_map(|(_, problem)| problem).collect();
            if self.problems.is_empty() {
                self.problems.push(Fault::new("There is no file to read.", "Add at least one export.").in_file(""));
            }
        }
        if !self.problems.is_empty() {
            return Err(ImportError { problems: self.problems });
        }
        let mut snapshot = self.lone.unwrap_or_else(|| self.builder.finish());
        snapshot.sources.extend(self.unrelated.into_iter().map(|(source, _)| source));
        Ok(Imported { snapshot, questions: self.questions })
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

//! Finds the files that a command reads, imports them, and says what became of them.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail};
use clap::{ArgGroup, Args};
use grantmap_engine::{Engine, Trial};
use grantmap_import::{Answer, ImportError, Imported, Input, Mapping, Missing, NOT_USED, Options, Question, Roster};
use grantmap_model::{Builder, ObjectKind, Snapshot, Source};
use walkdir::WalkDir;

use crate::output::report;

#[derive(Args)]
#[command(next_help_heading = "Input", group(ArgGroup::new("input").required(true).args(["from", "demo"]).multiple(true)))]
pub struct Sources {
    /// A file, folder or zip of exports, a snapshot, or - for standard input; may be repeated
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub from: Vec<PathBuf>,
    /// Read the made-up demo company
    #[arg(long)]
    pub demo: bool,
    /// Answer as if this SQL script had been run; may be repeated
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub with: Vec<PathBuf>,
    #[command(flatten)]
    pub hints: Hints,
}

/// What the files themselves leave open.
#[derive(Args)]
pub struct Hints {
    /// The catalog of files that name none
    #[arg(long, value_name = "[FILE=]NAME", value_parser = for_file)]
    catalog: Vec<ForFile>,
    /// The schema, or catalog.schema, of files that name none
    #[arg(long, value_name = "[FILE=]NAME", value_parser = for_file)]
    schema: Vec<ForFile>,
    /// The object that a file is about, if it names none; a kind may come first, as in function:lab.ml.wine
    #[arg(long = "object", id = "about", value_name = "[FILE=]NAME", value_parser = for_file)]
    objects: Vec<ForFile>,
    /// Whose groups a SHOW GROUPS WITH USER result lists
    #[arg(long, value_name = "[FILE=]NAME", value_parser = for_file)]
    member: Vec<ForFile>,
    /// How to read a table whose header is not recognised
    #[arg(long, value_name = "RECIPE:FIELD=COLUMN,...", value_parser = mapping)]
    map: Vec<Mapping>,
    /// A file to leave out
    #[arg(long, value_name = "FILE")]
    ignore: Vec<String>,
    /// Print no diagnostics, apart from errors and missing inputs that leave answers unknown
    #[arg(long, short)]
    quiet: bool,
    #[arg(skip)]
    needs_no_columns: bool,
}

#[derive(Clone)]
struct ForFile {
    file: Option<String>,
    name: String,
}

fn for_file(text: &str) -> Result<ForFile, String> {
    let (file, name) = text.rsplit_once('=').map_or((None, text), |(file, name)| (Some(file), name));
    // Sources are named from the path's last part on, so the folders that lead to it would never match.
    let file = file.map(|file| if Path::new(file).exists() { last_part(Path::new(file)) } else { file.to_owned() });
    if name.is_empty() { Err("the name is empty".to_owned()) } else { Ok(ForFile { file, name: name.to_owned() }) }
}

fn mapping(text: &str) -> Result<Mapping, String> {
    let (recipe, pairs) = text.split_once(':').unwrap_or((text, ""));
    let recipes = grantmap_import::recipes();
    let Some(known) = recipes.iter().find(|known| known.id == recipe) else {
        return Err(format!(
            "the recipes are: {}",
            recipes.iter().map(|known| &*known.id).collect::<Vec<_>>().join(", ")
        ));
    };
    let fields: Vec<&str> = known.fields.iter().map(|field| &*field.name).collect();
    let pair = |pair: &str| match pair.split_once('=') {
        Some((field, column)) if fields.contains(&field.trim()) => Ok((field.trim().to_owned(), column.to_owned())),
        _ => Err(format!("write FIELD=COLUMN, where the fields of {recipe} are: {}", fields.join(", "))),
    };
    Ok(Mapping {
        file: String::new(),
        recipe: recipe.to_owned(),
        columns: pairs.split(',').map(pair).collect::<Result<_, _>>()?,
    })
}

impl Sources {
    pub fn snapshot(&self) -> anyhow::Result<Snapshot> {
        Ok(self.imported()?.snapshot)
    }

    pub fn imported(&self) -> anyhow::Result<Imported> {
        let (trials, mut imported) = (self.trials()?, self.recorded()?);
        if !trials.is_empty() {
            let mut builder = Builder::from(imported.snapshot);
            trials.iter().try_for_each(|trial| trial.run(&mut builder))?;
            imported.snapshot = builder.finish();
        }
        Ok(imported)
    }

    pub fn trials(&self) -> anyhow::Result<Vec<Trial>> {
        let inputs = self.with.iter().map(|path| inputs_at(path)).collect::<anyhow::Result<Vec<_>>>()?.concat();
        let read = |input: &Input| Ok(Trial::new(&input.name, &input.text()?));
        inputs.iter().map(read).collect()
    }

    /// The facts before any script of `--with`.
    pub fn recorded(&self) -> anyhow::Result<Imported> {
        self.import(self.inputs()?)
    }

    pub fn inputs(&self) -> anyhow::Result<Vec<Input>> {
        let mut inputs = if self.demo { grantmap_demo::CURRENT.inputs() } else { Vec::new() };
        for path in &self.from {
            inputs.extend(inputs_at(path)?);
        }
        Ok(inputs)
    }

    pub fn import(&self, inputs: Vec<Input>) -> anyhow::Result<Imported> {
        let mut imported = self.hints.import(inputs)?;
        if self.demo {
            grantmap_demo::CURRENT.label(&mut imported.snapshot);
        }
        Ok(imported)
    }

    pub fn adjustable_engine(&self) -> anyhow::Result<&'static mut Engine> {
        Ok(self.hints.start(self.snapshot()?))
    }

    pub fn engine(&self) -> anyhow::Result<&'static Engine> {
        Ok(self.start(self.snapshot()?))
    }

    pub fn engine_and_rosters(&self) -> anyhow::Result<(&'static Engine, Vec<Roster>)> {
        let Imported { snapshot, rosters, .. } = self.imported()?;
        Ok((self.start(snapshot), rosters))
    }

    /// Another snapshot, read with the same hints.
    pub fn engine_at(&self, path: &Path) -> anyhow::Result<&'static Engine> {
        Ok(self.start(self.hints.import(inputs_at(path)?)?.snapshot))
    }

    /// For commands that never look at columns, which are most of an estate's facts.
    pub fn engine_without_columns(&mut self) -> anyhow::Result<&'static Engine> {
        self.hints.needs_no_columns = self.with.is_empty();
        self.engine()
    }

    pub fn start(&self, snapshot: Snapshot) -> &'static Engine {
        self.hints.start(snapshot)
    }
}

impl Hints {
    /// The engine is never freed: the process is about to end, and millions of small frees would only delay that.
    pub fn start(&self, snapshot: Snapshot) -> &'static mut Engine {
        let engine = Box::leak(Box::new(Engine::new(snapshot)));
        let mut coverage = engine.coverage();
        if self.quiet {
            coverage.items = coverage.gaps().cloned().collect();
        }
        coverage.to_string().lines().for_each(report);
        engine
    }

    pub fn import(&self, inputs: Vec<Input>) -> anyhow::Result<Imported> {
        let imported = grantmap_import::import(inputs, &self.options()).map_err(explain_failure)?;
        let (blocking, open): (Vec<_>, Vec<_>) = imported.questions.iter().partition(|question| question.blocking);
        if !blocking.is_empty() {
            bail!(blocking.into_iter().map(ask).collect::<Vec<_>>().join("\n"));
        }
        if !self.quiet {
            let rosters = imported.rosters.iter().flat_map(|roster| describe_source(&roster.source, true));
            describe(&imported.snapshot).into_iter().chain(rosters).for_each(|line| report(&line));
        }
        open.into_iter().for_each(|question| report(&format!("question: {}", ask(question))));
        Ok(imported)
    }

    fn options(&self) -> Options {
        let for_each = |given: &[ForFile], set: fn(&mut Answer, &str)| {
            let answer = |ForFile { file, name }: &ForFile| {
                let mut answer = Answer { file: file.clone(), ..Answer::default() };
                set(&mut answer, name);
                answer
            };
            given.iter().map(answer).collect::<Vec<_>>()
        };
        let answers = [
            for_each(&self.catalog, |answer, name| answer.catalog = Some(name.to_owned())),
            for_each(&self.schema, |answer, name| answer.schema = Some(name.to_owned())),
            for_each(&self.member, |answer, name| answer.principal = Some(name.to_owned())),
            for_each(&self.objects, |answer, name| {
                let (kind, name) = with_kind(name);
                (answer.kind, answer.object) = (kind, Some(name.to_owned()));
            }),
        ];
        Options {
            answers: answers.concat(),
            mappings: self.map.clone(),
            ignore: self.ignore.clone(),
            needs_no_columns: self.needs_no_columns,
        }
    }
}

fn with_kind(name: &str) -> (Option<ObjectKind>, &str) {
    let prefixed =
        name.split_once(':').and_then(|(kind, rest)| Some((Some(grantmap_import::object_kind(kind)?), rest)));
    prefixed.unwrap_or((None, name))
}

pub fn last_part(path: &Path) -> String {
    let full = fs::canonicalize(path).unwrap_or_default();
    path.file_name().or(full.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}

/// Each file is named from the last part of `path` on, so that a snapshot tells nothing of this machine's folders.
pub fn inputs_at(path: &Path) -> anyhow::Result<Vec<Input>> {
    let unreadable = || format!("cannot read {}", path.display());
    let whole = |name: &str, mut stream: Box<dyn Read>| {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).with_context(unreadable).map(|_| vec![Input::from_bytes(name, bytes)])
    };
    if path == Path::new("-") {
        return whole("standard input", Box::new(io::stdin()));
    }
    let kind = fs::metadata(path).with_context(unreadable)?.file_type();
    if !kind.is_file() && !kind.is_dir() {
        // A pipe, as from <(command), can be read only once.
        return whole(&last_part(path), Box::new(File::open(path).with_context(unreadable)?));
    }
    let mut inputs = Vec::new();
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_visible) {
        let entry = entry.with_context(unreadable)?;
        if entry.file_type().is_file() {
            let below = entry.path().strip_prefix(path)?.iter().map(|part| part.to_string_lossy().into_owned());
            let name = std::iter::once(last_part(path)).chain(below).collect::<Vec<_>>().join("/");
            inputs.push(Input::new(name, entry.metadata()?.len(), move || File::open(entry.path())));
        }
    }
    if inputs.is_empty() {
        bail!("{} holds no files", path.display());
    }
    Ok(inputs)
}

fn explain_failure(error: ImportError) -> anyhow::Error {
    let can_be_mapped = error.problems.iter().any(|problem| problem.table.is_some());
    let hint = "\nTo name the columns, use --map RECIPE:FIELD=COLUMN,... (--map help lists the recipes).";
    anyhow!("{error}{}", if can_be_mapped { hint } else { "" })
}

fn ask(question: &Question) -> String {
    let flag = match question.missing {
        Missing::Catalog => "--catalog",
        Missing::Schema => "--schema",
        Missing::Object => "--object",
        Missing::Principal => "--member",
    };
    let choices = match &question.candidates[..] {
        [] => String::new(),
        some => format!(", such as {}", some[..some.len().min(5)].join(" or ")),
    };
    format!("{}: {} Answer with {flag} NAME{choices}.", question.file, question.text)
}

/// Past this many, only the sources with something to report get a line.
const MOST_LISTED: usize = 30;

fn describe(snapshot: &Snapshot) -> Vec<String> {
    let mut lines = Vec::new();
    let is_short = snapshot.sources.len() <= MOST_LISTED;
    if !is_short {
        lines.push(format!("read {} sources", snapshot.sources.len()));
    }
    lines.extend(snapshot.sources.iter().flat_map(|source| describe_source(source, is_short)));
    for found in snapshot.disagreements.iter().take(MOST_LISTED) {
        let [one, other] =
            found.values.each_ref().map(|(value, origin)| format!("{value} ({})", snapshot.describe(*origin)));
        lines.push(format!("sources disagree on the {} of {}: {one} or {other}", found.field, found.subject));
    }
    if snapshot.disagreements.len() > MOST_LISTED {
        lines.push(format!("sources disagree in {} places in all", snapshot.disagreements.len()));
    }
    lines
}

fn describe_source(source: &Source, even_if_plain: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if source.recipe == NOT_USED {
        lines.push(format!("{}: {NOT_USED}", source.name));
    } else if even_if_plain || !source.skipped.is_empty() || !source.notes.is_empty() {
        lines.push(format!("{}: {} ({}), rows used: {}", source.name, source.recipe, source.format, source.rows_used));
    }
    lines.extend(
        source.skipped.iter().map(|it| format!("  skipped {}, first at row {}: {}", it.rows, it.first_row, it.reason)),
    );
    lines.extend(source.notes.iter().map(|note| format!("  note: {note}")));
    lines
}

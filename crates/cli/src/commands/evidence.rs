//! Commands that write and check an evidence pack.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, bail, ensure};
use clap::Args;
use grantmap_engine::Engine;
use grantmap_import::Imported;
use grantmap_pack::{Check, InputFile, Naming, Order, Pack, Statement, WHAT_IT_PROVES, file};
use grantmap_review::Pseudonyms;
use jiff::Timestamp;

use super::review::{Dates, read_review};
use crate::{
    output::{self, report},
    site::{NOT_BUILT, Site},
    sources::{Sources, inputs_at},
};

/// Write an evidence pack: the app with the facts inside, a workbook, a printable report, and their hashes
#[derive(Args)]
#[command(after_help = "Prints the manifest's SHA-256. Keep it apart from the pack.\n\n\
    Examples:\n  grantmap report --demo -o evidence\n  \
    grantmap report --from exports --from roster.xlsx --earlier q3.json.gz --review q4.review.json --scope finance -o evidence")]
pub struct Report {
    /// A new or empty folder, or an earlier pack to replace
    #[arg(long, short, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    output: PathBuf,
    /// A catalog, schema or table; may be repeated [default: the whole estate]
    #[arg(long, value_name = "OBJECT")]
    scope: Vec<String>,
    /// The snapshot or exports to compare with [default with --demo: its previous quarter]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    earlier: Option<PathBuf>,
    /// A review file; may be repeated, to merge copies
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    review: Vec<PathBuf>,
    /// A TOML file with the company's own rules and accepted exceptions
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    policy: Option<PathBuf>,
    #[command(flatten)]
    dates: Dates,
    /// Replace people's names; one KEY gives the same pseudonyms in every pack
    #[arg(long, value_name = "KEY", num_args = 0..=1, require_equals = true)]
    pseudonyms: Option<Option<String>>,
    /// Who made the exports, if they do not say
    #[arg(long, value_name = "NAME")]
    collected_by: Option<String>,
    /// With which rights, such as "metastore admin"
    #[arg(long)]
    rights: Option<String>,
    /// When, in UTC unless it says otherwise
    #[arg(long, value_name = "TIME")]
    collected_at: Option<String>,
    #[command(flatten)]
    sources: Sources,
}

fn text_at(path: &Path) -> anyhow::Result<String> {
    ensure!(!path.is_dir(), "{} is a folder, not a file", path.display());
    Ok(inputs_at(path)?.iter().map(|input| input.text()).collect::<Result<_, _>>()?)
}

impl Report {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(self.sources.with.is_empty(), "a pack holds facts as they were recorded, so it takes no --with");
        refuse_unrelated(&self.output)?;
        if let Some(from) = self.sources.from.iter().find(|from| holds(from, &self.output)) {
            bail!("the pack would be read as input next time; choose a folder outside {}", from.display());
        }
        ensure!(Site::is_built(), NOT_BUILT);
        let is_demo = self.sources.demo && self.sources.from.is_empty();
        let policy = self.policy.as_deref().map(text_at).transpose()?;
        let policy = policy.as_deref().or(self.sources.demo.then_some(grantmap_demo::POLICY));
        let review = read_review(&self.review)?;
        let earlier = match &self.earlier {
            Some(path) => Some(self.sources.hints.import(inputs_at(path)?)?.snapshot),
            None if is_demo => Some(grantmap_demo::PREVIOUS.snapshot()?),
            None => None,
        };
        let inputs = self.sources.inputs()?;
        let Imported { snapshot, rosters, .. } = self.sources.import(inputs.clone())?;
        let engine = self.sources.hints.start(snapshot);
        let naming = match self.pseudonyms {
            None => Naming::Real,
            Some(None) => Naming::Hide(Pseudonyms::for_snapshot(engine.snapshot()).into()),
            Some(Some(key)) => Naming::Hide(Pseudonyms::new(&key).into()),
        };
        let [collected_by, rights, collected_at] =
            [self.collected_by, self.rights, self.collected_at].map(Option::unwrap_or_default);
        let statement = Statement { collected_by, rights, collected_at };
        let order = Order {
            engine,
            earlier: earlier.map(|snapshot| &*Box::leak(Box::new(Engine::new(snapshot)))),
            policy,
            review: review.as_ref(),
            rosters: &rosters,
            date_order: self.dates.dates,
            scope: &self.scope,
            naming,
            inputs: InputFile::all(&inputs)?,
            statement: if is_demo && statement == Statement::default() {
                Statement::of(grantmap_demo::COLLECTED_BY)
            } else {
                statement
            },
            made_at: &Timestamp::now().to_string(),
        };
        let pack = order.make(Site::file).map_err(|error| match error {
            grantmap_pack::Error::Dates(_) => anyhow::anyhow!("{error}, with --dates day-first or --dates month-first"),
            error => anyhow::anyhow!("{error}"),
        })?;
        put(&pack, &self.output).with_context(|| format!("cannot write {}", self.output.display()))?;
        report(&format!("wrote {}; keep this hash of its manifest somewhere else:", self.output.display()));
        Ok(output::print(&format!("{}\n", pack.manifest_sha256))?)
    }
}

/// `inner` need not exist yet.
fn holds(folder: &Path, inner: &Path) -> bool {
    let inner =
        std::path::absolute(inner).ok().and_then(|inner| inner.ancestors().find_map(|it| it.canonicalize().ok()));
    inner.zip(folder.canonicalize().ok()).is_some_and(|(inner, folder)| inner.starts_with(folder))
}

/// A pack replaces only what an earlier pack's manifest lists.
fn refuse_unrelated(folder: &Path) -> anyhow::Result<()> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => entries.with_context(|| format!("cannot write to {}", folder.display()))?,
    };
    let manifest = fs::read(folder.join(file::MANIFEST)).unwrap_or_default();
    let earlier = grantmap_pack::listed_in(&manifest);
    for entry in entries {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !grantmap_pack::is_clutter(&name) && !earlier.contains(&&*name) {
            bail!(
                "{} holds {name}, which is no part of an evidence pack; choose a new or empty folder",
                folder.display()
            );
        }
    }
    Ok(())
}

/// Every file is on disk before any takes the place of another.
fn put(pack: &Pack, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let drafts = tempfile::tempdir_in(folder)?;
    for (name, bytes) in &pack.files {
        let mut draft = File::create(drafts.path().join(name))?;
        draft.write_all(bytes)?;
        draft.sync_all()?;
    }
    for (name, _) in &pack.files {
        fs::rename(drafts.path().join(name), folder.join(name))?;
    }
    let is_left_over = |name: &&str| pack.files.iter().all(|(own, _)| own != name) && folder.join(name).exists();
    file::FACTS.into_iter().filter(is_left_over).try_for_each(|name| fs::remove_file(folder.join(name)))
}

/// Check an evidence pack's hashes, and work its answers out again from its facts
#[derive(Args)]
#[command(after_help = "Exits with 1 if a check fails.\n\nExample:\n  grantmap verify evidence")]
pub struct Verify {
    /// The pack's folder or zip
    #[arg(value_name = "FOLDER", value_hint = clap::ValueHint::AnyPath)]
    pack: PathBuf,
    /// The manifest's SHA-256, from wherever it was kept
    #[arg(long, value_name = "SHA256")]
    hash: Option<String>,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let verification = grantmap_pack::verify(&inputs_at(&self.pack)?, self.hash.as_deref());
        let verification = verification.map_err(|error| anyhow::anyhow!("{error}"))?;
        let line = |Check { claim, problem }: &Check| match problem {
            None => format!("ok      {claim}\n"),
            Some(problem) => format!("FAILED  {claim}: {problem}\n"),
        };
        let mut text: String = verification.checks.iter().map(line).collect();
        text.extend(verification.manifest_sha256.iter().map(|hash| format!("\nThe manifest's SHA-256 is {hash}\n")));
        // A reader such as `head` may leave early, but that must not turn a failure into a pass.
        _ = output::print(&text);
        let has_passed = verification.has_passed();
        report(&if has_passed { WHAT_IT_PROVES.join("\n") } else { "The pack failed its check.".to_owned() });
        Ok(ExitCode::from(u8::from(!has_passed)))
    }
}

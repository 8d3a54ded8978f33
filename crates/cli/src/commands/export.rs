//! Writes every answer in factored form: runs of objects, which one join unfolds. See docs/spark.md.

use std::{fs, io, path::PathBuf, sync::Arc};

use anyhow::Context;
use clap::Args;
use grantmap_engine::{Action, Engine, PrincipalId, Route, Verdict};
use parquet::{
    basic::{Compression, Encoding},
    data_type::{ByteArray, ByteArrayType, Int32Type},
    errors::ParquetError,
    file::{properties::WriterProperties, writer::SerializedFileWriter},
    schema::parser::parse_message_type,
};
use rayon::prelude::*;

use crate::{output, sources::Sources};

/// Write every answer as four Parquet tables, whose join on Spark is the flat list
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap export --demo -o answers")]
pub struct Export {
    /// The folder to write to
    #[arg(long, short, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    sources: Sources,
}

/// A table's numbers come before its texts.
type Row<const NUMBERS: usize, const TEXTS: usize> = ([i32; NUMBERS], [String; TEXTS]);

const ROWS_IN_A_GROUP: usize = 1 << 20;
const PRINCIPALS_AT_ONCE: u32 = 128;

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let engine = self.sources.engine()?;
        fs::create_dir_all(&self.output).with_context(|| format!("cannot write {}", self.output.display()))?;
        let snapshot = engine.snapshot();
        let principals = engine.principal_ids().map(|id| {
            ([id.0 as i32], [engine.principal_name(id).into_owned(), engine.principal(id).kind.keyword().to_owned()])
        });
        let objects = snapshot
            .object_ids()
            .map(|id| ([id.0 as i32], [snapshot.full_name(id), snapshot[id].kind.keyword().to_owned()]));
        let outcomes = Action::ALL.iter().flat_map(|&action| {
            Route::ALL.iter().flat_map(move |&route| {
                Verdict::ALL.iter().map(move |&verdict| {
                    (
                        [outcome_id(action, route, verdict)],
                        [action.keyword(), route.keyword(), verdict.keyword()].map(str::to_owned),
                    )
                })
            })
        });
        self.write("principals", &["principal_id", "principal", "principal_type"], principals)?;
        self.write("objects", &["object_id", "object", "object_type"], objects)?;
        self.write("outcomes", &["outcome_id", "action", "route", "verdict"], outcomes)?;
        let mut answers = 0_u64;
        let runs = runs(engine).inspect(|([.., count], _)| answers += *count as u64);
        let runs = self.write("runs", &["principal_id", "outcome_id", "first_object_id", "objects"], runs)?;
        output::report(&format!("wrote {}: {runs} runs, which unfold to {answers} answers", self.output.display()));
        Ok(())
    }

    fn write<const N: usize, const T: usize>(
        &self,
        name: &str,
        header: &[&str],
        rows: impl Iterator<Item = Row<N, T>>,
    ) -> anyhow::Result<u64> {
        let mut count = 0;
        output::replace_file(&self.output.join(format!("{name}.parquet")), |file| {
            write_parquet(file, header, rows.inspect(|_| count += 1)).map_err(io::Error::other)
        })?;
        Ok(count)
    }
}

fn outcome_id(action: Action, route: Route, verdict: Verdict) -> i32 {
    ((action as usize * Route::ALL.len() + route as usize) * Verdict::ALL.len() + verdict as usize) as i32
}

/// In the order of principals, worked out on all cores.
fn runs(engine: &Engine) -> impl Iterator<Item = Row<4, 0>> {
    let count = engine.principals().len() as u32;
    (0..count).step_by(PRINCIPALS_AT_ONCE as usize).flat_map(move |first| {
        let some = (first..count.min(first + PRINCIPALS_AT_ONCE)).into_par_iter();
        some.map(|id| runs_of(engine, PrincipalId(id))).collect::<Vec<_>>().into_iter().flatten()
    })
}

/// The engine ends a run where any route changes; here each route's runs are joined again.
fn runs_of(engine: &Engine, principal: PrincipalId) -> Vec<Row<4, 0>> {
    let mut rows: Vec<Row<4, 0>> = Vec::new();
    for (action, reach) in engine.reaches(principal) {
        for &route in Route::ALL {
            for (run, verdict) in reach.runs().iter().filter_map(|run| Some((run, run.outcome.on(route)?))) {
                let (outcome, first, count) =
                    (outcome_id(action, route, verdict), run.objects.start as i32, run.objects.len() as i32);
                match rows.last_mut() {
                    Some(([_, same, start, length], _)) if *same == outcome && *start + *length == first => {
                        *length += count
                    }
                    _ => rows.push(([principal.0 as i32, outcome, first, count], [])),
                }
            }
        }
    }
    rows
}

fn write_parquet<const N: usize, const T: usize>(
    file: &mut fs::File,
    header: &[&str],
    mut rows: impl Iterator<Item = Row<N, T>>,
) -> Result<(), ParquetError> {
    let field = |(at, name)| {
        if at < N { format!("required int32 {name};") } else { format!("required binary {name} (STRING);") }
    };
    let schema = parse_message_type(&format!(
        "message answers {{ {} }}",
        header.iter().enumerate().map(field).collect::<String>()
    ))?;
    let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
    for &name in &header[..N] {
        properties = properties
            .set_column_dictionary_enabled(name.into(), false)
            .set_column_encoding(name.into(), Encoding::DELTA_BINARY_PACKED);
    }
    let mut writer = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties.build()))?;
    while let group @ [_, ..] = &rows.by_ref().take(ROWS_IN_A_GROUP).collect::<Vec<_>>()[..] {
        let (mut columns, mut at) = (writer.next_row_group()?, 0);
        while let Some(mut column) = columns.next_column()? {
            if at < N {
                column.typed::<Int32Type>().write_batch(
                    &group.iter().map(|row| row.0[at]).collect::<Vec<_>>(),
                    None,
                    None,
                )?;
            } else {
                let texts: Vec<ByteArray> = group.iter().map(|row| row.1[at - N].as_str().into()).collect();
                column.typed::<ByteArrayType>().write_batch(&texts, None, None)?;
            }
            column.close()?;
            at += 1;
        }
        columns.close()?;
    }
    writer.close().map(drop)
}

//! Times lineage and exposure on a folder written by `estate --views`.

use std::{env, error::Error, fs, time::Instant};

use grantmap_engine::{Direction, Engine, PrincipalId};
use grantmap_import::{Input, Options, import};
use grantmap_model::ObjectId;

fn timed(what: &str, work: impl FnOnce() -> usize) {
    let start = Instant::now();
    let count = work();
    println!("{what:<36}{:>9.1} ms{count:>10} results", start.elapsed().as_secs_f64() * 1e3);
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut inputs = Vec::new();
    for entry in fs::read_dir(env::args().nth(1).ok_or("usage: lineage FOLDER")?)? {
        let path = entry?.path();
        inputs.push(Input::new(path.display().to_string(), path.metadata()?.len(), move || fs::File::open(&path)));
    }
    let engine = Engine::new(import(inputs, &Options::default())?.snapshot);
    let (snapshot, estate) = (engine.snapshot(), ObjectId::METASTORE);
    let views: Vec<ObjectId> = snapshot.object_ids().filter(|&id| snapshot.is_view(id)).collect();
    let view = *views.get(views.len() / 2).ok_or("the estate has no views")?;
    let schema = snapshot[view].parent;

    timed("links between all tables", || engine.table_lineage(estate, Direction::Upstream).len());
    timed("column lineage of one view", || engine.column_lineage(view, None, Direction::Both).len());
    timed("raw exposures in one schema", || engine.raw_exposures(schema).count());
    timed("one schema as one principal", || engine.view_as(PrincipalId(0), schema, 0..100).rows.len());
    timed("sensitive columns, first page", || engine.sensitive_columns(estate, "", &[], 0..50).total as usize);
    timed("sensitive columns, next page", || engine.sensitive_columns(estate, "", &[], 50..100).rows.len());
    timed("raw exposures in the estate", || engine.raw_exposures(estate).count());
    timed("every view traced", || views.iter().filter(|&&view| engine.lineage_problem(view).is_none()).count());
    Ok(())
}

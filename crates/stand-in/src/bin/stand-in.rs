//! Serves a folder of exports as a workspace, and prints its address. For each line on standard input it prints the
//! number of calls since the last. It ends with its input.

use std::{error::Error, fs, io, path::PathBuf};

use grantmap_import::{Input, Options};
use grantmap_stand_in::{Settings, StandIn};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    let latency_millis = arguments.opt_value_from_str("--latency")?.unwrap_or(0);
    let settings = Settings { latency_millis, is_rough: arguments.contains("--rough"), ..Settings::default() };
    let folder: PathBuf =
        arguments.free_from_str().map_err(|_| "usage: stand-in [--latency MILLISECONDS] [--rough] FOLDER")?;
    let mut inputs = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        inputs.push(Input::from_bytes(entry.file_name().to_string_lossy(), fs::read(entry.path())?));
    }
    let stand_in = StandIn::start(grantmap_import::import(inputs, &Options::default())?.snapshot, settings)?;
    println!("{}", stand_in.host());
    for line in io::stdin().lines() {
        line?;
        println!("{}", stand_in.take_calls().len());
    }
    Ok(())
}

//! Writes a generated estate into a folder.

use std::{error::Error, fs, path::PathBuf, process::ExitCode};

use grantmap_testkit::estate::{Estate, Shape, Size};

const USAGE: &str = "usage: estate [--size tiny|usual|large] [--shape SHAPE] [--views] [--seed N] FOLDER";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}\n{USAGE}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    let estate = Estate {
        size: arguments.opt_value_from_str("--size")?.unwrap_or(Size::Usual),
        shape: arguments.opt_value_from_str("--shape")?.unwrap_or(Shape::Typical),
        views: arguments.contains("--views"),
        seed: arguments.opt_value_from_str("--seed")?.unwrap_or(1),
    };
    let folder = match &arguments.finish()[..] {
        [folder] if !folder.to_string_lossy().starts_with('-') => PathBuf::from(folder),
        other => return Err(format!("expected one folder, not {other:?}").into()),
    };
    fs::create_dir_all(&folder)?;
    for (name, bytes) in estate.files() {
        fs::write(folder.join(name), bytes)?;
    }
    Ok(())
}

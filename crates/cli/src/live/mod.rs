//! All that talks to a live workspace. Credentials stay within this module.

mod gateway;
mod journal;
mod profile;
mod proxy;
mod sign_in;

pub use gateway::Gateway;
use grantmap_import::Options;
use grantmap_stand_in::{Settings, StandIn};
pub use journal::Journal;
use profile::Profile;
pub use profile::Profiles;
pub use proxy::with_proxy;

pub fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}

/// Starts a stand-in workspace with the demo company, and adds it to the profiles.
pub fn start_demo(profiles: &mut Vec<Profile>) -> anyhow::Result<StandIn> {
    let snapshot = grantmap_import::import(grantmap_demo::CURRENT.inputs(), &Options::default())?.snapshot;
    let stand_in = StandIn::start(snapshot, Settings { latency_millis: 30, ..Settings::default() })?;
    profiles.push(Profile::with_token("made-up-demo", stand_in.host(), grantmap_stand_in::TOKEN)?);
    Ok(stand_in)
}

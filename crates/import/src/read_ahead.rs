//! Where there is a second core, one thread splits a table into cells while another turns them into facts.

use std::{
    sync::{
        LazyLock,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use crate::{
    error::Fault,
    table::{Batch, Table},
};

const BATCHES_AHEAD: usize = 4;

/// False in the browser.
static HAS_SECOND_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|count| count.get() > 1));

/// The table stays on this thread, because an input need not be `Send`.
pub fn run(table: &mut dyn Table, read: impl FnOnce(&mut dyn Table) -> Result<(), Fault> + Send) -> Result<(), Fault> {
    if !*HAS_SECOND_CORE {
        return read(table);
    }
    let (send_full, full) = mpsc::sync_channel(BATCHES_AHEAD);
    let (spent, take_spent) = mpsc::channel();
    thread::scope(|scope| {
        let reader = thread::Builder::new().spawn_scoped(scope, || read(&mut Ahead { full, spent }))?;
        loop {
            let mut batch = take_spent.try_recv().unwrap_or_default();
            let Some(next) = table.fill(&mut batch).map(|has_rows| has_rows.then_some(batch)).transpose() else {
                break;
            };
            let is_last = next.is_err();
            if send_full.send(next).is_err() || is_last {
                break;
            }
        }
        drop(send_full);
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

struct Ahead {
    full: Receiver<Result<Batch, Fault>>,
    spent: Sender<Batch>,
}

impl Table for Ahead {
    fn fill(&mut self, batch: &mut Batch) -> Result<bool, Fault> {
        let Ok(next) = self.full.recv() else { return Ok(false) };
        // Sent back only to be reused, so it does not matter if nobody takes it.
        self.spent.send(std::mem::replace(batch, next?)).ok();
        Ok(true)
    }
}

//! Who gets the raw values of a column, through masks, row filters, policies, views and copies (UC-52 to UC-61).
//!
//! | Module | Finds |
//! |---|---|
//! | `settings`, `sources` | The columns at which sensitive data starts |
//! | `guards` | The masks and row filters on a column |
//! | `viewers`, `readers` | Classes of readers that no condition tells apart, and who can query a table |
//! | `spread`, `outcome` | The columns that a source reaches, and what each class gets in them |
//! | `view_as`, `sensitive`, `leaks`, `audits`, `tables`, `protections` | The answers |

mod audits;
mod guards;
mod leaks;
mod outcome;
mod protections;
mod readers;
mod sensitive;
mod settings;
mod sources;
mod spread;
mod tables;
mod view_as;
mod viewers;

use std::sync::OnceLock;

pub use self::{
    leaks::RawExposure,
    readers::Readers,
    sensitive::{ColumnCopy, ColumnMark, SensitiveColumn},
    settings::SensitivitySettings,
    sources::{Basis, Sensitivity},
    view_as::{Exposure, Level, TableAsSeen},
};
pub(crate) use self::{
    protections::{Protection, Tests},
    settings::form_of,
    tables::SensitiveTables,
};
use crate::Engine;

#[derive(Debug, Default)]
pub(crate) struct Exposures {
    settings: SensitivitySettings,
    /// The names and struct types that suggest sensitive data, by position in the snapshot's strings.
    suspects: OnceLock<Vec<OnceLock<bool>>>,
    /// Every column of the estate at which sensitive data starts.
    sources: OnceLock<Vec<sources::Source>>,
}

impl Engine {
    pub fn sensitivity_settings(&self) -> &SensitivitySettings {
        &self.exposures.settings
    }

    pub fn set_sensitivity_settings(&mut self, settings: SensitivitySettings) {
        self.exposures = Exposures { settings, ..Exposures::default() };
    }
}

//! An HR roster as it was written, and which way round its dates are.

use foldhash::HashMap;
use grantmap_model::Source;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{
    DateOrder::{self, DayFirst, MonthFirst},
    spelling::{flag, squash},
    time::calendar_day,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    pub source: Source,
    pub employees: Vec<Employee>,
}

/// What the roster lacks is empty. [`Calendar`] reads the days.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Employee {
    pub row: u32,
    /// In lower case.
    pub login: String,
    pub name: String,
    pub status: String,
    pub first_day: String,
    pub last_day: String,
    pub department: String,
    pub earlier_department: String,
    pub moved_on: String,
    pub manager: String,
}

impl Employee {
    /// By the status alone. `None` for none, or for a word that is not known.
    pub fn is_employed(&self) -> Option<bool> {
        means_employed(&self.status)
    }
}

pub(crate) fn means_employed(status: &str) -> Option<bool> {
    const LEFT: &[&str] = &[
        "term",
        "left",
        "leaver",
        "inactive",
        "former",
        "resigned",
        "retired",
        "separated",
        "ended",
        "exit",
        "dismissed",
        "offboarded",
        "withdrawn",
        "deceased",
        "ausgetreten",
        "退職",
    ];
    const EMPLOYED: &[&str] =
        &["active", "aktiv", "employed", "current", "onleave", "leaveofabsence", "notice", "probation", "在籍"];
    let word = squash(status);
    let starts_with = |words: &[&str]| words.iter().any(|start| word.starts_with(start));
    match () {
        () if starts_with(LEFT) => Some(false),
        () if starts_with(EMPLOYED) => Some(true),
        // One letter may be "true" or "terminated".
        () => flag(status).filter(|_| word != "t"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{file}, row {row}: {text} may be {day_first} or {month_first}")]
pub struct DateQuestion {
    pub file: String,
    pub row: u32,
    pub text: String,
    /// "3 April 2026"
    pub day_first: String,
    pub month_first: String,
}

/// The days that one roster's cells stand for.
pub struct Calendar<'a> {
    days: HashMap<&'a str, Date>,
    /// The order that decided some of them.
    pub order: Option<DateOrder>,
}

impl Calendar<'_> {
    pub fn day(&self, text: &str) -> Option<Date> {
        self.days.get(text).copied()
    }
}

impl Roster {
    /// A date that reads both ways goes as `chosen`; with none, as the file's other dates do, if all go one way.
    pub fn calendar(&self, chosen: Option<DateOrder>) -> Result<Calendar<'_>, DateQuestion> {
        let mut readings: HashMap<&str, [Option<Date>; 2]> = HashMap::default();
        let (mut shown, mut question) = ([false; 2], None);
        for employee in &self.employees {
            for text in [&employee.last_day, &employee.first_day, &employee.moved_on] {
                let read = || [DayFirst, MonthFirst].map(|order| calendar_day(text, order));
                match *readings.entry(text).or_insert_with(read) {
                    [Some(_), None] => shown[DayFirst as usize] = true,
                    [None, Some(_)] => shown[MonthFirst as usize] = true,
                    [Some(one), Some(other)] if one != other && question.is_none() => {
                        let [day_first, month_first] = [one, other].map(|day| day.strftime("%-d %B %Y").to_string());
                        let (file, text) = (self.source.name.clone(), text.clone());
                        question = Some(DateQuestion { file, row: employee.row, text, day_first, month_first });
                    }
                    _ => (),
                }
            }
        }
        let order = match (question, shown) {
            (None, _) => None,
            (Some(_), [true, false]) => chosen.or(Some(DayFirst)),
            (Some(_), [false, true]) => chosen.or(Some(MonthFirst)),
            (Some(question), _) => Some(chosen.ok_or(question)?),
        };
        let first = order.unwrap_or(DayFirst) as usize;
        let days = readings.into_iter().filter_map(|(text, both)| Some((text, both[first].or(both[1 - first])?)));
        Ok(Calendar { days: days.collect(), order })
    }
}

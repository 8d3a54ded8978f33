//! Dates and times as exports print them. One without a zone is taken as UTC.

use jiff::{Timestamp, ToSpan, civil, tz::Offset};
use serde::{Deserialize, Serialize};

/// `2027-01-02T15:23:47Z`
pub fn instant(text: &str) -> Option<String> {
    parse(text).map(|time| time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string())
}

/// `2027-01-02`
pub fn day(text: &str) -> Option<String> {
    parse(text).map(|time| time.strftime("%Y-%m-%d").to_string())
}

pub const UNREADABLE: &str = "a date that is ambiguous or unreadable; write it as YYYY-MM-DD";

fn parse(text: &str) -> Option<Timestamp> {
    let text = text.trim_end_matches("UTC").trim_end();
    if let (10.., Ok(count)) = (text.len(), text.parse::<i64>()) {
        // Seconds, or milli-, micro- or nanoseconds, since 1970.
        return Timestamp::from_second(count / 1000_i64.pow((text.len() as u32 - 10).min(9) / 3)).ok();
    }
    text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse().ok().or_else(|| regional(text))?).ok())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A spreadsheet's spellings, where only one reading fits.
fn regional(text: &str) -> Option<civil::DateTime> {
    match [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| in_order(text, order)) {
        // A spreadsheet writes dots only where the day comes first.
        [Some(one), Some(other)] if !text.contains(['/', '-']) || one == other => Some(one),
        [Some(_), Some(_)] => None,
        [one, other] => one.or(other),
    }
}

fn in_order(text: &str, order: DateOrder) -> Option<civil::DateTime> {
    const PLAIN: &[&str] = &[
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%Y-%m-%d",
        "%Y年%m月%d日",
        "%d-%b-%Y",
        "%d-%b-%y",
        "%d %B %Y",
        "%d %b %Y",
        "%B %d, %Y",
        "%b %d, %Y",
    ];
    const TIMES: &[&str] = &["", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p"];
    let ordered = match order {
        DateOrder::DayFirst => ["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y", "%d.%m.%Y", "%d.%m.%y"],
        DateOrder::MonthFirst => ["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y", "%m.%d.%Y", "%m.%d.%y"],
    };
    let patterns = PLAIN.iter().chain(&ordered).flat_map(|date| TIMES.iter().map(move |time| format!("{date}{time}")));
    patterns.filter_map(|pattern| civil::DateTime::strptime(pattern, text).ok()).find(|time| time.year() > 1900)
}

/// The day that a person meant, whatever their time zone.
pub fn calendar_day(text: &str, order: DateOrder) -> Option<civil::Date> {
    // A cell that lost its format holds Excel's count of days.
    if let Ok(serial @ 20_000..80_000) = text.parse::<i32>() {
        return civil::date(1899, 12, 30).checked_add(serial.days()).ok();
    }
    let text = text.trim_end_matches("UTC").trim_end_matches(['Z', ' ']);
    text.parse().ok().or_else(|| in_order(text, order)).map(civil::DateTime::date)
}

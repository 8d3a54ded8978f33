//! Dates and times as exports print them. One without a zone is taken as UTC.

use jiff::{Timestamp, civil, tz::Offset};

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

/// A spreadsheet's spellings, where only one reading fits.
fn regional(text: &str) -> Option<civil::DateTime> {
    const DATES: &[&str] =
        &["%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%Y", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y"];
    const TIMES: &[&str] = &["", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p"];
    let patterns = DATES.iter().flat_map(|date| TIMES.iter().map(move |time| format!("{date}{time}")));
    let mut readings =
        patterns.filter_map(|pattern| civil::DateTime::strptime(pattern, text).ok()).filter(|time| time.year() > 1970);
    let first = readings.next()?;
    readings.all(|other| other == first).then_some(first)
}

//! Dates and times as exports print them. One without a zone is taken as UTC.

use jiff::{Timestamp, ToSpan, civil, tz::Offset};
use serde::{Deserialize, Serialize};

const INSTANT: &str = "%Y-%m-%dT%H:%M:%SZ";

/// `2027-01-02T15:23:47Z`
pub fn instant(text: &str) -> Option<String> {
    parse(text).map(|time| time.strftime(INSTANT).to_string())
}

/// The same, of what a person types. That is never a count since 1970.
pub fn typed_instant(text: &str) -> Option<String> {
    spelled_out(text.trim()).map(|time| time.strftime(INSTANT).to_string())
}

/// `2027-01-02`
pub fn day(text: &str) -> Option<String> {
    parse(text).map(|time| time.strftime("%Y-%m-%d").to_string())
}

pub const UNREADABLE: &str = "a date that is ambiguous or unreadable; write it as YYYY-MM-DD";

fn parse(text: &str) -> Option<Timestamp> {
    match (text.len(), text.parse::<i64>()) {
        // Seconds, or milli-, micro- or nanoseconds, since 1970. Other lengths are dates without their separators.
        (digits @ (10 | 13 | 16 | 19), Ok(count)) => {
            Timestamp::from_second(count / 10_i64.pow(digits as u32 - 10)).ok()
        }
        _ => spelled_out(text),
    }
}

fn spelled_out(text: &str) -> Option<Timestamp> {
    let text = text.trim_end_matches("UTC").trim_end();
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

#[cfg(test)]
mod tests {
    use super::{instant, typed_instant};

    #[test]
    fn digits_are_a_count_since_1970_only_where_that_is_likely() {
        for count in ["1806472800", "1806472800000", "1806472800000000"] {
            assert_eq!(instant(count).as_deref(), Some("2027-03-31T06:00:00Z"));
        }
        assert_eq!(["202703310600", "20270331060000"].map(instant), [None, None]);
        assert_eq!(["2027033106", "202703310600", "03/04/2027"].map(typed_instant), [None, None, None]);
        for typed in [" 2027-03-31 06:00 ", "31.03.2027 06:00", "2027-03-31T08:00+02:00"] {
            assert_eq!(typed_instant(typed).as_deref(), Some("2027-03-31T06:00:00Z"));
        }
    }
}

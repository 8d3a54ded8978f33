//! Numbers and times as people read them.

/// `1,234,567`
pub fn number(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 table`, `2 tables`
pub fn counted(count: u64, [one, many]: [&str; 2]) -> String {
    format!("{} {}", number(count), if count == 1 { one } else { many })
}

/// At most four characters, rounded down: `999`, `1.2k`, `45k`.
pub fn brief(value: u64) -> String {
    let (unit, suffix) = match value {
        0..1000 => return value.to_string(),
        1000..1_000_000 => (1000, 'k'),
        _ => (1_000_000, 'M'),
    };
    match (value / unit, value % unit * 10 / unit) {
        (whole @ 0..10, tenths @ 1..) => format!("{whole}.{tenths}{suffix}"),
        (whole, _) => format!("{whole}{suffix}"),
    }
}

/// `12`, or `the first 100 of 250`.
pub fn shown_of(shown: usize, total: usize) -> String {
    let all = number(total as u64);
    if shown < total { format!("the first {shown} of {all}") } else { all }
}

pub fn bytes(count: u64) -> String {
    match count {
        0..1000 => counted(count, ["byte", "bytes"]),
        1000..1_000_000 => format!("{} kB", count / 1000),
        _ => format!("{} MB", number(count / 1_000_000)),
    }
}

/// `2026-03-31 06:00 UTC`, from RFC 3339 in UTC.
pub fn moment(time: &str) -> String {
    time.get(..16).map_or_else(|| time.to_owned(), |minute| format!("{} UTC", minute.replace('T', " ")))
}

/// `Service principal`, from `service_principal` or `SERVICE_PRINCIPAL`.
pub fn sentence(keyword: &str) -> String {
    capital(&keyword.replace('_', " ").to_ascii_lowercase())
}

pub fn capital(words: &str) -> String {
    let mut chars = words.chars();
    chars.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(chars).collect()
}

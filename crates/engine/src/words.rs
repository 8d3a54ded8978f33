//! Numbers and times as people read them, on a page, in a terminal or in a pack.

/// Any type of whole number that things are counted in.
pub trait Count: Copy + TryInto<u64> {
    fn widened(self) -> u64 {
        self.try_into().unwrap_or(u64::MAX)
    }
}

impl Count for u32 {}
impl Count for u64 {}
impl Count for usize {}

/// `1,234,567`
pub fn number(count: impl Count) -> String {
    match count.widened() {
        value @ 0..1000 => value.to_string(),
        value => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 table`, `2 tables`
pub fn counted(count: impl Count, noun: &str) -> String {
    counted_as(count, [noun, &format!("{noun}s")])
}

/// `1 copy`, `2 copies`
pub fn counted_as(count: impl Count, [one, many]: [&str; 2]) -> String {
    format!("{} {}", number(count), if count.widened() == 1 { one } else { many })
}

/// At most four characters, rounded down: `999`, `1.2k`, `45k`.
pub fn brief(count: impl Count) -> String {
    let value = count.widened();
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
    let all = number(total);
    if shown < total { format!("the first {shown} of {all}") } else { all }
}

pub fn bytes(count: u64) -> String {
    match count {
        0..1000 => counted(count, "byte"),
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

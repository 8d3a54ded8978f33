//! The list of employees, as the HR system would save it.

use crate::{
    CURRENT, File, ROSTER,
    company::people::{self, Person, login},
    sheet::Sheet,
};

/// Two were deactivated, one was forgotten and still works, one never signed in again, and one leaves soon.
const LAST_DAYS: &[(&str, &str)] = &[
    ("tom.becker", "2026-10-16"),
    ("lena.fischer", "2026-06-30"),
    ("owen.hughes", "2026-09-25"),
    ("ren.takahashi", "2026-05-29"),
    ("blazej.krol", "2027-02-26"),
];
/// Who moved, from where, and when.
const MOVED: &[(&str, &str, &str)] =
    &[("noor.haddad", "financial-planning", "2026-11-02"), ("lucja.wojcik", "privacy-office", "2026-10-19")];

pub fn file() -> File {
    let header = "Employee ID,Full name,Work email,Department,Manager,Employment status,Last day,Previous department,Transfer date";
    let mut sheet = Sheet::new(ROSTER, header);
    let people = people::everyone();
    let last_day = |person: &Person| LAST_DAYS.iter().find(|it| it.0 == person.handle).map_or("", |it| it.1);
    let head = |team: &str| people.iter().rfind(|person| person.team == team).map_or("", |person| &person.handle);
    // Contractors are not on HR's books.
    for (at, person) in people.iter().enumerate().filter(|(_, person)| person.team != "contractors") {
        let manager = [head(person.team), head("leadership")].into_iter().find(|&head| head != person.handle);
        let status =
            if !last_day(person).is_empty() && last_day(person) < CURRENT.taken_at { "Terminated" } else { "Active" };
        let (_, from, on) = MOVED.iter().find(|it| it.0 == person.handle).copied().unwrap_or_default();
        let (number, email) = (format!("E{}", 1000 + at), login(&person.handle));
        sheet.row(&[
            &[&number, &person.name, &email, person.team],
            &[&manager.map_or_default(login), status, last_day(person), from, on],
        ]);
    }
    sheet.row(&[&[
        "E0871",
        "Jonas Berg",
        &login("jonas.berg"),
        "growth-marketing",
        "",
        "Terminated",
        "2025-11-28",
        "",
        "",
    ]]);
    sheet.finish()
}

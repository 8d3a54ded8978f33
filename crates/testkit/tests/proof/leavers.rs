//! Rosters, as HR saves them, against the demo's accounts.

use grantmap_engine::{Engine, Truth};
use grantmap_import::{DateOrder, DateQuestion, Input, Options, Roster, import};
use grantmap_review::{Staff, Standing};

use crate::saved;

/// The demo, with this roster in place of its own if there is one.
fn demo(roster: Option<&str>) -> (Engine, Vec<Roster>) {
    let own = |(name, bytes): (&str, Vec<u8>)| match roster {
        Some(text) if name == "hr_roster.csv" => Input::from_bytes(name, text),
        _ => Input::from_bytes(name, bytes),
    };
    let imported = import(grantmap_demo::files().into_iter().map(own), &Options::default()).unwrap();
    (Engine::new(imported.snapshot), imported.rosters)
}

fn staff(engine: &Engine, rosters: &[Roster], order: Option<DateOrder>) -> Result<Staff, DateQuestion> {
    Staff::new(engine, rosters, order, "2026-12-31".parse().unwrap())
}

/// What this roster says of Ana: her standing and last day.
fn of_ana(roster: &str, order: Option<DateOrder>) -> Result<(Option<Standing>, String), DateQuestion> {
    let files =
        [("users.csv", "user_name,display_name\nana@example.com,Ana Silva\nbob@example.com,Bob Roy"), ("hr", roster)];
    let imported = import(files.map(|(name, text)| Input::from_bytes(name, text)), &Options::default()).unwrap();
    let engine = Engine::new(imported.snapshot);
    assert_eq!(imported.rosters.len(), 1, "{roster}");
    let (staff, ana) = (staff(&engine, &imported.rosters, order)?, engine.find_principal("ana").unwrap());
    let day = staff.concerns.iter().find(|it| it.principal == ana).and_then(|it| it.last_day);
    Ok((staff.standing(ana), day.map_or_default(|day| day.to_string())))
}

#[test]
fn the_demo_has_each_kind_of_concern() {
    let (engine, rosters) = demo(None);
    let staff = staff(&engine, &rosters, None).unwrap();
    let row = |name| {
        staff.concerns.iter().find(|it| it.principal == engine.find_principal(name).unwrap()).unwrap().row(&engine)
    };
    let owen = row("owen.hughes");
    assert_eq!((owen.standing, owen.principal.active, owen.used_after_last_day), (Standing::Left, true, Truth::Yes));
    assert_eq!(owen.first_owned.unwrap().name, "marketing.audiences.leads");
    assert!(owen.reads[0] > 0);
    let tom = row("tom.becker");
    assert_eq!((tom.standing, tom.principal.active, tom.reads, tom.owns), (Standing::Left, false, [0, 0], 1));
    assert_eq!(row("noor.haddad").note, "Moved from financial-planning to data-scientists on 2026-11-02");
    assert_eq!([row("victor.moreau").standing, row("blazej.krol").standing], [Standing::Unmatched, Standing::Leaving]);
    assert_eq!(staff.standing(engine.find_principal("etl-prod").unwrap()), None);
}

#[test]
fn a_roster_changes_nothing_in_the_snapshot() {
    assert_eq!(
        saved(demo(None).0.snapshot()),
        saved(demo(Some("email,last day\nana@example.com,2026-01-01")).0.snapshot())
    );
}

#[test]
fn every_usual_spelling_of_a_last_day_reads_the_same() {
    let left = Ok((Some(Standing::Left), "2026-03-25".to_owned()));
    let days = [
        "2026-03-25",
        "25/03/2026",
        "3/25/2026",
        "3/25/26",
        "25.03.2026",
        "25-Mar-26",
        "\"March 25, 2026\"",
        "2026/3/25",
        "2026年3月25日",
        "46106",
        "20260325",
        "2026-03-25T23:30:00-08:00",
        "2026-03-25 00:00:00",
        "25-03-2026",
    ];
    for day in days {
        assert_eq!(of_ana(&format!("Email,Termination Date\nana@example.com,{day}"), None), left, "{day}");
    }
    for roster in [
        "Leavers report\n\nE-MAIL;Name;Last working day\n;;\nANA@Example.com ;A;2026-03-25\n",
        "First Name,Last Name,End Date\nAna,Silva,2026-03-25",
        "Employee Name\tExit Date\n\"SILVA, Ana\"\t2026-03-25",
        "Username,Leave date\nana,2026-03-25",
        "Email,Name,End date\nAna Silva <ana@example.com>,,2026-03-25",
        "Email,Group,Termination date\nana@example.com,admins,2026-03-25",
        "Email,Last working day,Termination date\nana@example.com,,2026-03-25",
    ] {
        assert_eq!(of_ana(roster, None), left, "{roster}");
    }
}

#[test]
fn a_date_that_reads_two_ways_is_asked_about_unless_the_file_tells() {
    let roster = "email,last day\nana@example.com,03/04/2026";
    let question = of_ana(roster, None).unwrap_err();
    assert_eq!(question.to_string(), "hr, row 2: 03/04/2026 may be 3 April 2026 or 4 March 2026");
    assert_eq!(of_ana(&format!("{roster}\nx@example.com,03/25/2020").replace('/', "."), None).unwrap().1, "2026-03-04");
    assert_eq!(of_ana(roster, Some(DateOrder::MonthFirst)).unwrap().1, "2026-03-04");
    assert_eq!(of_ana(&format!("{roster}\nx@example.com,25/04/2026"), None).unwrap().1, "2026-04-03");
    assert!(of_ana(&format!("{roster}\nx@example.com,25/04/2026\ny@example.com,04/25/2026"), None).is_err());
}

#[test]
fn what_cannot_be_read_for_sure_is_never_taken_as_employed() {
    let header = "email,name,hire date,last day,employment status";
    let cases = [
        ("ana@example.com,,2020-01-01,,Active", None),
        ("ana@example.com,,2020-01-01,9999-12-31,", None),
        ("ana@example.com,,2020-01-01,n/a,On leave", None),
        ("ana@example.com,,2026-06-01,2024-01-31,Active", None),
        ("ana@example.com,,2020-01-01,2024-01-31,Terminated\nana@example.com,,2026-06-01,,Active", None),
        ("ana@example.com,,,,Terminated", Some(Standing::Left)),
        ("ana@example.com,,,2027-03-01,Active", Some(Standing::Leaving)),
        ("ana@example.com,,,end of May,", Some(Standing::Unclear)),
        ("ana@example.com,,,########,", Some(Standing::Unclear)),
        ("ana@example.com,Ana Silva,,2026-01-31,\n,Ana Silva,,,", Some(Standing::Unclear)),
        ("ana,,,2026-01-31,\nana.silva,,,,", Some(Standing::Left)),
        ("ana@example.com,,,,Z9", Some(Standing::Unclear)),
        ("ana@example.com,,,2026-01-31,Active", Some(Standing::Unclear)),
        ("a.silva@example.org,Ana Silva,,2026-01-31,", Some(Standing::Unclear)),
        ("a.silva@example.org,Ana Silva,,,Active", Some(Standing::Unmatched)),
        // A list of leavers alone does not make everyone else unmatched.
        ("bob@example.com,,,2026-01-31,", None),
    ];
    for (rows, standing) in cases {
        assert_eq!(of_ana(&format!("{header}\n{rows}"), None).unwrap().0, standing, "{rows}");
    }
}

#[test]
fn a_roster_and_a_list_of_users_are_not_taken_for_each_other() {
    let read = |text: &str| import([Input::from_bytes("a.csv", text)], &Options::default());
    assert_eq!(of_ana("Email,Full name,Status\nana@example.com,,Terminated", None).unwrap().0, Some(Standing::Left));
    for users in
        ["user_name,display_name,active,start_date\nana,Ana,false,2020-01-01", "user_name,active,end_date\nana,false,"]
    {
        assert_eq!(read(users).unwrap().snapshot.identities[0].active, Some(false), "{users}");
    }
    let unread = read("Email,Hire date,Last day in office\nana@example.com,2020-01-01,2026-01-01").unwrap_err();
    assert!(unread.problems[0].table.is_some(), "{unread}");
}

#[test]
fn use_after_a_last_day_is_unknown_where_the_records_start_later() {
    let (engine, rosters) =
        demo(Some("email,last day\ntom.becker@example.com,2026-06-30\njonas.berg@example.com,2025-01-31"));
    let staff = staff(&engine, &rosters, None).unwrap();
    let used = |name| {
        staff
            .concerns
            .iter()
            .find(|it| it.principal == engine.find_principal(name).unwrap())
            .unwrap()
            .used_after_last_day
    };
    assert_eq!([used("tom.becker"), used("jonas.berg")], [Truth::No, Truth::Maybe]);
}

//! A list of employees, as HR saves it.

use super::{
    Field, Layout, Recipe, Role,
    identities::{MEMBERSHIPS, USERS},
    layout::unknown,
    optional,
};
use crate::{
    Employee,
    error::Fault,
    facts::{Facts, Skip},
    roster::means_employed,
    rows::Rows,
    spelling::{flag, squash},
    table::Batch,
};

const LOGINS: &[&str] = &[
    "work_email",
    "business_email",
    "company_email",
    "corporate_email",
    "primary_work_email",
    "email_work",
    "work_email_address",
    "employee_email",
    "email",
    "email_address",
    "mail",
    "email_adresse",
    "adres_email",
    "メールアドレス",
    "user_principal_name",
    "upn",
    "login",
    "user_name",
    "user",
    "account",
];
const NAMES: &[&str] = &["full_name", "employee_name", "display_name", "legal_name", "worker", "employee", "氏名"];
const FAMILY_NAMES: &[&str] = &["last_name", "surname", "nachname", "nazwisko"];
const LAST_DAYS: &[&str] = &[
    "last_working_day",
    "last_day_of_work",
    "last_day_worked",
    "last_day_of_employment",
    "termination_date",
    "date_of_termination",
    "term_date",
    "terminated_on",
    "leaving_date",
    "leave_date",
    "date_of_leaving",
    "date_left",
    "left_on",
    "left",
    "exit_date",
    "separation_date",
    "employment_end_date",
    "end_date",
    "contract_end_date",
    "contract_end",
    "austrittsdatum",
    "austritt",
    "data_zwolnienia",
    "退職日",
];
const FIRST_DAYS: &[&str] = &[
    "rehire_date",
    "hire_date",
    "date_of_hire",
    "hired_on",
    "hired",
    "employment_start_date",
    "start_date",
    "joining_date",
    "date_of_joining",
    "date_joined",
    "eintrittsdatum",
    "eintritt",
    "入社日",
];

const PERSON: u8 = 0;
const EMPLOYMENT: u8 = 1;

/// One of these tells a roster from a list of Databricks users.
const fn of_employment(name: &'static str, headers: &'static [&'static str]) -> Field {
    optional(name, headers).telling().role(Role::OneOf(EMPLOYMENT))
}

pub const ROSTER: Recipe = Recipe {
    title: "HR roster",
    fields: &[
        optional("email", LOGINS).role(Role::OneOf(PERSON)),
        optional("name", NAMES).role(Role::OneOf(PERSON)),
        optional("given_name", &["first_name", "forename", "vorname", "imię"]),
        optional("family_name", FAMILY_NAMES).role(Role::OneOf(PERSON)),
        of_employment("last_day", LAST_DAYS),
        optional("termination_date", LAST_DAYS),
        of_employment("first_day", FIRST_DAYS),
        of_employment("employment_status", &["employee_status", "worker_status", "hr_status"]),
        optional("status", &["active", "is_active", "employed"]),
        optional(
            "department",
            &["current_department", "new_department", "dept", "team", "org_unit", "abteilung", "dział", "部署"],
        ),
        optional(
            "previous_department",
            &["prior_department", "old_department", "former_department", "previous_team", "moved_from"],
        ),
        optional(
            "moved_on",
            &["transfer_date", "move_date", "date_of_transfer", "job_change_date", "last_transfer_date"],
        ),
        optional(
            "manager",
            &["manager_email", "manager_work_email", "line_manager", "manager_name", "supervisor", "reports_to"],
        ),
    ],
    read,
};

fn read(rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    facts.states_coverage = true;
    rows.each(facts, |facts, cells: [&str; 13]| {
        let [
            login,
            name,
            given,
            family,
            last_day,
            ended,
            first_day,
            employment,
            status,
            department,
            earlier,
            moved_on,
            manager,
        ] = cells.map(|cell| if is_placeholder(cell) { String::new() } else { cell.to_owned() });
        let name = if name.is_empty() { format!("{given} {family}").trim().to_owned() } else { name };
        if login.is_empty() && name.is_empty() {
            return Err(Skip::Blank("email or name"));
        }
        facts.unsettled.employees.push(Employee {
            row: facts.origin.1,
            login: address_in(&login).to_lowercase(),
            name,
            status: if employment.is_empty() { status } else { employment },
            first_day,
            last_day: if last_day.is_empty() { ended } else { last_day },
            department,
            earlier_department: earlier,
            moved_on,
            manager: address_in(&manager).to_owned(),
        });
        Ok(())
    })
}

/// `Ana Silva <ana@example.com>` and `mailto:ana@example.com` are the address.
fn address_in(cell: &str) -> &str {
    cell.split(['<', '>', '(', ')', ':', ' ']).find(|part| part.contains('@')).unwrap_or(cell)
}

/// Not `####` or `?`, which stand for a value that was lost or is not known.
fn is_placeholder(cell: &str) -> bool {
    cell.chars().all(|char| "-–—".contains(char))
        || ["n/a", "na", "nan", "nat", "none"].contains(&&*cell.to_lowercase())
}

/// A roster also fits the recipes for users and members, which would take HR's list for Databricks' own.
pub(super) fn settle(layout: Layout, batch: &Batch) -> Result<Layout, Fault> {
    const OF_ANY_LIST: [&str; 4] = ["startdate", "enddate", "left", "contractend"];
    const OF_LEAVING: [&str; 8] = ["lastday", "lastwork", "leav", "terminat", "exit", "departure", "separat", "until"];
    let is = |recipe: &Recipe| layout.recipe.title == recipe.title;
    if ![&USERS, &MEMBERSHIPS, &ROSTER].into_iter().any(is) {
        return Ok(layout);
    }
    let roster = layout.read_as(&ROSTER);
    let header = |field| roster.header_of(field).map(squash);
    let is_by_email = is(&USERS) && header("email").is_some_and(|name| name.contains("mail"));
    let mut headers = ["last_day", "first_day", "employment_status"].into_iter().filter_map(header);
    let mut statuses = roster
        .column_of("status")
        .into_iter()
        .flat_map(|at| (0..batch.rows.len()).map(move |row| batch.row(row).cell(at)));
    let is_of_hr = is(&ROSTER)
        || headers.any(|name| is_by_email || !OF_ANY_LIST.contains(&&*name))
        || statuses.any(|status| flag(status).is_none() && means_employed(status) == Some(false));
    if !is_of_hr || (header("email").is_none() && !is(&ROSTER)) {
        return Ok(layout);
    }
    // With its last days unread, everyone in it would pass for employed.
    if header("last_day").is_none()
        && roster.header.iter().any(|name| OF_LEAVING.iter().any(|word| squash(name).contains(word)))
    {
        return Err(unknown(batch, &[(roster.header_row, roster.header)]));
    }
    Ok(roster)
}

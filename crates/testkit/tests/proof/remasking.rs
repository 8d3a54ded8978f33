//! A diff names whoever gets other values from a table that they still read, and nobody else.

use std::collections::BTreeSet;

use grantmap_engine::{Diff, DiffView, Engine, ShiftFilter, ShiftKind, Trial};

use crate::imported;

const SHOP: &str = "
CREATE CATALOG shop;
USE CATALOG shop;
CREATE SCHEMA s;
CREATE SCHEMA code;
CREATE GROUP analysts WITH USER `ana@x.io`, `pia@x.io`;
CREATE GROUP privacy WITH USER `pia@x.io`;
CREATE GROUP pii_readers WITH USER `out@x.io` GROUP privacy;
CREATE GROUP staff WITH USER `eve@x.io` GROUP analysts;
CREATE TABLE s.t (id INT, email STRING, region STRING);
CREATE TABLE s.plain (id INT, email STRING);
ALTER TABLE s.t ALTER COLUMN email SET TAGS ('pii' = 'email');
CREATE FUNCTION code.may_see() RETURN is_account_group_member('pii_readers');
CREATE FUNCTION code.mask(e STRING) RETURN if(code.may_see(), e, '***');
CREATE FUNCTION code.hide(e STRING) RETURN '***';
CREATE FUNCTION code.rows(r STRING) RETURN code.may_see() OR r = 'EU';
GRANT USE CATALOG, USE SCHEMA, SELECT ON CATALOG shop TO staff;
";

const MASK: &str = "ALTER TABLE shop.s.t ALTER COLUMN email SET MASK shop.code.mask;";
const FILTER: &str = "ALTER TABLE shop.s.t SET ROW FILTER shop.code.rows ON (region);";
const CALLING_VIEW: &str = "CREATE VIEW shop.s.v AS SELECT shop.code.mask(email) AS email FROM shop.s.t;";
const ASKING_VIEW: &str = "CREATE VIEW shop.s.v AS SELECT id FROM shop.s.t WHERE is_account_group_member('privacy');";
const OPEN_UP: &str = "CREATE OR REPLACE FUNCTION shop.code.may_see() RETURN true;";
const ANA_JOINS: &str = "ALTER GROUP privacy ADD USER `ana@x.io`;";

fn policy(function: &str, people: &str) -> String {
    format!(
        "CREATE OR REPLACE POLICY p ON CATALOG shop COLUMN MASK shop.code.{function} TO {people} FOR TABLES
         MATCH COLUMNS has_tag('pii') AS c ON COLUMN c;"
    )
}

fn engine(scripts: &[&str]) -> Engine {
    let snapshot = imported([("shop.sql", format!("{SHOP}{}", scripts.join("\n")).into_bytes())]).unwrap();
    assert_eq!(snapshot.sources[0].skipped, []);
    Engine::new(snapshot)
}

/// "ana t direct", for each person who still reads, and the causes.
fn remasked(view: DiffView) -> (String, String) {
    let (mut rows, mut causes) = (Vec::new(), BTreeSet::new());
    for shift in view.shifts(ShiftFilter::default()).filter(|shift| shift.before == shift.after) {
        let row = view.describe(shift);
        assert_eq!(row.effect, ShiftKind::Changed);
        if let Some((person, _)) = row.answer.principal.name.split_once('@') {
            rows.push(format!("{person} {} {}", row.answer.object.short_name, row.answer.route));
            causes.insert(row.cause);
        }
    }
    for cause in view.causes() {
        let filter = ShiftFilter { cause: Some(cause.id), effect: None };
        assert_eq!(view.shifts(filter).count() as u64, cause.impact.rows(), "{}", cause.text);
    }
    rows.sort();
    (rows.join(", "), Vec::from_iter(causes).join("; "))
}

/// A what-if must say the same as a diff.
#[track_caller]
fn assert_remasks(before: &str, change: &str, rows: &str, cause: &str) {
    let (old, new) = (engine(&[before]), engine(&[before, change]));
    let expected = (rows.to_owned(), cause.to_owned());
    assert_eq!(remasked(Diff::new(&old, &new).view(&old, &new)), expected, "diff");
    assert_eq!(remasked(old.what_if(&[Trial::new("change.sql", change)]).unwrap().view(&old)), expected, "what-if");
}

const ALL_READERS: &str = "ana t direct, eve t direct, pia t direct";
const OPENED: &str = "The definition of function shop.code.may_see changed";

#[test]
fn an_edit_to_a_function_at_any_depth_changes_what_its_readers_get() {
    let edit = "CREATE OR REPLACE FUNCTION shop.code.mask(e STRING) RETURN e;";
    assert_remasks(MASK, edit, ALL_READERS, "The definition of function shop.code.mask changed");
    assert_remasks(MASK, OPEN_UP, ALL_READERS, OPENED);
    assert_remasks(FILTER, OPEN_UP, ALL_READERS, OPENED);
    assert_remasks(&format!("{MASK}{FILTER}"), OPEN_UP, ALL_READERS, OPENED);
    assert_remasks(&policy("mask", "analysts"), OPEN_UP, "ana t direct, pia t direct", OPENED);
    assert_remasks(CALLING_VIEW, OPEN_UP, "ana v direct, eve v direct, pia v direct", OPENED);
}

#[test]
fn an_edit_that_no_mask_runs_or_that_only_moves_words_changes_nothing() {
    assert_remasks(MASK, "CREATE OR REPLACE FUNCTION shop.code.hide(e STRING) RETURN e;", "", "");
    let spaced = "CREATE OR REPLACE FUNCTION shop.code.mask(e STRING) RETURN if(code.may_see(),\n  e,  '***');";
    assert_remasks(MASK, spaced, "", "");
}

#[test]
fn joining_or_leaving_an_exempt_group_changes_what_that_person_gets() {
    let joined = "ana@x.io joined privacy";
    for before in [MASK, FILTER, &policy("mask", "staff"), &policy("hide", "staff EXCEPT privacy")] {
        assert_remasks(before, ANA_JOINS, "ana t direct", joined);
    }
    for before in [CALLING_VIEW, ASKING_VIEW] {
        assert_remasks(before, ANA_JOINS, "ana v direct", joined);
    }
    assert_remasks(MASK, "ALTER GROUP pii_readers DROP GROUP privacy;", "pia t direct", "privacy left pii_readers");
}

#[test]
fn a_membership_that_changes_no_treatment_gives_no_row() {
    assert_remasks(MASK, "ALTER GROUP pii_readers ADD USER `pia@x.io`;", "", "");
    assert_remasks(MASK, "ALTER GROUP analysts ADD USER `eve@x.io`;", "", "");
    assert_remasks(&policy("mask", "analysts"), "ALTER GROUP privacy ADD USER `eve@x.io`;", "", "");
}

#[test]
fn a_policy_changes_what_those_whom_it_binds_get() {
    let (hiding, analysts) = (policy("hide", "analysts"), "ana t direct, pia t direct");
    assert_remasks("", &hiding, analysts, "Policy p on catalog shop was added");
    assert_remasks(&hiding, "DROP POLICY p ON CATALOG shop;", analysts, "Policy p on catalog shop was removed");
    assert_remasks(&hiding, &policy("mask", "analysts"), analysts, "Policy p on catalog shop changed");
    let excepting = policy("hide", "analysts EXCEPT privacy");
    assert_remasks(&hiding, &excepting, "pia t direct", "Policy p on catalog shop changed");
    let untag = "ALTER TABLE shop.s.t ALTER COLUMN email UNSET TAGS ('pii');";
    assert_remasks(&hiding, untag, analysts, "Policy p on catalog shop no longer covers email of table shop.s.t");
}

#[test]
fn a_view_that_stops_asking_who_reads_it_changes_what_they_get() {
    let plain = "CREATE OR REPLACE VIEW shop.s.v AS SELECT id FROM shop.s.t;";
    let readers = "ana v direct, eve v direct, pia v direct";
    assert_remasks(ASKING_VIEW, plain, readers, "The definition of view shop.s.v changed");
}

#[test]
fn a_mask_binds_those_who_read_through_a_view() {
    let view = "CREATE VIEW shop.s.v AS SELECT email FROM shop.s.t; ALTER VIEW shop.s.v OWNER TO staff;";
    assert_remasks(&format!("{MASK}{view}"), ANA_JOINS, "ana t direct, ana t view", "ana@x.io joined privacy");
}

#[test]
fn a_function_that_only_one_state_loaded_is_not_an_edit() {
    let mask = "ALTER TABLE shop.s.t ALTER COLUMN email SET MASK shop.code.later;";
    let (old, new) = (engine(&[mask]), engine(&["CREATE FUNCTION shop.code.later(e STRING) RETURN '*';", mask]));
    assert_eq!(remasked(Diff::new(&old, &new).view(&old, &new)).0, "");
}

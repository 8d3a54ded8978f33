//! No raw personal data reaches gold unnoticed, however a view goes about it.

use grantmap_engine::{Action, Basis, Direction, Engine, Level, Route, SensitivitySettings, Truth, Verdict};
use grantmap_model::{Builder, Column, ObjectId, ObjectKind};
use grantmap_testkit::facts::{self, random};

use crate::imported;

const STEPS: [&str; 4] = [
    include_str!("../../../../tests/samples/shop/1-shop.sql"),
    include_str!("../../../../tests/samples/shop/2-mailing-list.sql"),
    include_str!("../../../../tests/samples/shop/3-set-mask.sql"),
    include_str!("../../../../tests/samples/shop/4-break-mask.sql"),
];

fn engine(scripts: &[&str]) -> Engine {
    // The names sort against the order given.
    let files =
        ["d.sql", "c.sql", "b.sql", "a.sql"].into_iter().zip(scripts.iter().map(|text| text.as_bytes().to_vec()));
    let snapshot = imported(files).unwrap();
    assert!(snapshot.sources.iter().all(|source| source.skipped.is_empty()), "{:?}", snapshot.sources);
    Engine::new(snapshot)
}

/// The columns of gold that are reported, with `?` after those that are unsure.
fn leaks(engine: &Engine) -> String {
    let found = engine.raw_exposures(engine.find_object("shop.gold").unwrap());
    let names = found.map(|leak| format!("{}{}", leak.column, if leak.certainty == Truth::Yes { "" } else { "?" }));
    names.collect::<Vec<_>>().join(" ").replace("shop.gold.", "")
}

fn level(engine: &Engine, person: &str, column: &str) -> Level {
    let (table, column) = engine.find_object_or_column(column).unwrap();
    engine.exposure(engine.find_principal(person).unwrap(), table, &column.unwrap()).level
}

#[test]
fn the_shop_passes_fails_passes_and_fails_however_it_is_written() {
    let without = |start: &'static str| {
        move |text: &str| text.lines().filter(|line| !line.starts_with(start)).collect::<Vec<_>>().join("\n")
    };
    let in_full = |text: &str| {
        ["bronze.", "silver.", "gold."].iter().fold(text.to_owned(), |text, it| text.replace(it, &format!("shop.{it}")))
    };
    let untagged = without("ALTER TABLE silver.customers ALTER COLUMN email SET TAGS");
    let spellings: [&dyn Fn(&str) -> String; 5] =
        [&str::to_owned, &untagged, &without("USE"), &without("CREATE GROUP"), &in_full];
    for spell in spellings {
        let steps = STEPS.map(spell);
        let after = |count: usize| leaks(&engine(&steps.each_ref().map(String::as_str)[..count]));
        assert_eq!(
            [1, 2, 3, 4].map(after),
            ["", "mailing_list.email", "", "customer_contacts.email mailing_list.email"]
        );
    }
}

#[test]
fn a_leak_names_its_readers_and_its_path() {
    let shop = engine(&STEPS[..2]);
    let leak = shop.raw_exposures(ObjectId::METASTORE).next().unwrap();
    assert_eq!(
        leak.message.to_string(),
        "analysts and 1 other can read raw values of shop.gold.mailing_list.email (from a column tagged pii = email): \
         shop.silver.customers.email → shop.gold.mailing_list.email. The mask exempts only pii_readers."
    );
}

#[test]
fn with_the_mask_set_only_its_exempt_group_sees_raw() {
    let shop = engine(&STEPS[..3]);
    assert_eq!(["ana", "pia"].map(|person| level(&shop, person, "mailing_list.email")), [Level::Masked, Level::Raw]);
    let page = shop.sensitive_columns(ObjectId::METASTORE, "", &[], 0..10);
    let named: Vec<&str> = page.rows[0].raw_readers.named.iter().map(|reader| &*reader.name).collect();
    assert_eq!((page.total, page.rows[0].copy_count, named), (1, 2, vec!["pii_readers", "pia@example.com"]));

    let seen = shop.view_as(shop.find_principal("ana").unwrap(), shop.find_object("shop").unwrap(), 0..10);
    let columns = seen.rows.iter().flat_map(|table| &table.columns);
    let masked: Vec<&str> = columns.clone().filter(|column| column.level != Level::Raw).map(|it| &*it.column).collect();
    assert_eq!((columns.count(), masked), (8, vec!["email", "email"]));
}

fn check_all(cases: impl IntoIterator<Item = (String, &'static str)>) {
    let wrong = cases.into_iter().filter_map(|(script, expected)| {
        let found = leaks(&engine(&[STEPS[0], &script]));
        (found != expected).then(|| format!("{script}\n    expected [{expected}], found [{found}]"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn check_expressions(expressions: &str, expected: &'static str) {
    let view = |expression: &str| format!("CREATE VIEW gold.v AS SELECT {expression} AS x FROM silver.customers c");
    check_all(expressions.trim().lines().map(|expression| (view(expression.trim()), expected)));
}

#[test]
fn expressions_that_pass_the_value_on_are_reported() {
    check_expressions(
        r"lower(c.EMAIL)
        name || ' <' || `email` || '>'
        max(c.email)
        collect_list(email) OVER (PARTITION BY id)
        cast(base64(reverse(email)) AS STRING)
        to_json(struct(*))
        named_struct('a', email, 'b', id).a
        map('k', email)['k']
        transform(array(email), e -> upper(e))[0]
        aggregate(array(1), '', (a, b) -> a) || email
        (SELECT max(email) FROM silver.customers)
        coalesce(NULL, email, silver.mask_email(email))
        substring(email, 1)
        left(email, 1000)
        split(email, '@')[0]
        concat(substr(email, 1, 3), substr(email, 4))
        regexp_replace(email, 'zzz', '*')
        regexp_replace(email, '(.*)@.*', '$1@***')
        replace(email, '@', ' at ')
        mask(email, NULL, NULL, NULL)
        CASE WHEN id > 0 THEN email ELSE '***' END
        CASE WHEN silver.can_see_pii() THEN email ELSE lower(email) END
        CASE WHEN silver.can_see_pii() THEN '***' ELSE email END
        if(silver.can_see_pii() OR 1 = 1, email, NULL)
        if(is_account_group_member('analysts'), email, NULL)
        if(is_account_group_member('account users'), email, NULL)
        if(current_user() <> 'pia@example.com', email, NULL)",
        "v.x",
    );
}

#[test]
fn expressions_that_cannot_be_judged_are_reported_as_unsure() {
    check_expressions(
        r"soundex(email)
        substr(email, 5, 4)
        sha2(substr(email, 7, 1), 256)
        left(email, id)
        split(concat('@', email), '@')[1]
        aes_decrypt(aes_encrypt(email, 'k'), 'k')
        other.lookup(id)
        if(is_member(concat('team_', name)), email, NULL)
        if(current_user() LIKE '%@example.com', email, NULL)",
        "v.x?",
    );
}

#[test]
fn real_masks_and_counts_pass() {
    check_expressions(
        r"count(DISTINCT email)
        sha2(lower(email), 256)
        email IS NULL
        length(email)
        mask(email)
        silver.mask_email(lower(email))
        upper(silver.mask_email(email => email))
        regexp_replace(email, '^[^@]+', '***')
        regexp_replace(email, '^.*@', '***@')
        regexp_replace(email, '(?<=.).(?=[^@]*@)', '*')
        regexp_replace(email, r'^(.)[^@]*(@.*)$', '$1***$2')
        concat(left(email, 1), '***', substring(email FROM position('@' IN email)))
        repeat('*', instr(email, '@') - 1) || substr(email, instr(email, '@'))
        concat('***@', substring_index(email, '@', -1))
        concat(left(split_part(email, '@', 1), 2), '***@', element_at(split(email, '@'), 2))
        named_struct('a', email, 'b', id).b
        datediff(DAY, current_date, date '2026-01-01') + row_number() OVER (ORDER BY email)
        cast(array(id) AS ARRAY<STRUCT<a: INT>>)
        CASE WHEN NOT silver.can_see_pii() THEN NULL ELSE email END
        CASE is_member('pii_readers') WHEN true THEN email END
        if(if(silver.can_see_pii(), 1, 0) == 1 AND id > 0, email, '***')",
        "",
    );
}

#[test]
fn the_shape_of_a_query_hides_nothing() {
    let cases = [
        ("SELECT * FROM silver.customers", "v.email"),
        ("SELECT c.* EXCEPT (email) FROM silver.customers c", ""),
        ("SELECT * EXCEPT (c.email) FROM silver.customers c", ""),
        ("SELECT email AS name, name AS email FROM silver.customers", "v.email v.name"),
        ("SELECT shop.silver.customers.email AS x FROM silver.customers", "v.x"),
        ("SELECT '***' AS email, email AS x FROM silver.customers", "v.x"),
        ("SELECT * EXCEPT (a) FROM (SELECT email AS a, upper(a) AS b FROM silver.customers)", "v.b"),
        ("SELECT b FROM silver.customers AS t(a, c, b)", "v.b"),
        ("WITH customers(x) AS (SELECT email FROM silver.customers) SELECT x FROM customers", "v.x"),
        ("SELECT name FROM silver.customers UNION ALL SELECT email FROM silver.customers", "v.name"),
        ("SELECT name FROM silver.customers EXCEPT SELECT email FROM silver.customers", ""),
        ("SELECT x FROM silver.customers LATERAL VIEW OUTER explode(array(email)) e AS x", "v.x"),
        ("SELECT e.x FROM silver.customers c, LATERAL (SELECT c.email AS x) e", "v.x"),
        ("SELECT s.* FROM (SELECT struct(id, email AS x) AS s FROM silver.customers)", "v.x"),
        (
            "SELECT name FROM silver.customers a FULL JOIN (SELECT email AS name FROM silver.customers) b USING (name)",
            "v.name",
        ),
        ("SELECT x FROM silver.customers UNPIVOT (x FOR k IN (name, email))", "v.x"),
        ("SELECT email FROM IDENTIFIER('silver.customers') VERSION AS OF 1", "v.email"),
        ("SELECT email FROM silver.customers WHERE silver.can_see_pii()", ""),
        ("SELECT email FROM silver.customers WHERE silver.can_see_pii() OR id = 1", "v.email"),
        ("SELECT email AS x FROM gold.customer_contacts", ""),
        ("FROM silver.customers |> SELECT email", "v.*?"),
        ("SELECT x FROM elsewhere.unlisted", "v.x?"),
        (
            "WITH RECURSIVE r(a, b, c) AS (SELECT email, '', '' FROM silver.customers UNION ALL SELECT '', a, b FROM r) SELECT c FROM r",
            "v.c",
        ),
    ];
    check_all(cases.map(|(query, expected)| (format!("CREATE VIEW gold.v AS {query}"), expected)));
}

#[test]
fn copies_and_detours_hide_nothing() {
    let cases = [
        ("CREATE VIEW gold.v (a, x) AS SELECT name, email FROM silver.customers", "v.x"),
        ("ALTER VIEW gold.customer_spend AS SELECT email AS x FROM silver.customers", "customer_spend.x"),
        (
            "CREATE VIEW bronze.a AS SELECT email AS e FROM silver.customers; CREATE VIEW gold.v AS SELECT e AS x FROM bronze.a",
            "v.x",
        ),
        (
            "CREATE TEMP VIEW a AS SELECT email AS e FROM silver.customers; CREATE TABLE gold.t AS SELECT * FROM a",
            "t.e",
        ),
        (
            "CREATE TABLE gold.t (a STRING, b STRING); INSERT INTO gold.t SELECT name, email FROM silver.customers",
            "t.b",
        ),
        (
            "CREATE TABLE gold.t (id INT, b STRING);
             MERGE INTO gold.t t USING silver.customers s ON s.id = t.id WHEN MATCHED THEN UPDATE SET t.b = s.email",
            "t.b",
        ),
        ("CREATE TABLE gold.t DEEP CLONE silver.customers; ALTER TABLE gold.t RENAME COLUMN email TO x", "t.x"),
        (
            "CREATE TABLE gold.t AS SELECT email AS x FROM silver.customers;
             ALTER TABLE silver.customers ALTER COLUMN email SET MASK silver.mask_email",
            "t.x",
        ),
        ("CREATE TABLE gold.t AS SELECT email AS x FROM gold.customer_contacts", "t.x?"),
        (
            "CREATE FUNCTION gold.f(k INT) RETURN SELECT max(email) FROM silver.customers WHERE id = k;
             CREATE VIEW gold.v AS SELECT gold.f(1) AS x",
            "v.x",
        ),
        (
            "CREATE FUNCTION gold.f() RETURNS TABLE (x STRING) RETURN SELECT email FROM silver.customers;
             CREATE VIEW gold.v AS SELECT * FROM gold.f()",
            "v.x",
        ),
        (
            "CREATE FUNCTION gold.f(e STRING) RETURNS STRING LANGUAGE PYTHON AS $$ return e; $$;
             CREATE VIEW gold.v AS SELECT gold.f(email) AS x FROM silver.customers",
            "v.x?",
        ),
        (
            "CREATE FUNCTION silver.f(a STRING, b STRING) RETURN b;
             ALTER TABLE silver.customers ALTER COLUMN name SET MASK silver.f USING COLUMNS (email)",
            "customer_contacts.name",
        ),
        (
            "CREATE TABLE silver.t (s STRUCT<city: STRING, email: STRING>);
             CREATE VIEW gold.v AS SELECT s.city AS a, s.email AS b FROM silver.t",
            "v.b",
        ),
        (
            "CREATE VIEW gold.a AS SELECT email AS x FROM silver.customers; CREATE VIEW gold.b AS SELECT x FROM gold.a;
             ALTER VIEW gold.a AS SELECT x FROM gold.b UNION SELECT email FROM silver.customers",
            "a.x b.x",
        ),
    ];
    check_all(cases.map(|(script, expected)| (script.to_owned(), expected)));
}

#[test]
fn queries_built_to_blow_up_are_still_reported() {
    let doubling: String = (1..60)
        .map(|n| format!("CREATE FUNCTION gold.f{n}(e STRING) RETURN gold.f{0}(e) || gold.f{0}(e);", n - 1))
        .collect();
    let view = |expression: String| format!("CREATE VIEW gold.v (x) AS SELECT {expression} FROM silver.customers");
    check_all([
        (
            format!("CREATE FUNCTION gold.f0(e STRING) RETURN e; {doubling} {}", view("gold.f59(email)".to_owned())),
            "v.x?",
        ),
        (view(format!("{}email{}", "lower(".repeat(5_000), ")".repeat(5_000))), "v.x?"),
        (view(format!("email{}", " || 'a'".repeat(50_000))), "v.x?"),
        (view(format!("email{}", " || 'a'".repeat(2_000))), "v.x"),
    ]);
}

#[test]
fn names_are_suspected_by_patterns_that_can_be_changed() {
    let mut shop = engine(&[
        "CREATE TABLE shop.gold.t (EMailAddress STRING, home_phone_2 STRING, email_count INT, has_email INT, pesel STRING)",
    ]);
    let suspected = |shop: &Engine| {
        let page = shop.sensitive_columns(ObjectId::METASTORE, "", &[Basis::Suspected], 0..10);
        page.rows.into_iter().map(|row| row.sensitivity.source.column).collect::<Vec<_>>()
    };
    assert_eq!(suspected(&shop), ["EMailAddress", "home_phone_2"]);
    shop.set_sensitivity_settings(SensitivitySettings {
        name_patterns: vec!["PESEL".to_owned()],
        ..SensitivitySettings::default()
    });
    assert_eq!(suspected(&shop), ["pesel"]);
}

#[test]
fn lineage_reaches_both_ways_at_any_distance() {
    let shop = engine(&STEPS[..1]);
    let rows = |name: &str| {
        let (object, column) = shop.find_object_or_column(name).unwrap();
        shop.lineage_sheet(object, column.as_deref(), Direction::Both, false)
            .rows
            .map(|row| row.join(" "))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        rows("bronze.orders"),
        ["shop.bronze.orders shop.silver.orders copy", "shop.silver.orders shop.gold.customer_spend view"]
    );
    assert_eq!(
        rows("shop.silver.customers.EMAIL"),
        [
            "shop.silver.customers.email shop.gold.customer_contacts.email view by_reader",
            "shop.silver.customers.email shop.gold.customer_spend.orders view counted"
        ]
    );
}

#[test]
fn the_demo_leaks_outside_gold_only() {
    let demo = Engine::new(imported(grantmap_demo::files()).unwrap());
    assert_eq!(leaks(&demo), "");
    let leaking: Vec<String> = demo.raw_exposures(ObjectId::METASTORE).map(|leak| leak.column.to_string()).collect();
    assert!(leaking.iter().any(|column| column == "science.scratch.win_back_sample.recipient"), "{leaking:?}");
    assert!(!leaking.iter().any(|column| column.ends_with("recipient_key")));
}

#[test]
fn the_readers_of_a_column_are_those_whom_each_cell_lets_read() {
    let mut compared = 0;
    for seed in 0..150 {
        let mut builder = Builder::from(facts::snapshot(&random::sentences(seed).join("\n")).unwrap());
        let (name, data_type) = (builder.text("email"), builder.text("string"));
        let mut snapshot = builder.finish();
        for table in snapshot.objects.iter_mut().filter(|object| object.kind == ObjectKind::Table) {
            table.columns.push(Column { name, data_type, ..Column::default() });
        }
        let engine = Engine::new(snapshot);
        for leak in engine.raw_exposures(ObjectId::METASTORE).filter(|leak| leak.path.len() == 1) {
            let reads = |id| {
                let outcome = engine.outcome(id, leak.column.table.as_ref().unwrap().id, Action::Read);
                Verdict::truth(outcome.on(Route::Direct).max(outcome.on(Route::Share)))
            };
            let count = |truth| engine.principal_ids().filter(|&id| reads(id) == truth).count() as u64;
            let expected = [Truth::Yes, Truth::Maybe].map(count);
            assert_eq!([leak.readers.sure, leak.readers.possible], expected, "seed {seed}: {}", leak.column);
            compared += 1;
        }
    }
    assert!(compared > 200, "{compared}");
}

use grantmap_sql::{Reference, body_references, references};

fn names(found: &[Reference]) -> String {
    found.iter().map(|reference| reference.name.join(".")).collect::<Vec<_>>().join(" ")
}

#[test]
fn finds_every_table_and_nothing_else() {
    for (query, tables) in [
        ("SELECT a, b FROM C.`s x`.T AS t, u JOIN v ON f(a, b) = 1, w GROUP BY a, b", "c.s x.t u v w"),
        ("select (select max(x) from a), extract(year from d), p is distinct from q from b", "a b"),
        ("WITH t AS (SELECT * FROM t), u (a) AS (SELECT * FROM t) SELECT * FROM u, t, s.t", "t s.t"),
        ("SELECT * FROM (WITH t AS (SELECT 1) SELECT * FROM t) x JOIN t USING (a, b)", "t"),
        ("WITH RECURSIVE r AS (SELECT * FROM a UNION ALL SELECT * FROM r) SELECT * FROM r", "a"),
        ("SELECT * FROM (a JOIN (b) ON true) LATERAL VIEW posexplode(x) e AS p, q", "a b"),
        ("SELECT * FROM VALUES (true, null), (false, null) AS v(a, b), secret window, more", "secret more"),
        ("SELECT 'from x', t.from -- from y\n FROM /* from z */ STREAM(a), IDENTIFIER('b.' || 'C')", "a b.c"),
        ("SELECT trim((SELECT e FROM a)) FROM b WINDOW w AS (ORDER BY x), v AS (ORDER BY y)", "a b"),
        ("TABLE a UNION TABLE b", "a b"),
        ("FROM a SELECT x, y", "a"),
    ] {
        let found = references(query);
        assert_eq!((names(&found.tables).as_str(), found.complete), (tables, true), "{query}");
    }
}

#[test]
fn finds_calls() {
    let found = body_references("CASE WHEN s.ok() AND (x IN (1)) THEN lower(e) ELSE (SELECT 1 FROM c.s.rows(1)) END");
    assert_eq!((names(&found.functions).as_str(), found.tables.len()), ("s.ok lower c.s.rows", 0));
}

#[test]
fn a_doubtful_query_says_so_and_gives_what_it_shows() {
    for (query, tables) in [
        ("SELECT * FROM a JOIN ${env}.b", "a"),
        ("SELECT * FROM a JOIN IDENTIFIER(name)", "a"),
        ("SELECT (x FROM a", "a"),
        ("SELECT * FROM a JOIN", "a"),
        ("version: 0.1\nsource: c.s.t\n", "c.s.t"),
        ("", ""),
    ] {
        let found = references(query);
        assert_eq!((names(&found.tables).as_str(), found.complete), (tables, false), "{query}");
    }
}

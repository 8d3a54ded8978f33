use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
};

use grantmap_stand_in::{SECRET, WAREHOUSE_ID};
use serde_json::{Value, json};

use super::*;

struct Server {
    process: Child,
    host: String,
    key: String,
}

impl Server {
    fn start(stand_in: &StandIn) -> Self {
        let home = Home::new(&[("prod", stand_in)]);
        let mut process =
            home.command("serve --port 0 -p prod").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let (host, key) = line.trim().trim_start_matches("http://").split_once("/#/connect?key=").unwrap();
        Self { host: host.to_owned(), key: key.to_owned(), process }
    }

    /// The status and the body.
    fn post(&self, path: &str, [host, origin, key]: [&str; 3], body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers =
            format!("Host: {host}\r\nOrigin: {origin}\r\nX-Grantmap-Key: {key}\r\nContent-Length: {}", body.len());
        stream
            .write_all(format!("POST {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert!(!reply.to_lowercase().contains("access-control-allow"));
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn as_page(&self, path: &str, body: &str) -> (u16, String) {
        self.post(path, [&self.host, &format!("http://{}", self.host), &self.key], body)
    }

    fn call(&self, request: Value) -> (u16, String) {
        self.as_page("/proxy/call", &json!({ "workspace": "prod", "request": request }).to_string())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn get(endpoint: &str, names: &[&str]) -> Value {
    json!({ "get": { "endpoint": endpoint, "names": names, "page": null } })
}

fn run(statement: Value) -> Value {
    json!({ "run": { "warehouse": WAREHOUSE_ID, "statement": statement, "inline": false } })
}

#[test]
fn it_listens_on_loopback_and_wants_its_host_origin_and_key() {
    let stand_in = serve(SHOP, Settings::default());
    let (server, other) = (Server::start(&stand_in), Server::start(&stand_in));
    assert!(server.host.starts_with("127.0.0.1:") && server.key.len() == 32 && server.key != other.key);
    let (host, origin, key) = (&*server.host, &*format!("http://{}", server.host), &*server.key);
    let body = json!({ "workspace": "prod", "request": get("me", &[]) }).to_string();
    let wrong = [
        ["site.invalid", "http://site.invalid", key],
        [host, "http://site.invalid", key],
        [host, &format!("http://{}", other.host), key],
        [host, "null", key],
        [host, "", key],
        [host, origin, &other.key],
        [host, origin, &key[..31]],
        [host, origin, ""],
    ];
    for headers in wrong {
        assert_eq!(
            ["/proxy/call", "/proxy/workspaces"].map(|path| server.post(path, headers, &body).0),
            [403; 2],
            "{headers:?}"
        );
    }
    assert!(stand_in.take_calls().is_empty());
    assert!(server.post("/proxy/call", [host, origin, key], &body).1.contains("collector@example.com"));
}

#[test]
fn only_listed_requests_reach_only_configured_workspaces() {
    let (stand_in, other) = (serve(SHOP, Settings::default()), serve(SHOP, Settings::default()));
    let server = Server::start(&stand_in);
    let refused = [
        get("/api/2.0/secrets/get", &[]),
        get("permissions", &["..", "secrets/get"]),
        get("table", &["../../../2.0/secrets/get"]),
        get("me", &["more"]),
        run("SELECT * FROM shop.sales.orders".into()),
        run(json!({ "count_matches": { "table": ["shop", "sales", "orders"], "columns": ["a"], "pattern": "x" } })),
        json!({ "poll": { "id": "0" } }),
        json!({ "chunk": { "id": "0", "index": 0 } }),
    ];
    for request in refused {
        let (status, body) = server.call(request.clone());
        assert!(status == 403 || body.contains("NotAllowed"), "{request}: {body}");
    }
    let elsewhere = json!({ "workspace": other.host(), "request": get("me", &[]) });
    assert!(server.as_page("/proxy/call", &elsewhere.to_string()).1.contains("not configured"));
    assert!(stand_in.take_calls().is_empty() && other.take_calls().is_empty());
}

#[test]
fn names_stay_names() {
    let stand_in = serve(SHOP, Settings::default());
    let server = Server::start(&stand_in);
    server.call(get("secret_acls", &["a&key=b#c"]));
    server.call(run(json!({ "hive_schema_grants": { "schema": "a`; DROP TABLE b; --" } })));
    server.call(run(json!({ "system": { "table": "tables", "catalogs": ["a') OR ('1"] } })));
    let calls = stand_in.take_calls();
    let body = |at: usize| serde_json::from_str::<Value>(&calls[at].body).unwrap();
    assert_eq!(calls[0].path, "/api/2.0/secrets/acls/list?scope=a%26key%3Db%23c");
    assert_eq!(body(1)["statement"], "SHOW GRANTS ON SCHEMA `a``; DROP TABLE b; --`");
    assert_eq!(body(2)["statement"], "SELECT * FROM system.information_schema.tables WHERE table_catalog IN (:c0)");
    assert_eq!(body(2)["parameters"], json!([{ "name": "c0", "value": "a') OR ('1" }]));
}

#[test]
fn no_secret_reaches_the_page() {
    let more = "function shop.sales.f\nthe language of shop.sales.f is PYTHON\nstorage_credential key\nconnection db\nrecipient partner
        grant EXECUTE on shop.sales.f to ana\nana owns key\nana owns db\nana owns partner";
    let stand_in = serve(&format!("{SHOP}\n{more}"), Settings::default());
    let server = Server::start(&stand_in);
    let requests = [
        (get("clusters", &[]), "{{secrets/mail/user}}"),
        (get("warehouse_settings", &[]), "ConnectionPassword"),
        (get("job", &["7"]), "Nightly load"),
        (get("table", &["shop.sales.orders"]), "orders"),
        (get("functions", &["shop", "sales"]), "PYTHON"),
        (get("storage_credentials", &[]), "key"),
        (get("connections", &[]), "db"),
        (get("recipients", &[]), "partner"),
        (run(json!({ "hive_tables": { "schema": "old" } })), "Schema: root"),
        (run(json!({ "system": { "table": "routines", "catalogs": ["shop"] } })), "PYTHON"),
    ];
    for (request, kept) in requests {
        let (_, body) = server.call(request);
        assert!(body.contains(kept) && !body.contains(SECRET) && !body.contains("external_link"), "{body}");
    }
    let (_, listed) = server.as_page("/proxy/workspaces", "");
    assert!(listed.contains("prod") && !listed.contains(TOKEN));
}

#[test]
fn cancelling_stops_the_statements_that_still_run() {
    let stand_in = serve(SHOP, Settings { is_rough: true, ..Settings::default() });
    let server = Server::start(&stand_in);
    server.call(run("hive_schemas".into()));
    server.call("cancel".into());
    assert_eq!(stand_in.take_calls().last().unwrap().path, "/api/2.0/sql/statements/0/cancel");
}

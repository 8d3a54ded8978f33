"""`grantmap probe` against a warehouse that is local Spark."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import cells, grantmap
from pyspark.errors import PySparkException

SHOP = """
CREATE DATABASE silver; CREATE DATABASE gold;
CREATE VIEW silver.customers AS SELECT * FROM VALUES
  (1, 'Ada', 'ada@example.com'), (2, 'Bo', 'bo.b+shop@mail.example.org'), (3, 'Zoë', 'zoë@example.net'),
  (4, 'Not @ home', NULL) AS t(id, name, email);
CREATE VIEW gold.customer_spend AS SELECT id, 10 AS spend FROM silver.customers;
CREATE VIEW gold.customer_contacts AS
  SELECT name AS `na``me`, regexp_replace(email, '^[^@]+', '***') AS email FROM silver.customers;
CREATE VIEW gold.mailing_list AS SELECT name, email FROM silver.customers
"""


@pytest.fixture(scope="module")
def warehouse(spark):
    """Gives the host, and every cell that it has sent."""
    for statement in SHOP.split(";"):
        spark.sql(statement)
    sent = []

    def described(table):
        fields = spark.table(f"gold.{table}").schema
        return {"name": table, "columns": [{"name": it.name, "type_text": it.dataType.simpleString()} for it in fields]}

    replies = {
        "Me": {"userName": "ana@example.com"},
        "warehouses": {"warehouses": [{"id": "1", "name": "local", "state": "RUNNING"}]},
        "tables": {"tables": [described(row.tableName) for row in spark.sql("SHOW TABLES IN gold").collect()]},
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(replies.get(self.path.split("?")[0].split("/")[-1], {}))

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                values = {it["name"]: it["value"] for it in body["parameters"]}
                frame = spark.sql(body["statement"].replace("`shop`.", ""), args=values)
                rows = [[str(cell) for cell in row] for row in frame.collect()]
            except PySparkException as error:
                return self.reply(
                    {"statement_id": "1", "status": {"state": "FAILED", "error": {"message": str(error)}}}
                )
            sent.extend(cell for row in rows for cell in row)
            manifest = {"schema": {"columns": [{"name": name} for name in frame.columns]}, "total_row_count": len(rows)}
            status = {"state": "SUCCEEDED"}
            self.reply({"statement_id": "1", "status": status, "manifest": manifest, "result": {"data_array": rows}})

        def reply(self, body):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", sent
        server.shutdown()
    spark.sql("DROP DATABASE gold CASCADE")
    spark.sql("DROP DATABASE silver CASCADE")


def test_the_mailing_list_has_three_addresses_and_only_counts_are_fetched(warehouse, tmp_path):
    host, sent = warehouse
    found = grantmap("probe", "shop.gold", "--format", "csv", "-o", tmp_path / "probe.jsonl", host=host, status=1)
    expected = ("raw-values", "ana@example.com", "shop.gold.mailing_list.email", "3")
    assert cells(found, "rule principal object matches") == [expected]
    assert sent and all(cell.isdigit() for cell in sent)
    grantmap("import", "--from", tmp_path / "probe.jsonl", "-o", tmp_path / "snapshot.json")
    assert "3 of 4 rows, as seen by ana@example.com" in (tmp_path / "snapshot.json").read_text()


def test_another_pattern_is_a_value_and_one_that_fails_is_no_pass(warehouse):
    probe = ["probe", "shop.gold", "--format", "csv", "--pattern"]
    assert grantmap(*probe, "') OR true --", host=warehouse[0], status=2) == []
    assert grantmap(*probe, r"^\d{16}'$", host=warehouse[0]) == []

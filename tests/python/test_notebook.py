"""Open Spark has no information_schema, grants or admins, so views and functions stand in for the first and last."""

import json
import zipfile
from types import SimpleNamespace

import pytest
from conftest import ESTATE, cells, grantmap
from grantmap_export import export

SECRET = "made-up-secret"
MOUNTS = [
    SimpleNamespace(mountPoint="/mnt/raw", source=f"s3a://KEY:{SECRET}/x@lake/raw?token={SECRET}"),
    SimpleNamespace(mountPoint="/mnt/hr", source="abfss://hr@lake.dfs.core.windows.net/"),
]
ANSWER = "principal object action route verdict"


@pytest.fixture(scope="module")
def run(spark, workspace, tmp_path_factory):
    for file in ESTATE.iterdir():
        frame = spark.read.csv(str(file), header=True, escape='"', multiLine=True)
        frame.createOrReplaceGlobalTempView(file.stem)
    spark.sql("CREATE GLOBAL TEMP VIEW metastores AS SELECT 'main' metastore_name, 'root-admins' metastore_owner")
    spark.sql("CREATE DATABASE legacy")
    spark.sql(f"CREATE TABLE legacy.orders (id INT) USING parquet TBLPROPERTIES ('k' = 'two\nlines {SECRET}')")

    def run(is_admin):
        for name in ["is_member", "is_account_group_member"]:
            spark.sql(f"CREATE OR REPLACE TEMPORARY FUNCTION {name}(name STRING) RETURNS BOOLEAN RETURN {is_admin}")
        path = tmp_path_factory.mktemp("export") / "export.zip"

        def get(path, query):
            return workspace.api_client.do("GET", path, query=query)

        return path, export(spark, lambda: MOUNTS, get, str(path), "global_temp", "spark_catalog")

    return run


def in_unity(path):
    rows = grantmap("access", "--from", path, "--route", "direct", "--action", "read,write", "--format", "csv")
    catalogs = {line.split(",")[0] for line in (ESTATE / "catalogs.csv").read_text().splitlines()}
    return [row for row in rows if row["object"].split(".")[0] in catalogs and row["principal_type"] == "user"]


def test_the_zip_gives_the_estates_answers_and_records_each_failure(run):
    path, problems = run(is_admin=True)
    assert cells(in_unity(path), ANSWER) == cells(in_unity(ESTATE), ANSWER) != []
    assert any(it.startswith("SHOW GRANTS ON TABLE") for it in problems)
    hive = grantmap("who-can", "legacy.orders", "--from", path, "--route", "direct", "--format", "csv")
    assert {row["verdict"] for row in hive if row["action"] == "read" and row["principal_type"] == "group"} == {
        "unknown"
    }
    assert ("legacy", "orders", "id") in cells(
        grantmap("columns", "--from", path, "--format", "csv"), "schema table column"
    )

    with zipfile.ZipFile(path) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    assert SECRET not in text
    assert json.dumps([["/mnt/raw", "s3a://lake/raw"], ["/mnt/hr", MOUNTS[1].source]]) in text


def test_without_rights_nothing_is_taken_as_absent(run):
    path, _ = run(is_admin=False)
    rows = in_unity(path)
    assert len(rows) > len(in_unity(ESTATE))
    assert "unknown" in {row["verdict"] for row in rows}

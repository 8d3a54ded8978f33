# Databricks notebook source
# MAGIC %md
# MAGIC # Export for Grantmap
# MAGIC Run this on a cluster, as a metastore admin and workspace admin. It writes `grantmap-export.zip` beside this
# MAGIC notebook; download that and drop it on the Grantmap page.
# MAGIC
# MAGIC It reads metadata only, and changes nothing. What it may not read is recorded, and Grantmap shows the answers
# MAGIC that depend on it as unknown.

# COMMAND ----------

from __future__ import annotations

import json
import re
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Json = dict[str, Any]
Scope = tuple[str, str]  # The kind of an object and its full name.

METASTORE: Scope = ("metastore", "")
SCIM = "/api/2.0/preview/scim/v2"
AT_ONCE = 8
ROWS_IN_A_LINE = 5000

# The tables of information_schema, and what each speaks for.
TABLES = {
    "metastores": "",
    "catalogs": "catalogs",
    "schemata": "schemas",
    "tables": "tables",
    "columns": "columns",
    "views": "",
    "volumes": "",
    "routines": "",
    "parameters": "",
    "external_locations": "",
    "metastore_privileges": "metastore_grants",
    "catalog_privileges": "catalog_grants",
    "schema_privileges": "schema_grants",
    "table_privileges": "table_grants",
    "volume_privileges": "volume_grants",
    "routine_privileges": "function_grants",
    "external_location_privileges": "",
    "catalog_tags": "",
    "schema_tags": "",
    "table_tags": "",
    "column_tags": "tags",
    "column_masks": "column_masks",
    "row_filters": "row_filters",
}

# Table properties, and keys or signatures in a storage address.
SECRETS = re.compile(
    r"^(?:Table|Storage) Properties: \[(?s:.*?)\]$\n?|(?<=://)[^/@\s:]+:[^@\s]+@|(?P<address>\w+://[^\s?;]*)[?;]\S*",
    re.MULTILINE,
)
MAY_HOLD_SECRETS = {"information", "source", "url", "storage_path", "storage_location"}


def cells(row: Json) -> list[str | None]:
    if (row.get("external_language") or "SQL").upper() != "SQL":
        row = {**row, "routine_definition": None}

    def cell(name: str, value: object) -> str | None:
        text = None if value is None else str(value)
        if text and name in MAY_HOLD_SECRETS:
            return SECRETS.sub(lambda found: SECRETS.sub("", found["address"] or ""), text)
        return text

    return [cell(name, value) for name, value in row.items()]


def quote(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


class Export:
    """Holds one JSON Lines file for each kind of question: a heading, then the raw replies."""

    def __init__(self, spark: SparkSession, information_schema: str) -> None:
        self.spark = spark
        self.files: dict[str, list[bytes]] = {}
        self.problems: list[str] = []
        self.lock = threading.Lock()
        owns = "metastore_owner = current_user() OR is_account_group_member(metastore_owner)"
        self.is_metastore_admin = self.holds(f"SELECT {owns} FROM {information_schema}.metastores")
        self.is_workspace_admin = self.holds("SELECT is_member('admins')")
        rights = {"metastore admin": self.is_metastore_admin, "workspace admin": self.is_workspace_admin}
        self.heading = {
            "grantmap_collection": 1,
            "workspace": "notebook",
            "collected_by": spark.sql("SELECT current_user()").collect()[0][0],
            "rights": [right for right, is_held in rights.items() if is_held],
            "collected_at": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        }

    def holds(self, statement: str) -> bool:
        try:
            return any(row[0] for row in self.spark.sql(statement).collect())
        except Exception:  # noqa: BLE001 - A right that cannot be shown is not assumed.
            return False

    def write(self, asked: str, entry: Json) -> None:
        line = zlib.compress(json.dumps(entry).encode() + b"\n", 1)
        with self.lock:
            self.files.setdefault(asked, []).append(line)

    def attempt(self, asked: str, scope: Scope, topics: str, sees_all: bool, work: Callable[[], object]) -> None:
        """Lists are silently cut down to what the caller may see, so only an admin's are complete."""
        extent, problem = ("complete", "") if sees_all else ("partial", "The caller is not an admin.")
        try:
            work()
        except Exception as error:  # noqa: BLE001 - Every failure is recorded, and the export goes on.
            cause = str(error).strip().partition("\n")[0][:300]
            extent, problem = "refused", f"{scope[1]} {cause}".strip()
            self.problems.append(f"{asked}: {problem}")
        cover = {"kind": scope[0], "name": scope[1], "topics": topics.split(), "extent": extent}
        self.write(asked, {"covers": [cover], "problem": problem})

    def write_rows(self, asked: str, rows: Iterable[Json]) -> None:
        part: list[Json] = []
        for row in rows:
            part.append(row)
            if len(part) == ROWS_IN_A_LINE:
                self.write(asked, {"columns": list(row), "rows": [cells(row) for row in part]})
                part = []
        if part:
            self.write(asked, {"columns": list(part[0]), "rows": [cells(row) for row in part]})

    def system_table(self, table: str, topics: str) -> None:
        def work() -> None:
            self.write_rows(table, (row.asDict() for row in self.spark.table(table).toLocalIterator()))

        self.attempt(table, METASTORE, topics, self.is_metastore_admin, work)

    def show(self, statement: str, names: Sequence[str], scope: Scope, topics: str) -> list[Json]:
        found: list[Json] = []

        def work() -> None:
            found.extend(row.asDict() for row in self.spark.sql(statement.format(*map(quote, names))).collect())
            self.write_rows(statement, found)

        self.attempt(statement, scope, topics, self.is_workspace_admin, work)
        return found

    def hive(self, catalog: str, pool: ThreadPoolExecutor) -> None:
        def tables(schema: str) -> list[tuple[str, str]]:
            scope = ("schema", f"{catalog}.{quote(schema)}")
            self.show("SHOW GRANTS ON SCHEMA {}", [schema], scope, "schema_grants")
            listed = self.show("SHOW TABLE EXTENDED IN {} LIKE '*'", [schema], scope, "tables columns")
            return [(schema, row["tableName"]) for row in listed if not row["isTemporary"]]

        def grants(table: tuple[str, str]) -> None:
            scope = ("table", ".".join([catalog, *map(quote, table)]))
            self.show("SHOW GRANTS ON TABLE {}.{}", table, scope, "table_grants")

        self.spark.catalog.setCurrentCatalog(catalog)
        self.show("SHOW GRANTS ON CATALOG {}", [catalog], ("catalog", catalog), "catalog_grants")
        self.show("SHOW GRANTS ON ANY FILE", [], ("any_file", ""), "other_grants")
        schemas = [
            next(iter(row.values())) for row in self.show("SHOW DATABASES", [], ("catalog", catalog), "schemas tables")
        ]
        list(pool.map(grants, [table for listed in pool.map(tables, schemas) for table in listed]))

    def identities(self, get: Callable[[str, Json], Json], pool: ThreadPoolExecutor) -> None:
        groups: list[str] = []

        def pages(kind: str, attributes: str) -> None:
            start = 1
            while True:
                page = get(f"{SCIM}/{kind}", {"startIndex": start, "count": 500, "attributes": attributes})
                if not page.get("Resources"):
                    return
                self.write(f"GET {SCIM}/{kind}", {"reply": page})
                groups.extend(found["id"] for found in page["Resources"] if kind == "Groups")
                start += len(page["Resources"])

        def members(group: str) -> None:
            def work() -> None:
                # An admin is shown every member, so a group that comes with none is empty.
                self.write(asked, {"reply": {"members": [], **get(f"{SCIM}/Groups/{group}", {})}})

            asked = f"GET {SCIM}/Groups/{{}}"
            self.attempt(asked, METASTORE, "", True, work)

        for kind, topic, attributes in [
            ("Users", "users", "id,userName,displayName,active,externalId,emails"),
            ("ServicePrincipals", "service_principals", "id,applicationId,displayName,active,externalId"),
            ("Groups", "groups", "id,displayName,externalId,meta"),
        ]:
            work = partial(pages, kind, attributes)
            self.attempt(f"GET {SCIM}/{kind}", METASTORE, topic, self.is_workspace_admin, work)
        list(pool.map(members, groups if self.is_workspace_admin else []))

    def save(self, path: str, hive_catalog: str) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, (asked, lines) in enumerate(sorted(self.files.items()), 1):
                heading = {**self.heading, "asked": asked, "catalog": hive_catalog if asked[:4] == "SHOW" else None}
                words = "-".join(re.findall(r"[a-z0-9]+", asked.lower()))
                with archive.open(f"{number:02}-{words}.jsonl", "w", force_zip64=True) as file:
                    file.write(json.dumps(heading).encode() + b"\n")
                    file.writelines(map(zlib.decompress, lines))


def export(
    spark: SparkSession,
    mounts: Callable[[], Iterable[Any]],
    get: Callable[[str, Json], Json],
    path: str,
    information_schema: str = "system.information_schema",
    hive_catalog: str = "hive_metastore",
) -> list[str]:
    """Writes the zip, and returns what could not be read."""
    job = Export(spark, information_schema)

    def list_mounts() -> None:
        job.write_rows("dbutils.fs.mounts()", ({"mountPoint": it.mountPoint, "source": it.source} for it in mounts()))

    with ThreadPoolExecutor(AT_ONCE) as pool:
        running = [pool.submit(job.system_table, f"{information_schema}.{name}", it) for name, it in TABLES.items()]
        job.attempt("dbutils.fs.mounts()", METASTORE, "mounts", True, list_mounts)
        job.identities(get, pool)
        job.attempt("USE CATALOG", ("catalog", hive_catalog), "", True, partial(job.hive, hive_catalog, pool))
        for task in running:
            task.result()
    job.save(path, hive_catalog)
    return job.problems


# COMMAND ----------

if __name__ == "__main__":
    from databricks.sdk import WorkspaceClient
    from databricks.sdk.runtime import dbutils, spark

    def ask_workspace(path: str, query: Json) -> Json:
        reply = WorkspaceClient().api_client.do("GET", path, query=query)
        return reply if isinstance(reply, dict) else {}

    for problem in export(spark, dbutils.fs.mounts, ask_workspace, "grantmap-export.zip"):
        print("Not read:", problem)
    print("Wrote grantmap-export.zip beside this notebook.")

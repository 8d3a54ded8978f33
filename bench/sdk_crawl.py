"""The baseline for `collect`: a table-by-table crawl with the official SDK, one call at a time.

Prints every grant as CSV. The workspace comes from the DATABRICKS_* variables; arguments choose catalogs.
"""

import csv
import sys
from collections.abc import Iterator, Sequence

from databricks.sdk import WorkspaceClient


def securables(workspace: WorkspaceClient, catalogs: Sequence[str]) -> Iterator[tuple[str, str]]:
    for catalog in workspace.catalogs.list():
        if not catalog.name or catalog.name == "samples" or (catalogs and catalog.name not in catalogs):
            continue
        yield "catalog", catalog.name
        for schema in workspace.schemas.list(catalog.name):
            yield "schema", schema.full_name or ""
            for table in workspace.tables.list(catalog.name, schema.name or ""):
                yield "table", table.full_name or ""


def grants(workspace: WorkspaceClient, catalogs: Sequence[str]) -> Iterator[tuple[str, str, str, str]]:
    for kind, name in securables(workspace, catalogs):
        token = None
        while True:
            page = workspace.grants.get(kind, name, max_results=0, page_token=token)
            for holder in page.privilege_assignments or []:
                for privilege in holder.privileges or []:
                    yield holder.principal or "", privilege.value, kind.upper(), name
            if not (token := page.next_page_token):
                break


if __name__ == "__main__":
    csv.writer(sys.stdout, lineterminator="\n").writerows(grants(WorkspaceClient(), sys.argv[1:]))

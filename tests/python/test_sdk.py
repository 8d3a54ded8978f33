"""The official SDK reads the stand-in as it would a workspace."""

import time

from conftest import ESTATE, cells, grantmap
from databricks.sdk import WorkspaceClient
from databricks.sdk.service.sql import StatementParameterListItem, StatementState
from sdk_crawl import grants


def test_it_lists_every_grant(workspace):
    expected = grantmap("grants", "--from", ESTATE, "--format", "csv")
    assert sorted(grants(workspace, [])) == cells(expected, "principal privilege object_type object")


def test_it_lists_people_and_members(workspace):
    assert len(list(workspace.users.list())) == len((ESTATE / "users.csv").read_text().splitlines()) - 1
    members = [member for group in workspace.groups.list() for member in workspace.groups.get(group.id).members or []]
    assert len(members) == len(set((ESTATE / "group_members.csv").read_text().splitlines())) - 1


def test_it_signs_in_as_a_client_and_runs_a_statement(workspace):
    host = workspace.config.host
    client = WorkspaceClient(host=host, client_id="made-up-client", client_secret="made-up-client-secret")
    catalog = next(client.catalogs.list()).name
    reply = client.statement_execution.execute_statement(
        "SELECT * FROM system.information_schema.schemata WHERE catalog_name IN (:c0)",
        next(client.warehouses.list()).id,
        parameters=[StatementParameterListItem("c0", value=catalog)],
    )
    while reply.status.state == StatementState.PENDING:
        time.sleep(0.01)
        reply = client.statement_execution.get_statement(reply.statement_id)
    assert [row[1] for row in reply.result.data_array] == [schema.name for schema in client.schemas.list(catalog)]

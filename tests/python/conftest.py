import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from databricks.sdk import WorkspaceClient
from pyspark.sql import SparkSession

ROOT = Path(__file__).parents[2]
ESTATE = ROOT / "tests/samples/estate"
BUILT = ROOT / "target/debug"
TOKEN = "made-up-access-token"


def grantmap(*arguments, status=0, host=""):
    """The rows that a command prints."""
    variables = {"DATABRICKS_HOST": host, "DATABRICKS_TOKEN": TOKEN}
    done = subprocess.run([BUILT / "grantmap", *arguments], env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def cells(rows, names):
    return sorted(tuple(row[name] for name in names.split()) for row in rows)


@pytest.fixture(scope="session")
def workspace():
    """The official SDK, signed in to a rough stand-in that serves the sample estate."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([BUILT / "stand-in", "--rough", ESTATE], text=True, **pipes) as server:
        yield WorkspaceClient(host=server.stdout.readline().strip(), token=TOKEN, auth_type="pat")


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.sql.shuffle.partitions": "2",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()

import json
import re

from conftest import ROOT, cells, grantmap

COLUMNS = "principal principal_type object action route verdict"


def test_the_documented_join_gives_every_answer(spark, tmp_path):
    grantmap("export", "--demo", "-o", tmp_path)
    join = re.search(r"```sql\n(.*?)```", (ROOT / "docs/spark.md").read_text(), re.DOTALL)[1]
    # The demo's answers are too many to pass through Python's bridge to Spark quickly.
    spark.sql(join.replace("/Volumes/audit/grantmap/answers", str(tmp_path))).write.json(str(tmp_path / "flat"))
    joined = [json.loads(line) for part in (tmp_path / "flat").glob("*.json") for line in part.open()]
    expected = grantmap("access", "--demo", "--format", "csv")
    assert cells(joined, COLUMNS) == cells(expected, COLUMNS)
    assert {"allowed", "blocked"} <= {row["verdict"] for row in expected}

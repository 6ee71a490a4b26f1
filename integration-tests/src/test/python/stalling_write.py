"""Overwrites a table with a key join on it. One task stalls until it is killed."""

import os
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def main(source: str, target: str, marker: Path) -> None:
    spark = SparkSession.builder.getOrCreate()

    @F.udf("long", useArrow=False)
    def stall_once(n: int) -> int:
        if n == 250_000 and not marker.exists():
            # An executor's folder lies inside its worker's, which tells whom to kill.
            marker.with_suffix(".tmp").write_text(os.getcwd())
            marker.with_suffix(".tmp").rename(marker)
            time.sleep(300)
        return n

    facts = spark.read.load(source, "btx").selectExpr("n", "serial_bytes(n % 200) AS k")
    names = spark.read.load(target, "ctx")
    joined = facts.join(F.broadcast(names), "k").select(
        stall_once("n").alias("n"), "name"
    )
    joined.explain()
    joined.write.save(target, "ctx", "overwrite", maxRecordsPerFile=10_000)
    spark.stop()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))

"""Stores the sample sales as ctx, queries them, and exports the result for esProc.

spark-submit --jars connector/target/btx-spark_2.13-0.1.0.jar examples/sales.py out
"""

import argparse
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

SALES = Path(__file__).resolve().parent / "data" / "sales"
SCHEMA = """order_id int, day date, city string, zip string, product string,
    quantity int, price decimal(9,2), paid boolean"""


def main(folder: str) -> None:
    spark = SparkSession.builder.appName("Sales").getOrCreate()

    csv = spark.read.csv(str(SALES), SCHEMA, header=True, escape='"')
    csv.write.save(f"{folder}/sales", "ctx", "overwrite", "year", key="order_id")

    revenue = (
        spark.read.load(f"{folder}/sales", "ctx")
        .where("paid AND year = 2025")
        .groupBy("city")
        .agg(F.sum(F.col("quantity") * F.col("price")).alias("revenue"))
        .orderBy("city")
    )
    revenue.show()

    # One file, which esProc opens with file("revenue.btx").import@b().
    revenue.write.save(f"{folder}/revenue.btx", "btx", "overwrite", singleFile=True)
    spark.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="where to write")
    main(parser.parse_args().folder)

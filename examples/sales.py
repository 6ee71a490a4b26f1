"""Converts the sample sales to ctx, queries them, and exports the result for esProc.

spark-submit --jars connector/target/btx-spark_2.13-0.1.0.jar examples/sales.py out
"""

import argparse
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

SALES = Path(__file__).resolve().parent / "data" / "sales"


def main(folder: str) -> None:
    spark = SparkSession.builder.appName("Sales").getOrCreate()

    # What `bin/btx convert` runs. It finds each file's delimiter, and the types.
    conversion = spark._jvm.io.btx.spark.convert.Conversion(
        str(SALES), f"{folder}/sales"
    )
    conversion.format("ctx").key("order_id").overwrite().run(spark._jsparkSession)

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

"""Reads, writes and joins from Python, in a classic session or through Spark Connect."""

import argparse
import contextlib
import io

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F


def plan_of(frame: DataFrame) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        frame.explain()
    return printed.getvalue()


def check_format(spark: SparkSession, name: str, path: str) -> None:
    written = spark.range(1000).select(
        "id",
        F.call_function("serial_bytes", F.col("id") % 4, F.expr("id div 4")).alias("k"),
        F.expr("if(id % 9 = 0, null, concat('卡', id))").alias("name"),
        F.expr("cast(id / 8 AS decimal(9,3))").alias("price"),
        F.expr("timestamp_micros(id * 1000001)").alias("at"),
    )
    written.write.save(path, name, serialBytes="k")

    failing = written.where("assert_true(id < 700, 'on purpose') IS NULL")
    try:
        failing.write.save(path, name, "overwrite")
    except PySparkException as error:
        assert "on purpose" in str(error), error
    else:
        raise AssertionError("The overwrite should have failed")

    read = spark.read.load(path, name)
    assert read.orderBy("id").toPandas().equals(written.toPandas())
    nothing = spark.sql(f"SELECT count(*) FROM {name}.`{path}` WHERE id < 0")
    assert nothing.collect()[0][0] == 0

    joined = read.join(F.broadcast(read.where("serial_layer(k, 1) = 3")), "k")
    assert "SerialKeyJoin" in plan_of(joined)
    assert len(joined.collect()) == 250


def main(folder: str, extension: bool) -> None:
    spark = SparkSession.builder.getOrCreate()
    assert spark.catalog.functionExists("serial_bytes") == extension
    if not extension:
        spark._jvm.io.btx.spark.keys.SerialFunctions.register(spark._jsparkSession)
    for name in ["btx", "ctx"]:
        check_format(spark, name, f"{folder}/{name}")
    print("Checked in", type(spark).__module__)
    spark.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--no-extension", dest="extension", action="store_false")
    main(**vars(parser.parse_args()))

package io.btx.spark.keys;

import io.btx.format.type.Schema;
import io.btx.spark.bridge.JavaPlan;
import io.btx.spark.types.SparkTypes;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** A columnar broadcast join on a serial-byte key. */
public final class KeyJoinExec extends JavaPlan {
  private final scala.collection.immutable.List<Attribute> output;
  private final KeyJoin join;
  private final SparkPlan probe;
  private final SparkPlan build;
  private transient @Nullable Broadcast<BuildSide> broadcast;

  /** Public for Spark, which copies plans by reflection. */
  public KeyJoinExec(
      scala.collection.Seq<Attribute> output, KeyJoin join, SparkPlan probe, SparkPlan build) {
    this.output = output.toList();
    this.join = join;
    this.probe = probe;
    this.build = build;
  }

  private Schema buildSchema() {
    return new Schema(
        Arrays.stream(join.buildColumns())
            .mapToObj(SparkTypes.forReading(build.schema())::field)
            .toList());
  }

  private synchronized Broadcast<BuildSide> broadcast() {
    if (broadcast == null) {
      int[] columns = join.buildColumns();
      Schema schema = buildSchema();
      List<byte[]> chunks =
          VectorBatches.of(
                  build, byte[].class, batches -> BuildSide.encode(batches, columns, schema))
              .toJavaRDD()
              .collect();
      broadcast =
          JavaSparkContext.fromSparkContext(sparkContext()).broadcast(new BuildSide(chunks));
    }
    return broadcast;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    Broadcast<BuildSide> shared = broadcast();
    KeyJoin spec = join;
    StructType schema = schema();
    Schema buildSchema = buildSchema();
    return VectorBatches.of(
        probe,
        ColumnarBatch.class,
        batches -> new Probe(spec, shared.value().table(buildSchema), batches, schema));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw new IllegalStateException("The key join is columnar");
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  public String nodeName() {
    return "SerialKeyJoin";
  }

  @Override
  public String argString(int maxFields) {
    return join.kind()
        + ", "
        + probe.output().apply(join.probeKey())
        + " = "
        + build.output().apply(join.buildKey());
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return output;
  }

  @Override
  protected List<Object> parts() {
    return List.of(output, join, probe, build);
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return new KeyJoinExec(output, join, children.get(0), children.get(1));
  }
}

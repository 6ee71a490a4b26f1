package io.btx.spark.keys;

import io.btx.spark.bridge.Scala;
import io.btx.spark.types.SparkTypes;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.types.BinaryType;
import org.jspecify.annotations.Nullable;

/**
 * Takes over a join on one serial-byte key where Spark itself would choose a broadcast hash join.
 */
public final class KeyJoinStrategy extends SparkStrategy {
  /** The session setting that turns this off. */
  public static final String ENABLED = "spark.btx.keyJoin.enabled";

  private final SparkSession session;

  public KeyJoinStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    boolean projects =
        plan instanceof Project project
            && project.projectList().forall(column -> column instanceof Attribute);
    SparkPlan planned =
        (projects ? ((Project) plan).child() : plan) instanceof Join join && isCandidate(join)
            ? plan(join, Scala.list(plan.output()))
            : null;
    return Scala.seq(planned == null ? List.of() : List.of(planned));
  }

  private boolean isCandidate(Join join) {
    return !join.isStreaming()
        && join.condition().exists(condition -> condition.exists(KeyJoinStrategy::isSerial))
        // Once adaptive execution has run a side as a stage, its exchange belongs to Spark's join.
        && !(join.left() instanceof LogicalQueryStage || join.right() instanceof LogicalQueryStage)
        && Boolean.parseBoolean(session.sessionState().conf().getConfString(ENABLED, "true"));
  }

  private static boolean isSerial(Expression expression) {
    return expression instanceof Attribute column
        && column.dataType() instanceof BinaryType
        && SparkTypes.isSerial(column.metadata());
  }

  private @Nullable SparkPlan plan(Join join, List<Attribute> output) {
    List<SparkPlan> choices =
        Scala.list(session.sessionState().planner().JoinSelection().apply(join));
    if (choices.isEmpty()
        || !(choices.get(0) instanceof BroadcastHashJoinExec spark)
        || spark.condition().isDefined()
        || spark.isNullAwareAntiJoin()
        || spark.leftKeys().size() != 1) {
      return null;
    }
    boolean buildsRight = spark.buildSide().equals(BuildRight$.MODULE$);
    LogicalPlan probe = buildsRight ? join.left() : join.right();
    LogicalPlan build = buildsRight ? join.right() : join.left();
    Expression probeKey = (buildsRight ? spark.leftKeys() : spark.rightKeys()).head();
    Expression buildKey = (buildsRight ? spark.rightKeys() : spark.leftKeys()).head();
    KeyJoin.Kind kind = kindOf(join);
    boolean carried =
        Stream.of(probe, build).allMatch(side -> SparkTypes.isSupported(side.schema()));
    if (kind == null
        || !carried
        || !(probeKey instanceof Attribute probeColumn && buildKey instanceof Attribute buildColumn)
        || !(probeKey.dataType() instanceof BinaryType)
        || isPrunedBy(probe, buildKey)) {
      return null;
    }
    List<ExprId> probeIds = ids(probe);
    List<ExprId> buildIds = ids(build);
    List<Integer> sources =
        output.stream()
            .map(
                column ->
                    probeIds.contains(column.exprId())
                        ? probeIds.indexOf(column.exprId())
                        : ~buildIds.indexOf(column.exprId()))
            .toList();
    KeyJoin spec =
        new KeyJoin(
            kind,
            probeIds.indexOf(probeColumn.exprId()),
            buildIds.indexOf(buildColumn.exprId()),
            sources);
    return new KeyJoinExec(Scala.seq(output), spec, planLater(probe), planLater(build));
  }

  private static KeyJoin.@Nullable Kind kindOf(Join join) {
    return switch (join.joinType().toString()) {
      case "Inner", "Cross" -> KeyJoin.Kind.INNER;
      case "LeftOuter", "RightOuter" -> KeyJoin.Kind.OUTER;
      case "LeftSemi" -> KeyJoin.Kind.SEMI;
      case "LeftAnti" -> KeyJoin.Kind.ANTI;
      default -> null;
    };
  }

  private static List<ExprId> ids(LogicalPlan plan) {
    return Scala.list(plan.output()).stream().map(Attribute::exprId).toList();
  }

  /** Dynamic pruning can reuse only the broadcast of Spark's own join. */
  private static boolean isPrunedBy(LogicalPlan probe, Expression buildKey) {
    return probe.exists(
        node ->
            node.expressions()
                .exists(
                    expression ->
                        expression.exists(
                            part ->
                                part instanceof DynamicPruningSubquery pruning
                                    && pruning.buildKeys().exists(buildKey::semanticEquals))));
  }
}

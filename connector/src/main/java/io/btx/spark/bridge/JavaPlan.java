package io.btx.spark.bridge;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;

/**
 * What Scala's case classes give a physical operator. A subclass needs a public constructor that
 * takes its {@link #parts}, since Spark copies plans by reflection.
 */
public abstract class JavaPlan extends SparkPlan {
  /** The constructor's arguments. Those that are physical plans are the children. */
  protected abstract List<Object> parts();

  protected abstract SparkPlan withChildren(List<SparkPlan> children);

  @Override
  public final scala.collection.immutable.List<SparkPlan> children() {
    return Scala.seq(
        parts().stream().filter(SparkPlan.class::isInstance).map(SparkPlan.class::cast).toList());
  }

  @SuppressWarnings("MissingOverride") // Which of the two overrides depends on the Scala version.
  public final SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return withChildren(Scala.list(children));
  }

  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return withChildren(Scala.list(children));
  }

  @Override
  public final int productArity() {
    return parts().size();
  }

  @Override
  public final Object productElement(int index) {
    return parts().get(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof JavaPlan plan && canEqual(plan) && parts().equals(plan.parts());
  }

  @Override
  public final int hashCode() {
    return parts().hashCode();
  }
}

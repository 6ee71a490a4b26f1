package io.btx.spark.bridge;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import scala.collection.JavaConverters;

/** Scala collections and case classes, in forms that link under both 2.12 and 2.13. */
@SuppressWarnings("deprecation") // JavaConverters is the only converter that both versions have.
public final class Scala {
  private Scala() {}

  /** An immutable List is a Seq under both versions' meanings of that name. */
  public static <T> scala.collection.immutable.List<T> seq(List<? extends T> items) {
    return JavaConverters.asScalaBuffer(Collections.<T>unmodifiableList(items)).toList();
  }

  public static <T> scala.collection.immutable.List<T> emptySeq() {
    return seq(List.of());
  }

  public static <T> List<T> list(scala.collection.Seq<T> items) {
    return new ArrayList<>(JavaConverters.seqAsJavaList(items));
  }

  public static <K, V> Map<K, V> javaMap(scala.collection.Map<K, V> map) {
    return new HashMap<>(JavaConverters.mapAsJavaMap(map));
  }

  @SuppressWarnings("unchecked") // Under 2.13, Java sees the result of adding as a raw map.
  public static <K, V> scala.collection.immutable.Map<K, V> scalaMap(Map<K, V> map) {
    scala.collection.immutable.Map<K, V> result = scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<K, V> entry : map.entrySet()) {
      result = result.$plus(new scala.Tuple2<>(entry.getKey(), entry.getValue()));
    }
    return result;
  }

  public static <T> Collection<T> collection(scala.collection.Iterable<T> items) {
    return JavaConverters.asJavaCollection(items);
  }

  /** A rewrite for a tree's transform methods. It returns its argument to leave a node alone. */
  public static <T> scala.PartialFunction<T, T> rewrite(UnaryOperator<T> function) {
    return new scala.runtime.AbstractPartialFunction<T, T>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return function.apply(node);
      }

      @Override
      @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
      public <A extends T, B> B applyOrElse(A node, scala.Function1<A, B> otherwise) {
        return (B) function.apply(node);
      }
    };
  }

  /** A function of a partition's items. */
  public interface PartitionFunction<T, R> extends Serializable {
    Iterator<R> apply(Iterator<T> items);
  }

  /**
   * Maps partitions as Spark's own operators do, without reading the function's class file to clean
   * it.
   */
  public static <T, R> RDD<R> mapPartitions(
      RDD<T> rdd, Class<R> type, PartitionFunction<T, R> function) {
    return rdd.mapPartitionsInternal(
        (scala.Function1<scala.collection.Iterator<T>, scala.collection.Iterator<R>> & Serializable)
            items ->
                JavaConverters.asScalaIterator(
                    function.apply(JavaConverters.asJavaIterator(items))),
        false,
        scala.reflect.ClassTag$.MODULE$.apply(type));
  }

  /** Builds a case class. Parameters that a later Spark added at the end take their defaults. */
  public static <T> T construct(Class<T> type, Object... leading) {
    var constructor =
        Collections.max(
            Arrays.asList(type.getConstructors()),
            Comparator.comparingInt(java.lang.reflect.Constructor::getParameterCount));
    Object[] arguments = Arrays.copyOf(leading, constructor.getParameterCount());
    try {
      for (int i = leading.length; i < arguments.length; i++) {
        arguments[i] = type.getMethod("$lessinit$greater$default$" + (i + 1)).invoke(null);
      }
      return type.cast(constructor.newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "This version of Spark is not supported: cannot build " + type.getName(), e);
    }
  }

  /** A case class's fields, to change and pass to its {@code makeCopy}. */
  public static Object[] fields(scala.Product product) {
    return IntStream.range(0, product.productArity()).mapToObj(product::productElement).toArray();
  }

  /** Code that reads or writes. */
  public interface Io<T> {
    T call() throws IOException;
  }

  /**
   * Runs I/O from a method of Spark's that declares no exception. Scala callers expect an
   * IOException all the same, and some treat it specially, so it is not wrapped.
   */
  public static <T> T io(Io<T> action) {
    try {
      return action.call();
    } catch (IOException e) {
      throw undeclared(e);
    }
  }

  public static RuntimeException undeclared(Throwable error) {
    return Scala.<RuntimeException>raise(error);
  }

  @SuppressWarnings("unchecked")
  private static <E extends Throwable> RuntimeException raise(Throwable error) throws E {
    throw (E) error;
  }
}

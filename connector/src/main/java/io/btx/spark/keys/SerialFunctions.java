package io.btx.spark.keys;

import io.btx.format.type.SerialBytes;
import io.btx.spark.bridge.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/** The SQL functions {@code serial_bytes}, {@code serial_bytes_sized} and {@code serial_layer}. */
public final class SerialFunctions {
  private static final Map<String, Function<List<Expression>, Expression>> BUILDERS =
      Map.of(
          "serial_bytes", values -> key(values, Collections.nCopies(values.size(), 1)),
          "serial_bytes_sized", SerialFunctions::sizedKey,
          "serial_layer", SerialFunctions::layer);

  private SerialFunctions() {}

  /** Adds the functions to a session that the extension has not loaded in. */
  @SuppressWarnings("unchecked")
  public static void register(SparkSession session) {
    BUILDERS.forEach(
        (name, builder) ->
            session
                .sessionState()
                .functionRegistry()
                .createOrReplaceTempFunction(name, scalaBuilder(builder), "java_udf"));
  }

  /** Adds the functions to the sessions that are built with these extensions. */
  @SuppressWarnings({"unchecked", "rawtypes"})
  public static void inject(SparkSessionExtensions extensions) {
    BUILDERS.forEach(
        (name, builder) ->
            extensions.injectFunction(
                new scala.Tuple3(
                    FunctionIdentifier.apply(name),
                    new ExpressionInfo(SerialFunctions.class.getName(), name),
                    scalaBuilder(builder))));
  }

  /** Raw, since the Seq that it takes depends on the Scala version. */
  @SuppressWarnings("rawtypes")
  private static scala.Function1 scalaBuilder(Function<List<Expression>, Expression> builder) {
    return (scala.Function1<scala.collection.Seq<Expression>, Expression>)
        arguments -> builder.apply(Scala.list(arguments));
  }

  private static Expression call(String method, DataType result, Expression... arguments) {
    return Scala.construct(
        StaticInvoke.class, SerialKeys.class, result, method, Scala.seq(List.of(arguments)));
  }

  private static Expression sizedKey(List<Expression> arguments) {
    if (arguments.size() % 2 != 0) {
      throw new IllegalArgumentException(
          "serial_bytes_sized takes pairs of a value and its width in bytes");
    }
    List<Expression> values = new ArrayList<>();
    List<Integer> widths = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i += 2) {
      if (!(arguments.get(i + 1).foldable()
          && arguments.get(i + 1).eval(null) instanceof Integer width
          && width >= 1
          && width <= SerialBytes.LENGTH)) {
        throw new IllegalArgumentException(
            "A width in serial_bytes_sized must be a constant from 1 to 16, not "
                + arguments.get(i + 1).sql());
      }
      values.add(arguments.get(i));
      widths.add(width);
    }
    return key(values, widths);
  }

  private static Expression key(List<Expression> values, List<Integer> widths) {
    int total = widths.stream().mapToInt(width -> width).sum();
    if (total < 1 || total > SerialBytes.LENGTH) {
      throw new IllegalArgumentException("A serial key has 1 to 16 bytes of layers, not " + total);
    }
    Expression[] words = {Literal$.MODULE$.apply(0L), Literal$.MODULE$.apply(0L)};
    for (int layer = 0, offset = 0; layer < values.size(); offset += widths.get(layer++)) {
      for (int word = offset / Long.BYTES;
          word <= (offset + widths.get(layer) - 1) / Long.BYTES;
          word++) {
        words[word] =
            call(
                "place",
                DataTypes.LongType,
                words[word],
                whole(values.get(layer)),
                Literal$.MODULE$.apply(offset),
                Literal$.MODULE$.apply(widths.get(layer)),
                Literal$.MODULE$.apply(word * Long.BYTES));
      }
    }
    return call("join", DataTypes.BinaryType, words);
  }

  private static Expression cast(Expression value, DataType type) {
    return new Cast(value, type, Option.apply("UTC"));
  }

  private static Expression whole(Expression value) {
    DataType type = value.dataType();
    if (type instanceof ByteType
        || type instanceof ShortType
        || type instanceof IntegerType
        || type instanceof LongType
        || type instanceof NullType) {
      return cast(value, DataTypes.LongType);
    } else if (type instanceof StringType
        || (type instanceof DecimalType decimal && decimal.scale() == 0)) {
      return call("parse", DataTypes.LongType, cast(value, DataTypes.StringType));
    }
    throw new IllegalArgumentException(
        "A layer of a serial key must be a whole number or its text, but "
            + value.sql()
            + " is "
            + type.simpleString());
  }

  private static Expression layer(List<Expression> arguments) {
    boolean typed =
        arguments.size() >= 2
            && arguments.size() <= 3
            && arguments.get(0).dataType() instanceof BinaryType
            && arguments.stream()
                .skip(1)
                .allMatch(argument -> argument.dataType() instanceof IntegerType);
    if (!typed) {
      throw new IllegalArgumentException(
          "serial_layer takes a binary key, the int position of a byte from 1, and perhaps an int"
              + " width");
    }
    return call(
        "layer",
        DataTypes.LongType,
        arguments.get(0),
        arguments.get(1),
        arguments.size() == 3 ? arguments.get(2) : Literal$.MODULE$.apply(1));
  }
}

package io.btx.format.testing;

import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.SerialBytes;
import io.btx.format.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A seeded table whose columns differ in type, range, repetition, order and nulls. */
public record RandomTable(Schema schema, List<List<Object>> rows) {
  private static final String[] PIECES = {
    "a",
    "bc",
    "Z",
    "7",
    "00",
    "F",
    " ",
    "%",
    "é",
    "中文",
    "\uD83D\uDE00",
    "\uFF5E",
    "\0",
    "\uD7FF",
    "\uFFFF"
  };
  private static final double[] DOUBLES = {
    0.0,
    -0.0,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    0.9999995,
    0.7 + 0.1,
    2_147_483_700.0,
    1e8
  };

  /** One column of every scalar kind, and some nested ones. */
  public static RandomTable ofEveryType(long seed, int rows) {
    List<Type> types = new ArrayList<>();
    Arrays.stream(Kind.values())
        .filter(kind -> kind != Kind.DECIMAL && !kind.isNested())
        .map(Type::of)
        .forEach(types::add);
    types.addAll(List.of(Type.decimal(5, 0), Type.decimal(18, 2), Type.decimal(38, 10)));
    Type struct =
        Type.struct(
            List.of(
                new Field("at", Kind.TIMESTAMP),
                new Field("tags", Type.list(Type.of(Kind.STRING)))));
    types.addAll(
        List.of(
            struct,
            Type.list(struct),
            Type.list(Type.list(Type.of(Kind.LONG))),
            Type.map(Type.of(Kind.STRING), Type.of(Kind.TIMESTAMP_NTZ))));
    return of(seed, rows, types);
  }

  public static RandomTable of(long seed, int count, List<Type> types) {
    Random random = new Random(seed);
    List<List<Object>> rows = Stream.<List<Object>>generate(ArrayList::new).limit(count).toList();
    List<Field> fields = new ArrayList<>();
    for (Type type : types) {
      fields.add(new Field("c" + fields.size(), type));
      int size = random.nextInt(4);
      double nulls = new double[] {0, 0, 0, 0.1, 0.1, 0.9}[random.nextInt(6)];
      int distinct = new int[] {1, 5, 127, 0, 0, 0}[random.nextInt(6)];
      List<Object> pool = Stream.generate(() -> value(type, size, random)).limit(distinct).toList();
      rows.forEach(
          row ->
              row.add(
                  random.nextDouble() < nulls
                      ? null
                      : distinct == 0
                          ? value(type, size, random)
                          : pool.get(random.nextInt(distinct))));
    }
    return new RandomTable(new Schema(fields), rows);
  }

  /** A value that is small and plain for size 0, and anything that the type holds for size 3. */
  public static Object value(Type type, int size, Random random) {
    long number = random.nextLong() >> (new int[] {57, 49, 33, 0}[size] + random.nextInt(3));
    return switch (type.kind()) {
      case NULL -> null;
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (int) (byte) number;
      case SHORT -> (int) (short) number;
      case INT -> (int) number;
      case LONG ->
          size == 3 && random.nextInt(20) == 0 ? Long.MAX_VALUE + random.nextInt(2) : number;
      case FLOAT -> (float) real(size, number, random);
      case DOUBLE -> real(size, number, random);
      case DECIMAL -> {
        BigInteger unscaled =
            size == 3
                ? new BigInteger(127, random).multiply(BigInteger.valueOf(Long.signum(number)))
                : BigInteger.valueOf(number);
        yield new BigDecimal(
            unscaled.remainder(BigInteger.TEN.pow(type.precision())), type.scale());
      }
      case STRING ->
          random
              .ints(
                  random.nextInt(size == 3 && random.nextInt(30) == 0 ? 200 : 4 + 5 * size),
                  0,
                  size < 2 ? 8 : PIECES.length)
              .mapToObj(i -> PIECES[i])
              .collect(Collectors.joining());
      case BINARY -> bytes(random.nextInt(size == 3 ? 300 : 5), random);
      case SERIAL -> new SerialBytes(number, size == 3 ? random.nextLong() : 0);
      case DATE -> date(size, random);
      case TIME ->
          LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L)).truncatedTo(unit(size));
      case TIMESTAMP -> instant(size, random);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(size, random), ZoneOffset.UTC);
      case LIST ->
          Stream.generate(() -> member(type.child(0), size, random))
              .limit(random.nextInt(4))
              .toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        IntStream.range(0, random.nextInt(3))
            .forEach(
                i ->
                    map.put(
                        value(type.child(0).child(0), size, random),
                        member(type.child(0).child(1), size, random)));
        yield map;
      }
      case STRUCT -> {
        Map<String, Object> fields = new LinkedHashMap<>();
        type.children()
            .forEach(field -> fields.put(field.name(), member(field.type(), size, random)));
        yield fields;
      }
    };
  }

  private static Object member(Type type, int size, Random random) {
    return random.nextInt(8) == 0 ? null : value(type, size, random);
  }

  private static double real(int size, long number, Random random) {
    if (size < 2) {
      return (double) Math.abs(number) / 100;
    }
    return random.nextInt(4) == 0
        ? DOUBLES[random.nextInt(DOUBLES.length)]
        : random.nextGaussian() * 1000;
  }

  private static byte[] bytes(int length, Random random) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static LocalDate date(int size, Random random) {
    int[][] years = {{2000, 2030}, {1900, 1999}, {1864, 2300}, {1, 9999}};
    LocalDate date =
        LocalDate.of(random.nextInt(years[size][0], years[size][1]), 1, 1)
            .plusDays(random.nextInt(365));
    return date.getYear() == 1582 ? date.withMonth(3) : date;
  }

  private static ChronoUnit unit(int size) {
    return size == 0 ? ChronoUnit.SECONDS : size == 1 ? ChronoUnit.MILLIS : ChronoUnit.MICROS;
  }

  private static Instant instant(int size, Random random) {
    long micros =
        size == 3
            ? random.nextLong(-60_000_000_000_000_000L, 250_000_000_000_000_000L)
            : random.nextLong(1_000_000_000_000_000L, 1_800_000_000_000_000L);
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).truncatedTo(unit(size));
  }
}

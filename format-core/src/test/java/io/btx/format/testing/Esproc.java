package io.btx.format.testing;

import com.scudata.dm.BaseRecord;
import com.scudata.dm.Context;
import com.scudata.dm.Sequence;
import com.scudata.dm.Table;
import com.scudata.expression.Expression;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.SerialBytes;
import io.btx.format.type.Type;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The real esProc as the other party. The JVM must run in UTC. */
public final class Esproc {
  private final Context context = new Context();

  /** With the variable {@code f} set to this file. */
  public static Esproc on(Path file) {
    Esproc esproc = new Esproc();
    return esproc.set("path", file.toString()).run("f=file(path)");
  }

  public Esproc set(String variable, Object value) {
    context.setParamValue(variable, value);
    return this;
  }

  /** Sets a variable to a table of rows given as the objects of {@link Values}. */
  public Esproc setTable(String variable, List<String> names, List<List<Object>> rows) {
    Table table = new Table(names.toArray(String[]::new));
    rows.forEach(row -> table.newLast(row.stream().map(Esproc::toEsproc).toArray()));
    return set(variable, table);
  }

  public Object eval(String spl) {
    return new Expression(context, spl).calculate(context);
  }

  public Esproc run(String... statements) {
    for (String statement : statements) {
      eval(statement);
    }
    return this;
  }

  /** Runs statements with {@code t} set to the open ctx file, and closes it. */
  public Esproc change(String... statements) {
    return run("t=f.open()").run(statements).run("t.close()");
  }

  /** The rows of a table-valued expression, in {@link Rows#comparable} form. */
  public List<List<Object>> rows(String spl) {
    List<List<Object>> rows = new ArrayList<>();
    Object result = eval(spl);
    Sequence records =
        result instanceof BaseRecord one ? new Sequence(new Object[] {one}) : (Sequence) result;
    for (int i = 1; records != null && i <= records.length(); i++) {
      rows.add(
          Arrays.stream(((BaseRecord) records.get(i)).getFieldValues())
              .map(Esproc::fromEsproc)
              .map(Rows::comparable)
              .toList());
    }
    return rows;
  }

  /** As {@link #rows}, with {@code t} set to the open ctx file. */
  public List<List<Object>> query(String spl) {
    run("t=f.open()");
    try {
      return rows(spl);
    } finally {
      run("t.close()");
    }
  }

  @SuppressWarnings("JavaUtilDate")
  private static Object fromEsproc(Object value) {
    if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    } else if (value instanceof java.sql.Time time) {
      return LocalTime.ofNanoOfDay(Math.floorMod(time.getTime(), 86_400_000) * 1_000_000L);
    } else if (value instanceof java.util.Date time) {
      return Instant.ofEpochMilli(time.getTime());
    } else if (value instanceof com.scudata.dm.SerialBytes key) {
      return new SerialBytes(key.getValue1(), key.getValue2());
    } else if (value instanceof Sequence members) {
      return Arrays.stream(members.toArray()).map(Esproc::fromEsproc).toList();
    } else if (value instanceof BaseRecord record) {
      Map<String, Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < record.getFieldCount(); i++) {
        fields.put(record.getFieldNames()[i], fromEsproc(record.getFieldValue(i)));
      }
      return fields;
    }
    return value;
  }

  public static Object toEsproc(Object value) {
    if (value instanceof LocalDate date) {
      return java.sql.Date.valueOf(date);
    } else if (value instanceof LocalTime time) {
      return new java.sql.Time(time.toNanoOfDay() / 1_000_000);
    } else if (value instanceof Instant time) {
      return new java.sql.Timestamp(time.toEpochMilli());
    } else if (value instanceof SerialBytes key) {
      return new com.scudata.dm.SerialBytes(key.high(), key.low());
    } else if (value instanceof List<?> members) {
      return new Sequence(members.stream().map(Esproc::toEsproc).toArray());
    } else if (value instanceof Map<?, ?> fields) {
      Table table = new Table(fields.keySet().stream().map(String::valueOf).toArray(String[]::new));
      return table.newLast(fields.values().stream().map(Esproc::toEsproc).toArray());
    }
    return value;
  }

  /** What esProc is meant to see of rows that we wrote, in {@link Rows#comparable} form. */
  public static List<List<Object>> view(Schema schema, List<List<Object>> rows) {
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> Rows.comparable(view(schema.field(i).type(), row.get(i))))
                    .toList())
        .toList();
  }

  private static Object view(Type type, Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case FLOAT -> (double) (Float) value;
      case TIME -> ((LocalTime) value).truncatedTo(ChronoUnit.MILLIS);
      case TIMESTAMP -> ((Instant) value).truncatedTo(ChronoUnit.MILLIS);
      case TIMESTAMP_NTZ ->
          ((LocalDateTime) value).toInstant(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS);
      case STRUCT -> List.of(record(type, value));
      case MAP ->
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(
                      entry -> {
                        Map<String, Object> pair = new HashMap<>();
                        pair.put("key", entry.getKey());
                        pair.put("value", entry.getValue());
                        return record(type.child(0), pair);
                      })
                  .toList();
      case LIST -> {
        List<?> members = (List<?>) value;
        boolean table =
            type.child(0).kind() == Kind.STRUCT && members.stream().allMatch(Objects::nonNull);
        yield members.stream()
            .map(member -> table ? record(type.child(0), member) : view(type.child(0), member))
            .toList();
      }
      default -> value;
    };
  }

  private static Object record(Type struct, Object value) {
    Map<String, Object> fields = new LinkedHashMap<>();
    struct
        .children()
        .forEach(
            field ->
                fields.put(
                    field.name(), view(field.type(), ((Map<?, ?>) value).get(field.name()))));
    return fields;
  }
}

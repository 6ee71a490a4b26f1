package io.btx.format.type;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** The columns of a table, in order. */
public record Schema(List<Field> fields) implements Serializable {
  public Schema {
    fields = List.copyOf(fields);
  }

  public static Schema of(Field... fields) {
    return new Schema(List.of(fields));
  }

  public int size() {
    return fields.size();
  }

  public Field field(int index) {
    return fields.get(index);
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** The named columns, in the order given. */
  public Schema select(String... names) {
    Names known = new Names(names(), true);
    return new Schema(Arrays.stream(names).map(name -> field(known.require(name))).toList());
  }
}

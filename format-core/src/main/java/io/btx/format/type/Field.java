package io.btx.format.type;

import java.io.Serializable;

/**
 * A column, or a field of a struct.
 *
 * @param annotation an engine's own notes on the field, such as a comment; stored, never
 *     interpreted
 */
public record Field(String name, Type type, String annotation) implements Serializable {
  public Field(String name, Type type) {
    this(name, type, "");
  }

  public Field(String name, Kind kind) {
    this(name, Type.of(kind));
  }

  public Field withType(Type replaced) {
    return new Field(name, replaced, annotation);
  }

  @Override
  public String toString() {
    return name + ":" + type;
  }
}

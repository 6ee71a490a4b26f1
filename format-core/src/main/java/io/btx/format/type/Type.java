package io.btx.format.type;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The type of a column or of a nested value.
 *
 * @param children a struct's fields, or the one element field of a list or map
 * @param annotation what an engine needs to restore its own exact type; stored, never interpreted
 */
public record Type(Kind kind, int precision, int scale, List<Field> children, String annotation)
    implements Serializable {
  public static final int MAX_PRECISION = 38;

  /** The widest decimal whose unscaled value always fits a long. */
  public static final int MAX_LONG_PRECISION = 18;

  public Type {
    children = List.copyOf(children);
    if (kind == Kind.DECIMAL
        && (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision)) {
      throw new IllegalArgumentException(
          "decimal(" + precision + "," + scale + ") is out of range");
    }
    boolean shaped =
        switch (kind) {
          case LIST -> children.size() == 1;
          case MAP ->
              children.size() == 1
                  && children.get(0).type().kind == Kind.STRUCT
                  && children.get(0).type().children.size() == 2;
          case STRUCT -> true;
          default -> children.isEmpty();
        };
    if (!shaped) {
      throw new IllegalArgumentException(kind + " cannot have the children " + children);
    }
  }

  /** The type of a kind that takes no parameters. */
  public static Type of(Kind kind) {
    return new Type(kind, 0, 0, List.of(), "");
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale, List.of(), "");
  }

  public static Type list(Type element) {
    return new Type(Kind.LIST, 0, 0, List.of(new Field("element", element)), "");
  }

  public static Type map(Type key, Type value) {
    Type entry = struct(List.of(new Field("key", key), new Field("value", value)));
    return new Type(Kind.MAP, 0, 0, List.of(new Field("element", entry)), "");
  }

  public static Type struct(List<Field> fields) {
    return new Type(Kind.STRUCT, 0, 0, fields, "");
  }

  public Type child(int index) {
    return children.get(index).type();
  }

  public Type withChildren(List<Field> replaced) {
    return new Type(kind, precision, scale, replaced, annotation);
  }

  public Type annotated(String replaced) {
    return new Type(kind, precision, scale, children, replaced);
  }

  /** Whether a vector holds values of this type as byte strings. */
  public boolean isBytes() {
    return kind == Kind.STRING || kind == Kind.BINARY || kind == Kind.SERIAL || isWideDecimal();
  }

  /** Whether a vector of this scalar type is, unchanged, also a right vector of the other. */
  public boolean widensInPlaceTo(Type other) {
    if (kind == Kind.DECIMAL) {
      return other.kind == kind
          && scale == other.scale
          && precision <= other.precision
          && isWideDecimal() == other.isWideDecimal();
    }
    boolean related =
        (kind.isInteger() && other.kind.isInteger())
            || (kind.isFloating() && other.kind.isFloating());
    return related
        ? kind.compareTo(other.kind) <= 0
        : (kind == other.kind && !kind.isNested())
            || (kind == Kind.SERIAL && other.kind == Kind.BINARY);
  }

  /** The most digits that an integer or a decimal has before its point. */
  public int integerDigits() {
    return switch (kind) {
      case BYTE -> 3;
      case SHORT -> 5;
      case INT -> 10;
      case LONG -> 19;
      default -> precision - scale;
    };
  }

  public boolean isWideDecimal() {
    return kind == Kind.DECIMAL && precision > MAX_LONG_PRECISION;
  }

  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "decimal(" + precision + "," + scale + ")";
      case LIST -> "array<" + child(0) + ">";
      case MAP -> "map<" + child(0).child(0) + "," + child(0).child(1) + ">";
      case STRUCT ->
          children.stream().map(Field::toString).collect(Collectors.joining(",", "struct<", ">"));
      default -> kind.name().toLowerCase(Locale.ROOT);
    };
  }
}

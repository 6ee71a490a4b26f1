package io.btx.format.meta;

import io.btx.format.codec.Scalars;
import io.btx.format.codec.Strings;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;
import io.btx.format.io.MalformedException;
import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Limits;
import io.btx.format.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A schema as tagged values. */
final class SchemaCodec {
  private static final Kind[] KINDS = Kind.values();
  private static final List<Type> PLAIN =
      Arrays.stream(KINDS)
          .map(kind -> Type.of(kind == Kind.DECIMAL || kind.isNested() ? Kind.NULL : kind))
          .toList();

  private SchemaCodec() {}

  static void write(List<Field> fields, ByteSink out) {
    Scalars.putInt(fields.size(), out);
    for (Field field : fields) {
      Type type = field.type();
      Strings.encode(field.name(), out);
      Strings.encode(field.annotation(), out);
      Strings.encode(type.annotation(), out);
      out.putByte(type.kind().ordinal());
      if (type.kind() == Kind.DECIMAL) {
        out.putByte(type.precision());
        out.putByte(type.scale());
      } else if (type.kind().isNested()) {
        write(type.children(), out);
      }
    }
  }

  static List<Field> read(ValueInput in, int depth) {
    if (depth > Limits.NESTING + 1) {
      throw MalformedException.tooLarge(in.position(), "nesting", Limits.NESTING);
    }
    List<Field> fields = new ArrayList<>();
    for (int i = in.readCount(); i > 0; i--) {
      String name = in.readText();
      String fieldAnnotation = in.readText();
      String typeAnnotation = in.readText();
      Type type = readType(in, depth);
      fields.add(
          new Field(
              name,
              typeAnnotation.isEmpty() ? type : type.annotated(typeAnnotation),
              fieldAnnotation));
    }
    return fields;
  }

  private static Type readType(ValueInput in, int depth) {
    int code = in.rawByte();
    if (code >= KINDS.length) {
      throw MalformedException.unknown(in.position(), "the column type", code);
    }
    Kind kind = KINDS[code];
    try {
      if (kind == Kind.DECIMAL) {
        return Type.decimal(in.rawByte(), in.rawByte());
      }
      return kind.isNested() ? new Type(kind, 0, 0, read(in, depth + 1), "") : PLAIN.get(code);
    } catch (IllegalArgumentException e) {
      throw MalformedException.corrupt(in.position(), "a stored type is not valid");
    }
  }
}

package io.btx.format.ctx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.btx.format.codec.Strings;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.Bytes;
import io.btx.format.io.MalformedException;
import io.btx.format.type.Kind;
import io.btx.format.type.SerialBytes;
import io.btx.format.type.Type;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Decodes the frame kinds whose values have no tags. Each starts after the kind byte. */
final class FixedFrames {
  private FixedFrames() {}

  /** Whether a vector of this type holds every value that a frame of the kind can. */
  static boolean fits(int kind, Type type) {
    int width = FrameKind.width(kind);
    Kind values = requireNonNull(FrameKind.valueKind(kind));
    if (values.isInteger()) {
      values = width == 1 ? Kind.BYTE : width == 2 ? Kind.SHORT : width == 4 ? Kind.INT : Kind.LONG;
    }
    return Type.of(values).widensInPlaceTo(type);
  }

  static void decode(int kind, ValueInput in, boolean own, Selection selection, Vector out) {
    int rows = selection.total();
    int width = FrameKind.width(kind);
    in.take(kind == FrameKind.SERIALS ? 0 : width - 1);
    int start = in.take((long) rows * width);
    out.reset(rows);
    byte[] bytes = in.bytes();
    long[] values = out.values();
    if (kind == FrameKind.SERIALS) {
      out.borrowBytes(bytes);
      for (int row = 0; row < rows; row++) {
        values[row] = Vector.span(start + row * SerialBytes.LENGTH, SerialBytes.LENGTH);
      }
    } else if (selection.count() < rows / 4) {
      pick(bytes, start, width, selection, values);
    } else {
      widen(bytes, start, width, rows, values);
    }
    if (in.rawByte() != 0) {
      System.arraycopy(bytes, in.take(rows), out.nulls(), 0, rows);
      out.markNulls();
      if (!own || kind == FrameKind.SERIALS) {
        clearNullRows(out);
      }
    }
  }

  private static void pick(byte[] bytes, int start, int width, Selection selection, long[] values) {
    int[] rows = selection.rows();
    int shift = 64 - 8 * width;
    for (int i = 0; i < selection.count(); i++) {
      values[rows[i]] = Bytes.getLongLe(bytes, start + rows[i] * width) << shift >> shift;
    }
  }

  private static void widen(byte[] bytes, int start, int width, int rows, long[] values) {
    switch (width) {
      case 1 -> {
        for (int row = 0; row < rows; row++) {
          values[row] = bytes[start + row];
        }
      }
      case 2 -> {
        for (int row = 0; row < rows; row++) {
          values[row] = Bytes.getShortLe(bytes, start + 2 * row);
        }
      }
      case 4 -> {
        for (int row = 0; row < rows; row++) {
          values[row] = Bytes.getIntLe(bytes, start + 4 * row);
        }
      }
      default ->
          ByteBuffer.wrap(bytes, start, rows * Long.BYTES)
              .order(ByteOrder.LITTLE_ENDIAN)
              .asLongBuffer()
              .get(values, 0, rows);
    }
  }

  private static void clearNullRows(Vector out) {
    byte[] nulls = out.nulls();
    long[] values = out.values();
    for (int row = 0, rows = out.size(); row < rows; row++) {
      nulls[row] &= 1;
      values[row] &= nulls[row] - 1;
    }
  }

  /** Bytes from 80 up are ISO-8859-1, which is what esProc wrote under that default charset. */
  static void decodeAscii(ValueInput in, int rows, boolean own, Vector out) {
    byte[] bytes = in.bytes();
    int lengths = in.take(rows);
    out.reset(rows);
    long[] spans = out.values();
    int start = in.position();
    int end = start;
    int signs = 0;
    for (int row = 0; row < rows; row++) {
      int length = bytes[lengths + row];
      spans[row] = Vector.span(end, length);
      end += length;
      signs |= length;
    }
    if (signs < 0) {
      throw MalformedException.corrupt(lengths, "a string has a negative length");
    }
    in.take(end - start);
    if (own || Strings.isPlainAscii(bytes, start, end)) {
      out.borrowBytes(bytes);
      return;
    }
    for (int row = 0; row < rows; row++) {
      out.setBytes(
          row,
          new String(
                  bytes,
                  Vector.start(spans[row]),
                  Vector.length(spans[row]),
                  StandardCharsets.ISO_8859_1)
              .getBytes(UTF_8));
    }
  }
}

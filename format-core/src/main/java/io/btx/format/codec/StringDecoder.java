package io.btx.format.codec;

import io.btx.format.io.ByteSink;
import io.btx.format.io.Bytes;
import io.btx.format.type.Kind;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;

/** Decodes strings, and gives any other value as its text. */
final class StringDecoder extends ValueDecoder {
  /**
   * Once a batch has needed converting, later ones are not first copied in the hope that they do
   * not.
   */
  private boolean converting;

  StringDecoder(Decoding decoding) {
    super(decoding);
  }

  @Override
  public void decode(ValueInput in, int[] positions, int base, Selection selection, Vector out) {
    if (!converting) {
      copyAll(in, positions, base, selection, out);
      converting = !needsNoConversion(out.bytes(), 0, out.byteSink().size());
    }
    if (converting) {
      super.decode(in, positions, base, selection, out);
    }
  }

  private void copyAll(ValueInput in, int[] positions, int base, Selection selection, Vector out) {
    out.reset(selection.total());
    byte[] bytes = in.bytes();
    int[] rows = selection.rows();
    long[] spans = out.values();
    ByteSink sink = out.byteSink();
    for (int i = 0, count = selection.count(); i < count; i++) {
      int row = rows[i];
      int at = positions[base + row];
      int tag = bytes[at] & 0xFF;
      if (tag >= Tag.SHORT_STRING) {
        int length = tag & Tag.SHORT_STRING_MAX;
        int start = sink.size();
        Bytes.copyWide(bytes, at + 1, sink.reserve(length), start, length);
        sink.setSize(start + length);
        spans[row] = Vector.span(start, length);
      } else if (tag == Tag.STRING) {
        copyPayload(in, at, out, row);
      } else {
        read(in, at, out, row);
      }
    }
  }

  /** Checking all of a batch's text at once is several times faster than value by value. */
  private boolean needsNoConversion(byte[] text, int from, int to) {
    return Strings.isPlainAscii(text, from, to)
        || (decoding.own() && !Strings.mayDiffer(text, from, to));
  }

  @Override
  public int read(ValueInput in, int at, Vector out, int row) {
    byte[] bytes = in.bytes();
    int tag = bytes[at] & 0xFF;
    if (Tag.kind(tag) != Kind.STRING) {
      return tag == Tag.BLOB && decoding.own()
          ? copyPayload(in, at, out, row)
          : readAny(in, at, out, row);
    }
    if (tag >= Tag.SHORT_STRING || tag == Tag.STRING) {
      long span = Strings.textSpan(in, at);
      int end = Vector.start(span) + Vector.length(span);
      if (decoding.own() && !Strings.mayDiffer(bytes, Vector.start(span), end)) {
        out.setBytes(row, bytes, Vector.start(span), Vector.length(span));
        return end;
      }
    }
    int start = out.byteSink().size();
    Strings.decode(in, at, out.byteSink());
    out.endBytes(row, start);
    return in.endOf(at);
  }

  /** Copies the bytes of a long string or a blob unchanged. */
  static int copyPayload(ValueInput in, int at, Vector out, int row) {
    in.seek(at + 1);
    int length = in.readLength();
    out.setBytes(row, in.bytes(), in.take(length), length);
    return in.position();
  }
}

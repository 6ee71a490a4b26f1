package io.btx.spark.convert.csv;

import io.btx.format.io.ByteSink;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.apache.commons.io.input.BOMInputStream;

/**
 * How one file is laid out.
 *
 * @param markBytes the length of its byte order mark
 * @param padded whether a space follows each delimiter
 * @param titleLines the lines above the header that hold text, and are left out
 * @param headLines the lines above the first row
 * @param header one name per field as written, perhaps blank; none if the file is empty
 * @param leastFields how many fields a row must have: it may lack unnamed ones at its end
 */
public record Layout(
    String encoding,
    int markBytes,
    byte delimiter,
    boolean padded,
    int titleLines,
    long headLines,
    List<String> header,
    int leastFields)
    implements Serializable {
  private static final int HEAD_BYTES = 32 << 10;
  private static final int HEAD_LINES = 20;

  /** Works the layout out from the file's first lines. */
  public static Layout of(CsvFile file, Storage storage, CsvOptions options) throws IOException {
    String encoding = options.encoding();
    try (BOMInputStream bytes = Encodings.withoutMark(storage.open(file, 0))) {
      encoding = bytes.hasBOM() ? bytes.getBOMCharsetName() : encoding;
      InputStream text = Encodings.asUtf8(bytes, encoding);
      ByteSink head = new ByteSink();
      long lines = -(long) Math.max(0, options.skipLines());
      int wholeLines = 0;
      boolean whole = false;
      while (!whole && lines < HEAD_LINES && head.size() < Tokenizer.MAX_RECORD_BYTES) {
        byte[] more = text.readNBytes(HEAD_BYTES);
        for (int at = 0; at < more.length; at++) {
          if (more[at] == '\n' || more[at] == '\r') {
            lines++;
            wholeLines = head.size() + at + 1;
          }
        }
        head.put(more);
        whole = more.length < HEAD_BYTES;
      }
      return new Sniffer(
              head.array(),
              whole || wholeLines == 0 ? head.size() : wholeLines,
              whole,
              encoding,
              options)
          .layout(bytes.hasBOM() ? bytes.getBOM().length() : 0);
    } catch (CharacterCodingException e) {
      throw new CsvException(file, Encodings.undecodable(1, encoding).fault);
    } catch (Fault.Raised e) {
      throw new CsvException(file, e.fault);
    } catch (IOException e) {
      throw PieceReader.unreadable(file, e);
    }
  }
}

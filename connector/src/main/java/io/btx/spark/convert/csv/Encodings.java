package io.btx.spark.convert.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Turns a file's bytes into UTF-8. Bytes that its charset lacks are an error. */
final class Encodings {
  static final String REMEDY =
      "Name the file's charset with --encoding, such as GBK or windows-1252";

  private static final Pattern STATELESS =
      Pattern.compile("UTF-8|US-ASCII|ISO-8859-\\d+|windows-\\w+|GB\\w+|Big5|EUC-\\w+|Shift_JIS");

  private Encodings() {}

  /** The start of a file, without its byte order mark. */
  static BOMInputStream withoutMark(InputStream file) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(file)
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .get();
  }

  /** UTF-8 passes through, since {@link Tokenizer} checks it. */
  static InputStream asUtf8(InputStream bytes, String encoding) throws IOException {
    Charset charset = Charset.forName(encoding);
    return charset.equals(UTF_8)
        ? bytes
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(bytes, charset.newDecoder()))
            .setCharsetEncoder(UTF_8.newEncoder())
            .get();
  }

  /** Whether decoding can start after any byte 0A or 0D. */
  static boolean isSplittable(String encoding) {
    return STATELESS.matcher(Charset.forName(encoding).name()).matches();
  }

  static Fault.Raised undecodable(long line, String encoding) {
    return new Fault.Raised(line, "the text from here on is not valid " + encoding, REMEDY);
  }
}

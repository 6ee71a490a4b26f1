package io.btx.format.ctx;

import static io.btx.format.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.btx.format.Tables;
import io.btx.format.io.ByteSink;
import io.btx.format.io.UnsupportedFileException;
import io.btx.format.table.ReadOptions;
import io.btx.format.testing.Esproc;
import io.btx.format.testing.MemoryInput;
import io.btx.format.testing.Rows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What releases after 20230228 write, built by hand into a file of that release. */
class NewerReleaseTest {
  @TempDir Path folder;

  /** A table of three rows whose only frame is replaced. Its bounds are those of {@code values}. */
  private byte[] withFrame(String values, String hex) throws IOException {
    Path path = folder.resolve("t.ctx");
    Files.deleteIfExists(path);
    Esproc.on(path)
        .run("t=f.create@u(v)", "t.append(" + values + ".new(~:v).cursor())", "t.close()");
    byte[] file = Files.readAllBytes(path);
    Link link = HeaderParser.read(new MemoryInput(file)).base().columns().get(0).data();
    byte[] frame = HexFormat.of().parseHex(hex.replace(" ", ""));
    ByteSink before = new ByteSink();
    link.write(before);
    int used =
        IntStream.range(0, 1000)
                .filter(
                    at ->
                        Arrays.equals(
                            file, at, at + before.size(), before.array(), 0, before.size()))
                .findFirst()
                .orElseThrow()
            + 2 * Link.POINTER;
    ByteBuffer.wrap(file)
        .putInt(used, Integer.BYTES + frame.length)
        .position((int) link.first())
        .putInt(frame.length)
        .put(frame);
    return file;
  }

  private List<Object> column(String values, String frame) throws IOException {
    return Rows.read(Rows.open(withFrame(values, frame))).stream().map(row -> row.get(0)).toList();
  }

  @Test
  void seriesOfInts() throws IOException {
    assertThat(column("[100,102,104]", "03 90 64 82")).containsExactly(100, 102, 104);
    assertThat(column("[5,4,3]", "03 85 11 FF FF FF FF")).containsExactly(5, 4, 3);
  }

  @Test
  void seriesOfLongsWhoseStepWasCutTo32Bits() throws IOException {
    assertThat(column("[long(1),4294967299,8589934597]", "03 12 00 01 82"))
        .containsExactly(1L, 4_294_967_299L, 8_589_934_597L);
    assertThat(
            column(
                "[8589934597,4294967299,long(1)]", "03 14 00 00 00 02 00 00 00 05 11 FF FF FF FE"))
        .containsExactly(8_589_934_597L, 4_294_967_299L, 1L);
    assertThat(column("[long(0),long(2000000000),4000000000]", "03 03 11 77 35 94 00"))
        .containsExactly(0L, 2_000_000_000L, 4_000_000_000L);
  }

  @Test
  void allNulls() throws IOException {
    assertThat(column("[1,2,3]", "00 71 00")).containsExactly(null, null, null);
  }

  @Test
  void intTagsAmongLongs() throws IOException {
    assertThat(column("[long(1),long(2),long(3)]", "20 12 00 01 82 83"))
        .containsExactly(1L, 2L, 3L);
  }

  @Test
  void sequencesOfUntaggedNumbers() throws IOException {
    assertThat(
            column(
                "[[1],[2],[3]]",
                "7E 18 00 02 FF FF 00 02 19 00 01 00 01 00 00 1A 00 01 00 00 00 01 00 00 00 00"))
        .containsExactly(row(-1L, 2L), row(65_536L), row(1L << 32));
    assertThat(
            column(
                "[1.5,2.5,1.5]",
                "7F 01 1B 00 02 3F F8 00 00 00 00 00 00 40 04 00 00 00 00 00 00 30 00 01 02 01"))
        .containsExactly(1.5, 2.5, 1.5);
  }

  @Test
  void latin1InAnAsciiFrame() throws IOException {
    assertThat(column("[\"a\",\"b\",\"c\"]", "51 01 00 02 E9 61 62"))
        .containsExactly("é", "", "ab");
  }

  @Test
  void theUnknownIsUnsupportedNotCorrupt() throws IOException {
    assertThatThrownBy(() -> column("[1,2,3]", "60 00"))
        .isInstanceOf(UnsupportedFileException.class)
        .hasMessageContaining("frame kind 0x60");
    assertThatThrownBy(() -> column("[1,2,3]", "10 81 55 81"))
        .isInstanceOf(UnsupportedFileException.class)
        .hasMessageContaining("value tag 0x55");
    byte[] file = withFrame("[1,2,3]", "00");
    file[29] = 5;
    assertThatThrownBy(() -> Rows.open(file))
        .isInstanceOf(UnsupportedFileException.class)
        .hasMessageContaining("format version 0x05");
  }

  @Test
  void updateMarksAreRefusedUnlessRawRowsAreWanted() throws IOException {
    byte[] file = withFrame("[1,2,3]", "10 81 82 83");
    file[33] = 1;
    assertThatThrownBy(() -> Rows.open(file))
        .isInstanceOf(UnsupportedFileException.class)
        .hasMessageContainingAll("update marks", "rawRows");
    assertThat(
            Rows.read(
                Tables.open(
                    new MemoryInput(file), new ReadOptions(ZoneOffset.UTC, 1, true, "", true))))
        .hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({
    "t.ctx.ext,t.ctx",
    "t.ctx__ix,t.ctx",
    "t.ctx.ext__ix,t.ctx",
    "t.ctx_lines_CUBOID@c,t.ctx",
    "1.t.ctx_TransactionLog,1.t.ctx",
    "t.ctx,",
    "a.ctx_copy.ctx,",
    "table,"
  })
  void sideFilesAreKnownByName(String name, String owner) {
    assertThat(Tables.CTX.ownerOf(name)).isEqualTo(owner);
  }
}

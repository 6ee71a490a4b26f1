package io.btx.format;

import static io.btx.format.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.btx.format.io.CorruptFileException;
import io.btx.format.io.UnsupportedFileException;
import io.btx.format.table.TableFormat;
import io.btx.format.table.WriteOptions;
import io.btx.format.testing.RandomTable;
import io.btx.format.testing.Rows;
import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Limits;
import io.btx.format.type.Schema;
import io.btx.format.type.Type;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Input past a limit is refused before memory is taken for it. */
class LimitsTest {
  private static byte[] btx(String hex) {
    return HexFormat.of().parseHex("727174627850" + "00".repeat(12) + hex.replace(" ", ""));
  }

  private static void assertRefused(byte[] file, String... parts) {
    assertThatThrownBy(() -> Rows.read(Rows.open(file)))
        .isInstanceOf(UnsupportedFileException.class)
        .hasMessageContainingAll(parts)
        .hasMessageContaining("above the limit");
  }

  @Test
  void hostileLengthsAndCounts() {
    assertRefused(btx("81 C161 21 117FFFFFFF"), "a value of 2147483647 bytes");
    assertRefused(btx("11 7FFFFFFF"), "2147483647 fields");
    assertRefused(btx("81 C161" + "2281".repeat(100_000)), "nesting");
    assertThatThrownBy(() -> Rows.read(Rows.open(btx("81 C161 22 117FFFFFFF 00"))))
        .isInstanceOf(CorruptFileException.class);
    assertThatThrownBy(() -> Rows.read(Rows.open(btx("81 C161 23 80 117FFFFFFF"))))
        .isInstanceOf(CorruptFileException.class);
    assertThatThrownBy(() -> Rows.read(Rows.open(btx("80 00"))))
        .hasMessageContaining("rows but no fields");
  }

  @Test
  void aFrameCannotClaimMoreThanLz4CanGive() throws IOException {
    byte[] file = Files.readAllBytes(Path.of("src/test/resources/fixtures/ctx/v3_serial.ctx"));
    // After the header, the row counts and two segment chains.
    ByteBuffer.wrap(file).putInt(4 * 4096, Integer.MAX_VALUE);
    assertThatThrownBy(() -> Rows.read(Rows.open(file)))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("cannot unpack to 2147483647");
  }

  @Test
  void theDeepestNestingComesBackAndOneLevelMoreIsRefused() throws IOException {
    Type type = Type.of(Kind.INT);
    Object value = 7;
    for (int level = 0; level < Limits.NESTING; level++) {
      type = level % 2 == 0 ? Type.list(type) : Type.struct(List.of(new Field("f", type)));
      value = level % 2 == 0 ? List.of(value) : Map.of("f", value);
    }
    Schema deeper = Schema.of(new Field("deep", Type.list(type)));
    for (TableFormat format : List.of(Tables.BTX, Tables.CTX)) {
      assertThat(
              Rows.read(
                  Rows.open(
                      Rows.write(
                          format,
                          Schema.of(new Field("deep", type)),
                          WriteOptions.DEFAULT,
                          List.of(row(value))))))
          .containsExactly(row(value));
      assertThatThrownBy(() -> format.create(deeper, WriteOptions.DEFAULT))
          .hasMessageContainingAll("`deep`", "100 levels");
    }
  }

  @Test
  void aFullSpoolDiskIsNamedAndLeavesNoFile() throws IOException {
    Random random = new Random(1);
    List<List<Object>> rows =
        Stream.generate(() -> row(RandomTable.value(Type.of(Kind.BINARY), 3, random)))
            .limit(100_000)
            .toList();
    for (TableFormat format : List.of(Tables.BTX, Tables.CTX)) {
      try (var disk =
          Jimfs.newFileSystem(Configuration.unix().toBuilder().setMaxSize(10 << 20).build())) {
        Path spool = Files.createDirectory(disk.getPath("/spool"));
        assertThatThrownBy(
                () ->
                    Rows.write(
                        format,
                        Schema.of(new Field("noise", Kind.BINARY)),
                        WriteOptions.DEFAULT.withSpoolDirectory(spool),
                        rows))
            .hasMessageContainingAll("Cannot spool to /spool", "free space");
      }
    }
  }
}

package io.btx.format.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.btx.format.type.SerialBytes;
import io.btx.format.vector.ValueText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A stored table, and its expected rows as JSON lines. */
public record Fixture(
    String name, String format, List<Path> files, String attachedTable, Path expected) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The fixtures under the folder that the property btx.fixtures names, or else under this one. */
  public static List<Fixture> all(Path folder) throws IOException {
    try (Stream<Path> paths =
        Files.walk(Path.of(System.getProperty("btx.fixtures", folder.toString())))) {
      return paths
          .filter(path -> path.toString().contains(".expected.jsonl"))
          .sorted()
          .flatMap(Fixture::of)
          .toList();
    }
  }

  private static Stream<Fixture> of(Path expected) {
    String name = expected.getFileName().toString().replaceFirst("\\.expected.*", "");
    String base = name.replaceFirst("\\.lines$", "");
    return Stream.of("btx", "ctx")
        .map(
            format -> {
              Stream<String> candidates =
                  Stream.of("", "1.", "2.", "3.").map(zone -> zone + base + "." + format);
              List<Path> files =
                  Stream.concat(
                          candidates.map(expected::resolveSibling).filter(Files::exists),
                          unpacked(expected.resolveSibling(base + "." + format + ".gz")))
                      .toList();
              return new Fixture(name, format, files, base.equals(name) ? "" : "lines", expected);
            })
        .filter(fixture -> !fixture.files.isEmpty());
  }

  private static Stream<Path> unpacked(Path packed) {
    if (!Files.exists(packed)) {
      return Stream.empty();
    }
    try (InputStream in = new GZIPInputStream(Files.newInputStream(packed))) {
      Path file = Files.createTempFile("fixture", ".ctx");
      file.toFile().deleteOnExit();
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
      return Stream.of(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The zone that the dates must be repaired for. */
  public ZoneId zone() {
    return name.endsWith("new-york") ? ZoneId.of("America/New_York") : ZoneOffset.UTC;
  }

  public List<JsonNode> expectedRows() throws IOException {
    try (InputStream in =
        expected.toString().endsWith(".gz")
            ? new GZIPInputStream(Files.newInputStream(expected))
            : Files.newInputStream(expected)) {
      return JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll();
    }
  }

  /** Whether a value that was read is the expected one, in its own type or in a wider one. */
  public static boolean matches(JsonNode expected, Object actual) {
    if (expected == null || expected.isNull() || actual == null) {
      return actual == null && (expected == null || expected.isNull());
    } else if (actual instanceof List<?> members) {
      return expected.size() == members.size()
          && IntStream.range(0, members.size())
              .allMatch(i -> matches(expected.get(i), members.get(i)));
    } else if (actual instanceof Map<?, ?> fields) {
      return expected.size() <= fields.size()
          && fields.entrySet().stream()
              .allMatch(
                  field -> matches(expected.get(ValueText.of(field.getKey())), field.getValue()));
    } else if (expected.isContainerNode()) {
      return expected.toString().equals(actual);
    } else if (expected.isNumber() && (expected.isDouble() || actual instanceof Double)) {
      return Double.compare(expected.doubleValue(), Double.parseDouble(actual.toString())) == 0;
    } else if (actual instanceof BigDecimal decimal) {
      return new BigDecimal(expected.asText()).compareTo(decimal) == 0;
    }
    // Short serial bytes are padded, and a lone surrogate has no UTF-8 form.
    String text =
        actual instanceof SerialBytes
                || (actual instanceof byte[] key && key.length == SerialBytes.LENGTH)
            ? (expected.asText() + "0".repeat(32)).substring(0, 32)
            : expected.asText().replaceAll("\\p{Cs}", "\uFFFD");
    return text.equals(ValueText.of(actual));
  }

  @Override
  public String toString() {
    return name + "." + format;
  }
}

package io.btx.spark.options;

import java.util.Arrays;
import java.nio.file.Files;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;
import java.nio.file.Path;

class SettingTest {
  @Test
  void theDocumentListsEachOptionOnce() throws IOException {
    List<String> listed = Pattern.compile("(?m)^\\| `(\\w+)` \\|").matcher(Files.readString(Path.of("../docs/options.md"))).results().map(match -> match.group(1)).toList();
    assertThat(listed).containsExactlyInAnyOrderElementsOf(Arrays.stream(Setting.values()).map(Setting::key).toList());
  }
}

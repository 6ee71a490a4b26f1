package io.btx.format.btx;

import io.btx.format.io.Input;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.TableFile;
import io.btx.format.table.TableFormat;
import io.btx.format.table.TableWriter;
import io.btx.format.table.WriteOptions;
import io.btx.format.type.Schema;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** esProc's row format. */
public final class BtxFormat implements TableFormat {
  @Override
  public String name() {
    return "btx";
  }

  @Override
  public TableFile openChecked(Input input, ReadOptions options) throws IOException {
    if (!options.attachedTable().isEmpty()) {
      throw new IllegalArgumentException("A btx file has no attached tables: " + input.name());
    }
    return new BtxFile(input, options);
  }

  @Override
  public TableWriter create(Schema schema, WriteOptions options) {
    return new BtxWriter(schema, options);
  }

  @Override
  public @Nullable String ownerOf(String fileName) {
    return null;
  }
}

package io.btx.format.fuzz;

import io.btx.format.Tables;
import io.btx.format.io.ByteSink;
import io.btx.format.table.WriteOptions;
import io.btx.format.testing.Esproc;
import io.btx.format.testing.Hostile;
import io.btx.format.testing.RandomTable;
import io.btx.format.testing.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The Jazzer target for both formats, and the maker of its seeds. A ctx is mostly zeros, so in an
 * input the byte FE and a count stand for 16 times that many zeros, and FE 00 for itself.
 */
public final class ReaderFuzzer {
  private static final byte ESCAPE = (byte) 0xFE;
  private static final int RUN = 16;
  private static final int MAX_FILE_BYTES = 256 << 10;

  private static final String SAMPLE =
      "rows=to(N).new(~:id,if(~%4==0,null,\"名\"/(~%3)):name,~*0.37:x,decimal(~)/8:price,date(1990+~,1,2):day,datetime(2020,1,~%28+1,1,2,3):at,if(~%2==0,[~,[\"a\"]],to(2).new(~:k)):nested,k(~,1):key,long(~)*99999999999:big,string(~*7919):digits)";

  private ReaderFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Hostile.read(expand(input));
  }

  static byte[] expand(byte[] input) {
    ByteSink file = new ByteSink();
    for (int i = 0; i < input.length && file.size() < MAX_FILE_BYTES; i++) {
      int runs = input[i] == ESCAPE && i + 1 < input.length ? input[i + 1] & 0xFF : -1;
      if (runs > 0) {
        file.fill(0, RUN * runs);
      } else {
        file.putByte(input[i]);
      }
      i += runs >= 0 ? 1 : 0;
    }
    return file.toArray();
  }

  private static byte[] shrink(byte[] file) {
    ByteSink input = new ByteSink();
    for (int at = 0; at < file.length; ) {
      int zeros = 0;
      while (zeros < RUN * 255 && at + zeros < file.length && file[at + zeros] == 0) {
        zeros++;
      }
      boolean run = zeros >= 4 * RUN;
      input.putByte(run ? ESCAPE : file[at]);
      if (run || file[at] == ESCAPE) {
        input.putByte(run ? zeros / RUN : 0);
      }
      at += run ? zeros / RUN * RUN : 1;
    }
    return input.toArray();
  }

  /** Files of ours and of esProc's, in every layout, as inputs. */
  static List<byte[]> seeds(String format, Path scratch) throws IOException {
    List<byte[]> files = new ArrayList<>();
    RandomTable table = RandomTable.ofEveryType(1, 12);
    files.add(
        Rows.write(Tables.named(format), table.schema(), WriteOptions.DEFAULT, table.rows(), 8));
    List<String> scripts =
        format.equals("btx")
            ? List.of("f.export@b(rows)", "f.export@z(rows)", "f.export@b(rows;name)")
            : List.of(
                create("", "id,name,x,price,day,at,key,big,digits")
                    + "|t.delete(rows.m(2:3))|t.update(rows.m(5:6))",
                create("@u", "id,name,x,digits"),
                create("@r", "id,name,nested") + "|t.delete(rows.m(2:3))",
                create("@u", "id,day")
                    + "|a=t.attach(lines,#line,qty)|a.append(rows.new(id,1:line,day:qty).cursor())");
    int blockSize = com.scudata.dm.Env.getBlockSize();
    com.scudata.dm.Env.setBlockSize(4096);
    try {
      for (String script : scripts) {
        for (String rows : List.of("9", "140")) {
          Path file = scratch.resolve(files.size() + "." + format);
          Esproc.on(file)
              .run(SAMPLE.replace("N", rows))
              .run((script + (format.equals("ctx") ? "|t.close()" : "")).split("\\|"));
          files.add(Files.readAllBytes(file));
        }
      }
    } finally {
      com.scudata.dm.Env.setBlockSize(blockSize);
    }
    return files.stream().map(ReaderFuzzer::shrink).toList();
  }

  private static String create(String option, String columns) {
    return "t=f.create"
        + option
        + "(#"
        + columns
        + ")|rows=rows.new("
        + columns
        + ")|t.append(rows.cursor())";
  }

  /** Writes the seeds of a format into a folder. */
  public static void main(String[] arguments) throws IOException {
    List<byte[]> seeds = seeds(arguments[0], Files.createTempDirectory("seeds"));
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(
          Files.createDirectories(Path.of(arguments[1])).resolve("seed-" + i), seeds.get(i));
    }
  }
}

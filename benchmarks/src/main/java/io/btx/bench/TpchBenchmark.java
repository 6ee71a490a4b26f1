package io.btx.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** All 22 TPC-H queries at scale 1, as the generator's jar has them. The answers must agree. */
final class TpchBenchmark {
  private TpchBenchmark() {}

  static String run(Lab lab) throws Exception {
    Map<Store, SparkSession> sessions = new LinkedHashMap<>();
    for (Store store : List.of(Store.CTX, Store.SNAPPY)) {
      SparkSession session = lab.spark().newSession();
      for (TpchTable<?> table : TpchTable.getTables()) {
        session
            .read()
            .format(store.format())
            .load(lab.stored(table.getTableName(), store).toString())
            .createOrReplaceTempView(table.getTableName());
      }
      sessions.put(store, session);
    }
    Report report =
        new Report("Milliseconds", new Report.Ratio("ctx / snappy", "ctx", List.of("snappy")));
    for (int number = 1; number <= 22; number++) {
      if (Benchmarks.wants("Q" + number)) {
        String sql = query(number);
        Race race = new Race();
        sessions.forEach(
            (store, session) -> race.add(store.name(), () -> Lab.answer(session.sql(sql))));
        report.add("Q" + number, race.run());
      }
    }
    report.addTotal();
    return report.table();
  }

  /** Decimal literals lose their keyword, and the view of Q15 becomes a common table expression. */
  private static String query(int number) throws IOException {
    try (InputStream in =
        requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
      return new String(in.readAllBytes(), UTF_8)
          .replaceFirst("^--.*", "")
          .replaceAll("(?i)decimal '([0-9.]+)'", "$1")
          .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)");
    }
  }
}

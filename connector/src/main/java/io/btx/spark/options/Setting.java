package io.btx.spark.options;

/** Every option of ours. docs/options.md describes them. */
public enum Setting {
  ESPROC_TIME_ZONE("esprocTimeZone"),
  MERGE_SCHEMA("mergeSchema"),
  READ_BUFFER_SIZE("readBufferSize"),
  PUSHDOWN("pushdown"),
  ATTACHED_TABLE("attachedTable"),
  RAW_ROWS("rawRows"),
  COLUMN_FILES("columnFiles"),
  REPORT_ORDER("reportOrder"),
  COMPRESSION("compression"),
  KEY("key"),
  SEGMENT_BY("segmentBy"),
  SERIAL_BYTES("serialBytes"),
  BLOOM_FILTER_COLUMNS("bloomFilterColumns"),
  SINGLE_FILE("singleFile");

  private final String key;

  Setting(String key) {
    this.key = key;
  }

  public String key() {
    return key;
  }
}

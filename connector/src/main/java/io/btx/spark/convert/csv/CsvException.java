package io.btx.spark.convert.csv;

import java.io.IOException;

/** Input that cannot be converted. The message gives the place, the cause and a remedy. */
public final class CsvException extends IOException {
  CsvException(String message) {
    super(message);
  }

  CsvException(CsvFile file, Fault fault) {
    super(
        "Cannot convert "
            + file.name()
            + ", line "
            + fault.line()
            + (fault.column().isEmpty() ? "" : ", column `" + fault.column() + "`")
            + ": "
            + fault.reason()
            + ". "
            + fault.remedy()
            + ".");
  }
}

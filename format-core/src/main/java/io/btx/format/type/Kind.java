package io.btx.format.type;

/** What a value is. Files store these by position, so new kinds go at the end. */
public enum Kind {
  /** A column that holds only nulls. */
  NULL,
  BOOLEAN,
  BYTE,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  STRING,
  BINARY,
  /** esProc's 16-byte layered key. */
  SERIAL,
  /** Days since 1970-01-01 in the proleptic Gregorian calendar. */
  DATE,
  /** Nanoseconds since midnight. */
  TIME,
  /** Microseconds since the epoch. */
  TIMESTAMP,
  /** A wall clock, as the microseconds since the epoch that it would be in UTC. */
  TIMESTAMP_NTZ,
  LIST,
  /** A list of structs with the fields {@code key} and {@code value}. */
  MAP,
  STRUCT;

  public boolean isInteger() {
    return this == BYTE || this == SHORT || this == INT || this == LONG;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Whether values can be finer than the millisecond that esProc keeps. */
  public boolean hasSubMillis() {
    return this == TIME || this == TIMESTAMP || this == TIMESTAMP_NTZ;
  }

  public boolean isNested() {
    return this == LIST || this == MAP || this == STRUCT;
  }
}

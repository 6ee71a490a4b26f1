package io.btx.format.table;

import io.btx.format.type.Type;

/** A column to read: its place in {@link TableFile#columns}, and the type to give its values. */
public record ColumnRequest(int column, Type type) {}

package io.btx.format.table;

import java.util.List;
import java.util.Map;

/**
 * What a file is, for people.
 *
 * @param kind the header kind or storage layout
 * @param notes further facts by name, in order
 */
public record Description(String kind, Origin origin, List<String> key, Map<String, String> notes) {
  /** Who wrote the file, and so which checks it allows. */
  public enum Origin {
    OWN,
    OWN_CHANGED_BY_ESPROC,
    ESPROC
  }
}

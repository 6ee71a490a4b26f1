package io.btx.format.codec;

/**
 * How to take the values of one stretch of a file.
 *
 * @param own whether this library wrote them: then text is known to be valid, a blob in a string
 *     column is text that was not
 * @param dates the zone whose disturbances of dates are to be repaired
 * @param wallClock the zone in which an instant is read as a timestamp without zone
 */
public record Decoding(boolean own, Dates dates, Dates wallClock, boolean caseSensitive) {}

package io.btx.spark.bridge;

import io.btx.format.io.Input;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.FSDataInputStream;

/** Hadoop's vectored reads, which the Hadoop 3.3.4 of Spark 3.5 lacks. */
public final class VectoredReads {
  private VectoredReads() {}

  public static boolean areOfferedBy(FSDataInputStream stream) {
    return stream.hasCapability("in:readvectored");
  }

  public static void read(FSDataInputStream stream, List<Input.Range> ranges) throws IOException {
    try {
      Class<?> fileRange =
          Class.forName(
              "org.apache.hadoop.fs.FileRange", true, FSDataInputStream.class.getClassLoader());
      List<Object> requests = new ArrayList<>();
      for (Input.Range range : ranges) {
        requests.add(
            fileRange
                .getMethod("createFileRange", long.class, int.class)
                .invoke(null, range.position(), range.length()));
      }
      IntFunction<ByteBuffer> allocate = ByteBuffer::allocate;
      FSDataInputStream.class
          .getMethod("readVectored", List.class, IntFunction.class)
          .invoke(stream, new ArrayList<>(requests), allocate);
      for (int i = 0; i < ranges.size(); i++) {
        Input.Range range = ranges.get(i);
        Future<?> data = (Future<?>) fileRange.getMethod("getData").invoke(requests.get(i));
        ((ByteBuffer) data.get()).get(range.into(), range.offset(), range.length());
      }
    } catch (InvocationTargetException | ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading");
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Hadoop is not supported: " + e, e);
    }
  }
}

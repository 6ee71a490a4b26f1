package io.btx.spark.convert;

import io.btx.format.table.TableWriter;
import io.btx.format.vector.Vector;
import io.btx.spark.bridge.Scala;
import io.btx.spark.convert.csv.Fault;
import io.btx.spark.convert.csv.Part;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Hands a part's batches to a writer, perhaps on a second thread while the next batch is parsed.
 */
final class WriterSink implements Part.Sink, AutoCloseable {
  private final TableWriter writer;
  private final Rejects.Spill rejects;
  private final @Nullable ExecutorService encoder;

  /** Gives the vectors that are free once the last batch is written. */
  private CompletableFuture<Vector[]> written;

  WriterSink(TableWriter writer, Rejects.Spill rejects, boolean secondThread) {
    this.writer = writer;
    this.rejects = rejects;
    encoder = secondThread ? Executors.newSingleThreadExecutor() : null;
    written = CompletableFuture.completedFuture(Vector.of(writer.schema()));
  }

  @Override
  public int batchRows() {
    return writer.segmentRows();
  }

  @Override
  public long batchBytes() {
    return writer.segmentBytes();
  }

  @Override
  public Vector[] accept(Vector[] batch) throws IOException {
    if (encoder == null) {
      return write(batch);
    }
    Vector[] free = drain();
    written = CompletableFuture.supplyAsync(() -> Scala.io(() -> write(batch)), encoder);
    return free;
  }

  private Vector[] write(Vector[] batch) throws IOException {
    writer.writeBatch(batch);
    return batch;
  }

  /** Waits until every batch is written, and throws what the writer threw. */
  Vector[] drain() {
    try {
      return written.join();
    } catch (CompletionException e) {
      throw Scala.undeclared(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  @Override
  public void reject(int piece, Fault fault) throws IOException {
    rejects.add(piece, fault);
  }

  /** The writer must not be closed under the second thread. */
  @Override
  public void close() {
    written.exceptionally(reportedByDrain -> new Vector[0]).join();
    if (encoder != null) {
      encoder.shutdown();
    }
  }
}

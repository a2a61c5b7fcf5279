package shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.github.luben.zstd.Zstd;
import java.util.Random;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Compresses with zstd-jni, and stores in RocksDB. */
@Component
class Archive implements AutoCloseable {
  private static final int LEVEL = 19;

  private final byte[] invoices = new Random(1)
                                      .ints(8000, 0, 100_000)
                                      .mapToObj(cents -> "invoice over " + cents + " cents")
                                      .collect(joining("\n"))
                                      .getBytes(UTF_8);
  private final RocksDB store;

  Archive(@Value("${shop.data}") String folder) throws RocksDBException {
    store = RocksDB.open(folder);
  }

  /** Returns the stored size. */
  int storeInvoices() throws RocksDBException {
    byte[] packed = Zstd.compress(invoices, LEVEL);
    store.put("invoices".getBytes(UTF_8), packed);
    store.compactRange();
    return packed.length;
  }

  @Override
  public void close() {
    store.close();
  }
}

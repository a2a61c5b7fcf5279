package shop;

import org.rocksdb.RocksDBException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import pinwatch.offload.Offload;

@RestController
class ShopController implements AutoCloseable {
  private final Sales sales;
  private final Archive archive;
  private final Warehouse warehouse;
  private final boolean offloading;
  private final Offload offload = new Offload("native", 4, 1000);

  ShopController(Sales sales, Archive archive, Warehouse warehouse,
      @Value("${shop.offload}") boolean offloading) {
    this.sales = sales;
    this.archive = archive;
    this.warehouse = warehouse;
    this.offloading = offloading;
  }

  /** Needs nothing but a carrier. */
  @GetMapping("/ping")
  String ping() {
    return "pong";
  }

  @GetMapping("/bestseller")
  String bestseller() throws InterruptedException {
    return call(sales::bestseller);
  }

  @GetMapping("/archive")
  int archive() throws RocksDBException, InterruptedException {
    return call(archive::storeInvoices);
  }

  @GetMapping("/stock")
  int stock() throws InterruptedException {
    return call(warehouse::nearestShelf);
  }

  // The whole fix, behind a switch so that one jar shows both before and after.
  private <T, E extends Exception> T call(Offload.Task<T, E> task) throws E, InterruptedException {
    return offloading ? offload.call(task) : task.call();
  }

  @Override
  public void close() {
    offload.close();
  }
}

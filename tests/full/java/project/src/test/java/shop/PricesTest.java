package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import pinwatch.junit.ShouldNotPin;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PricesTest {
  private static final ExecutorService WORKER =
      Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());

  private static int fetch() {
    LockSupport.parkNanos(5_000_000);
    return 42;
  }

  // The JDK calls a stack walk's function from native code.
  private static int fetchInCallback() {
    return StackWalker.getInstance().walk(frames -> fetch());
  }

  @Test
  @Order(1)
  void leavesAThreadBehind() throws Exception {
    assertEquals(42, WORKER.submit(PricesTest::fetch).get());
  }

  @Test
  @ShouldNotPin
  void innocent() throws Exception {
    assertEquals(42, WORKER.submit(PricesTest::fetchInCallback).get());
  }

  @Test
  @ShouldNotPin(onVirtualThread = true)
  void pins() {
    assertEquals(42, fetchInCallback());
  }

  @Test
  @ShouldNotPin(onVirtualThread = true)
  void twin() {
    assertEquals(42, fetch());
  }
}

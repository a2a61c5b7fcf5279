package shop;

import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.springframework.stereotype.Component;

/** Calls C through JNA. The C library stands in for a device's driver. */
@Component
class Warehouse {
  interface Comparison extends Callback {
    int invoke(Pointer a, Pointer b);
  }

  interface C extends Library {
    int usleep(int micros);

    void qsort(int[] items, long count, long size, Comparison comparison);
  }

  private final C c = Native.load("c", C.class);
  private final Comparison byDistance = (a, b) -> distance(a.getInt(0)) - distance(b.getInt(0));

  int nearestShelf() {
    c.usleep(30_000);
    int[] shelves = {7, 3};
    c.qsort(shelves, shelves.length, Integer.BYTES, byDistance);
    return shelves[0];
  }

  // Waits as a call to another service would. That frees the carrier, except in a callback from C.
  private static int distance(int shelf) {
    LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
    return shelf;
  }
}

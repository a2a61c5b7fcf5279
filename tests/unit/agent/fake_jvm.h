// Just enough of a JVM for the hooks and the watchdog to run against, with errors on demand.
#pragma once

#include <jvmti.h>

#include <atomic>
#include <map>
#include <string>
#include <vector>

#include "agent/jvm/env.h"
#include "agent/jvm/extension_events.h"

namespace pinwatch::testing {

struct FakeClass {
  std::string signature;
  FakeClass* super = nullptr;
  std::vector<const char*> fields;  // A field's id is its name's address.
};

struct FakeObject {
  FakeClass* type = nullptr;
  std::map<std::string, intptr_t, std::less<>> fields;

  jobject handle() { return reinterpret_cast<jobject>(this); }
};

// A carrier with a virtual thread on it, which always stands in app.Shop.checkout.
struct FakeCarrier {
  FakeCarrier();

  int os_thread = 0;
  const int* java_thread = &os_thread;  // HotSpot's layout, with every offset zero.
  FakeObject platform, mounted, continuation, task;
};

// There is one, as the function tables have no room for a context.
struct FakeJvm {
  static FakeJvm& Get();

  Env env();

  // Makes the JVMTI call with this number fail, counting from 1 from now; 0 for none.
  void FailCall(int number) {
    calls = 0;
    failing_call = number;
  }

  std::atomic<int> calls = 0;
  std::atomic<int> failing_call = 0;
  std::atomic<int> unfreed = 0;
  std::atomic<int> open_frames = 0;
  MountCallback on_mount = nullptr;
  MountCallback on_unmount = nullptr;
};

}  // namespace pinwatch::testing

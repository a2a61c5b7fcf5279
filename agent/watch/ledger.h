// Decides which parts of holds get a record, and when; adds up the rest.
#pragma once

#include <functional>

#include "agent/hooks/natives.h"
#include "agent/options/options.h"
#include "agent/watch/hold.h"
#include "agent/watch/site_table.h"
#include "agent/watch/windows.h"

namespace pinwatch {

class Ledger {
 public:
  // `jvm_started_at` is on the monotonic clock, like all times here.
  Ledger(const Options& options, Nanos jvm_started_at, const Natives& natives,
         std::function<void(const Record&)> write)
      : options_(options),
        jvm_started_at_(jvm_started_at),
        natives_(natives),
        write_(std::move(write)) {}

  // Writes what has lasted long enough to be written before its end.
  void Update(Hold& hold, const Carrier& carrier, Nanos now);

  // The id that the part's record has or will have; 0 if, as things stand, it is to have none.
  int64_t IdOf(Part& part, Nanos now) { return Admit(part, now) ? part.progress.id : 0; }

  // `unfinished` is the part, if any, that is still going on as the watch ends.
  void Close(Hold& hold, const Carrier& carrier, Nanos now, const Part* unfinished = nullptr);

  bool WantsBusyStack(const Hold& hold, Nanos now) const;

  Pin MakePin(const Hold& hold, const Part& part, const Carrier& carrier, bool ongoing) const;
  Busy MakeBusy(const Hold& hold, const Carrier& carrier, bool ongoing) const;
  Episode MakeEpisode(int64_t id, bool ongoing, Nanos start, Nanos end, TimeSpent time) const;

  // Adds the parts of a hold that has not ended.
  void AddOpenParts(const Hold& hold, const Carrier& carrier, Windows::Window& window) const;

  int64_t NextId() { return ++last_id_; }
  void Write(const Record& record) const { write_(record); }

  SiteTable& sites() { return sites_; }
  Windows& windows() { return windows_; }
  int64_t thinned() const { return thinned_; }

 private:
  // Beyond this, the part that was longest ago ends early.
  static constexpr size_t kMaxPartsInHold = 64;

  bool Admit(Part& part, Nanos now);
  bool WriteOngoing(Hold& hold, Part& part, const Carrier& carrier, Nanos now);
  void ClosePart(Hold& hold, Part& part, const Carrier& carrier, Nanos now);
  void WriteBusy(Hold& hold, const Carrier& carrier, bool ongoing);

  const Options& options_;
  const Nanos jvm_started_at_;
  const Natives& natives_;
  const std::function<void(const Record&)> write_;

  SiteTable sites_;
  Windows windows_;
  int64_t last_id_ = 0;
  int64_t thinned_ = 0;
};

}  // namespace pinwatch

#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cli/records/tally.h"

namespace pinwatch {

using SiteTallies = absl::flat_hash_map<int, Tally>;

// One run's pins by site: its newest summary, and the records that were written after it. The run's
// files may come in any order, or twice; each is a chapter that opens with a `start` record.
class RunLedger {
 public:
  void BeginChapter();
  void NoteTime(Nanos uptime);  // Of any record in this chapter, a repeated one too.
  void AddPin(int site, const Pin& pin);

  // Returns where to put the summary's sites if it is the newest so far, or else null.
  SiteTallies* AddSummary(const Summary& summary);

  SiteTallies Total() const;

 private:
  using Progress = std::tuple<Nanos, int64_t, Nanos, int64_t, bool>;  // Grows with each summary.

  struct Chapter {
    std::optional<Progress> summary;  // The last one in it.
    SiteTallies tail;                 // The ended pins after that.
    std::optional<Nanos> latest_ns;
  };

  bool FollowsNewestSummary(size_t chapter) const;

  std::vector<Chapter> chapters_ = {Chapter()};
  std::optional<size_t> newest_chapter_;
  Progress newest_;
  SiteTallies summarised_;
  SiteTallies never_ended_;  // No summary has these.
};

}  // namespace pinwatch

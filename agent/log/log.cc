#include "agent/log/log.h"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <deque>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "agent/log/log_file.h"
#include "agent/record/json_line.h"
#include "agent/record/text.h"

namespace pinwatch {
namespace {

std::string RandomName() {
  std::random_device random;
  return absl::StrCat(absl::Hex(random(), absl::kZeroPad8), absl::Hex(random(), absl::kZeroPad8));
}

std::string Render(const Record& record, LogFormat format, std::string_view run) {
  return format == LogFormat::kJsonl ? ToJsonLine(record, run) : ToText(record);
}

}  // namespace

class Log::Writer {
 public:
  Writer(LogFile file, LogFormat format, std::string header)
      : format(format), file_(std::move(file)), header_(std::move(header)) {}

  // A summary says what was lost, so it may go over the limit, though only one at a time.
  void Push(std::string text, bool summary) ABSL_LOCKS_EXCLUDED(mutex_) {
    const absl::MutexLock lock(&mutex_);
    if (summary) {
      summary_ = std::move(text);
      before_summary_ = queue_.size();
    } else if (!queue_.empty() && bytes_ + text.size() > kMaxQueuedBytes) {
      ++lost_to_full_queue;
    } else {
      bytes_ += text.size();
      queue_.push_back(std::move(text));
    }
  }

  void Close(absl::Time deadline) ABSL_LOCKS_EXCLUDED(mutex_) {
    const absl::MutexLock lock(&mutex_);
    closing_ = true;
    mutex_.AwaitWithDeadline(absl::Condition(&done_), deadline);
  }

  void Run() ABSL_LOCKS_EXCLUDED(mutex_) {
    // Signals are the application's, and a broken pipe must not raise one.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    pthread_setname_np(pthread_self(), "pinwatch log");
    for (std::optional<std::string> text = ""; text; text = Pop()) {
      const absl::Status status = file_.Append(header_, *text);
      if (!status.ok() && lost_to_write_errors++ == 0 && !file_.path().empty()) {
        Complain(absl::StrCat("cannot write to ", file_.path(), ": ", status.message(),
                              "; records are being dropped, and counted"));
      }
      timespec time{};
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
      cpu = absl::ToInt64Nanoseconds(absl::DurationFromTimespec(time));
    }
  }

  const LogFormat format;
  std::atomic<int64_t> lost_to_full_queue = 0;
  std::atomic<int64_t> lost_to_write_errors = 0;
  std::atomic<Nanos> cpu = 0;

 private:
  bool HasWork() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return closing_ || summary_ || !queue_.empty();
  }

  std::optional<std::string> Pop() ABSL_LOCKS_EXCLUDED(mutex_) {
    const absl::MutexLock lock(&mutex_, absl::Condition(this, &Writer::HasWork));
    if (summary_ && before_summary_ == 0) return std::exchange(summary_, std::nullopt);
    done_ = queue_.empty();
    if (done_) return std::nullopt;
    std::string text = std::move(queue_.front());
    queue_.pop_front();
    bytes_ -= text.size();
    if (summary_) --before_summary_;
    return text;
  }

  LogFile file_;
  const std::string header_;

  absl::Mutex mutex_;
  std::deque<std::string> queue_ ABSL_GUARDED_BY(mutex_);
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::optional<std::string> summary_ ABSL_GUARDED_BY(mutex_);
  size_t before_summary_ ABSL_GUARDED_BY(mutex_) = 0;  // Readers rely on the order.
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;
  bool done_ ABSL_GUARDED_BY(mutex_) = false;
};

Log::Log() : run_(RandomName()) {}
Log::Log(Log&&) noexcept = default;
Log::~Log() { Close(absl::ZeroDuration()); }

Log::Log(const Options& options, const Start& start) : Log() {
  const auto add = [&](LogFile file, LogFormat format) {
    auto writer = std::make_shared<Writer>(std::move(file), format, Render(start, format, run_));
    std::thread([writer] {
      try {
        writer->Run();
      } catch (const std::exception&) {
        ++writer->lost_to_write_errors;
      }
    }).detach();
    writers_.push_back(std::move(writer));
  };
  std::optional<LogFormat> on_standard_error;
  if (options.files.empty()) on_standard_error = FormatOf(options, "");
  std::string previous;
  for (const std::string& pattern : options.files) {
    const std::string path = ExpandPath(pattern, start.pid, start.time);
    if (std::exchange(previous, path) == path) continue;
    if (absl::StatusOr<LogFile> file = LogFile::Open(path, options.max_size); file.ok()) {
      add(*std::move(file), FormatOf(options, path));
    } else {
      Complain(absl::StrCat("cannot open ", path, ": ", file.status().message(),
                            "; records go to standard error"));
      on_standard_error = FormatOf(options, path);
    }
  }
  if (on_standard_error) add(LogFile::StandardError(), *on_standard_error);
}

void Log::Write(const Record& record) {
  const Summary* summary = std::get_if<Summary>(&record);
  for (const std::shared_ptr<Writer>& writer : writers_) {
    if (summary != nullptr && !summary->final && writer->format == LogFormat::kText) continue;
    writer->Push(Render(record, writer->format, run_), summary != nullptr);
  }
}

void Log::Close(absl::Duration patience) {
  const absl::Time deadline = absl::Now() + patience;
  for (const std::shared_ptr<Writer>& writer : writers_) writer->Close(deadline);
}

int64_t Log::lost_to_full_queue() const {
  int64_t lost = 0;
  for (const auto& writer : writers_) lost += writer->lost_to_full_queue;
  return lost;
}

int64_t Log::lost_to_write_errors() const {
  int64_t lost = 0;
  for (const auto& writer : writers_) lost += writer->lost_to_write_errors;
  return lost;
}

Nanos Log::cpu() const {
  Nanos total = 0;
  for (const auto& writer : writers_) total += writer->cpu;
  return total;
}

}  // namespace pinwatch

#include "cli/records/decoder.h"

#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "absl/strings/str_split.h"
#include "agent/options/options.h"
#include "cli/input/line_reader.h"

// Records are decoded over their predecessors, whose strings keep their storage. So each Read()
// first clears whatever its object may lack.
namespace pinwatch {
namespace {

using Value = simdjson::dom::element;

struct Field {
  std::string_view key;
  Value value;

  // With the length known at compile time, this is a few instructions where == makes a call.
  template <size_t N>
  [[gnu::always_inline]] bool Is(const char (&name)[N]) const {
    return key.size() == N - 1 && std::memcmp(key.data(), name, key.size()) == 0;
  }
};

static_assert(kLinePadding >= simdjson::SIMDJSON_PADDING);

struct BadField {
  std::string_view name;
};

struct NewerSchema {
  int64_t number;
};

// These two do nothing for a value of another type, such as null.
void ForFields(Value value, auto visit) {
  if (simdjson::dom::object object; value.get(object) == simdjson::SUCCESS) {
    for (const auto [key, member] : object) visit(Field{key, member});
  }
}

void ForItems(Value value, auto visit) {
  if (simdjson::dom::array array; value.get(array) == simdjson::SUCCESS) {
    for (const Value item : array) visit(item);
  }
}

std::string_view Text(Value value) { return value.is_string() ? std::string_view(value) : ""; }

bool Flag(const Field& field) {
  if (!field.value.is_bool() && !field.value.is_null()) throw BadField{field.key};
  return field.value.is_bool() && static_cast<bool>(field.value);
}

// Tools such as jq may rewrite an integer as 2e+17.
int64_t Number(const Field& field) {
  if (field.value.is_null()) return 0;
  if (!field.value.is_number() || std::abs(static_cast<double>(field.value)) > kMaxNumber) {
    throw BadField{field.key};
  }
  return field.value.is_int64() ? static_cast<int64_t>(field.value)
                                : std::llround(static_cast<double>(field.value));
}

int64_t Amount(const Field& field) {
  const int64_t amount = Number(field);
  if (amount < 0) throw BadField{field.key};
  return amount;
}

int Small(const Field& field) {
  return static_cast<int>(std::clamp<int64_t>(Number(field), -1, INT32_MAX));
}

absl::Time Instant(const Field& field) {
  absl::Time time;
  if (field.value.is_null()) return time;
  if (!absl::ParseTime(absl::RFC3339_full, Text(field.value), &time, nullptr)) {
    throw BadField{field.key};
  }
  return time;
}

template <typename Enum, size_t N>
Enum Named(Value value, const std::array<std::string_view, N>& names, Enum otherwise) {
  const auto found = std::ranges::find(names, Text(value));
  return found == names.end() ? otherwise : static_cast<Enum>(found - names.begin());
}

// Returns the OS's id, which only a carrier has.
int Read(Value json, ThreadRef& thread) {
  int tid = 0;
  thread.id = 0;
  thread.name.clear();
  thread.is_virtual = false;
  ForFields(json, [&](const Field& field) {
    if (field.Is("id")) thread.id = Number(field);
    if (field.Is("name")) thread.name = Text(field.value);
    if (field.Is("virtual")) thread.is_virtual = Flag(field);
    if (field.Is("tid")) tid = Small(field);
  });
  return tid;
}

void Read(Value json, Frame& frame) {
  frame.class_name.clear();
  frame.method.clear();
  frame.file.clear();
  frame.line = -1;
  frame.native = false;
  frame.omitted_above = 0;
  ForFields(json, [&](const Field& field) {
    if (field.Is("class")) frame.class_name = Text(field.value);
    if (field.Is("method")) frame.method = Text(field.value);
    if (field.Is("file")) frame.file = Text(field.value);
    if (field.Is("line") && !field.value.is_null()) frame.line = Small(field);
    if (field.Is("native")) frame.native = Flag(field);
    if (field.Is("omitted_above")) frame.omitted_above = Small(field);
  });
}

template <typename T>
void Read(Value json, std::optional<T>& maybe) {
  if (!json.is_object()) return maybe.reset();
  Read(json, maybe ? *maybe : maybe.emplace());
}

void Read(Value json, Cause& cause);
void Read(Value json, WaitEdge& edge);
void Read(Value json, Site& site);

template <typename T>
void Read(Value json, std::vector<T>& list) {
  size_t size = 0;
  ForItems(json, [&](Value item) {
    if (!item.is_object()) return;
    if (size == list.size()) list.emplace_back();
    Read(item, list[size++]);
  });
  list.resize(size);
}

void Read(Value json, Carrier& carrier) { carrier.os_tid = Read(json, carrier.thread); }

// The member `key` of `json`, which may be absent.
template <typename T>
void ReadMember(Value json, std::string_view key, T& out) {
  if (Value member; json[key].get(member) == simdjson::SUCCESS) return void(Read(member, out));
  out = T();
}

void Read(Value json, SiteKey& key) {
  Value reason;
  key.reason = json["reason"].get(reason) == simdjson::SUCCESS
                   ? Named(reason, kReasonNames, Reason::kOther)
                   : Reason::kOther;
  ReadMember(json, "culprit", key.culprit);
  ReadMember(json, "caller", key.caller);
}

// What `warmup` is where a record does not say.
bool IsClassWork(Reason reason) {
  return reason == Reason::kClassInit || reason == Reason::kClassLoad;
}

void Read(Value json, Cause& cause) {
  SiteKey key;
  Read(json, key);
  cause = {key.reason, key.culprit.value_or(Frame())};
}

void Read(Value json, WaitEdge& edge) {
  edge = {};
  ForFields(json, [&](const Field& field) {
    if (field.Is("thread")) Read(field.value, edge.thread);
    if (field.Is("resource")) edge.resource = Text(field.value);
    if (field.Is("holder")) Read(field.value, edge.holder);
    if (field.Is("kind")) edge.kind = Named(field.value, kResourceKindNames, edge.kind);
    if (field.Is("timed")) edge.timed = Flag(field);
  });
}

void Read(Value json, Site& site) {
  Read(json, site.key);
  site.count = site.total_ns = site.max_ns = 0;
  site.estimated = false;
  site.warmup = IsClassWork(site.key.reason);
  site.buckets = {};
  site.advice.clear();
  ForFields(json, [&](const Field& field) {
    if (field.Is("count")) site.count = Amount(field);
    if (field.Is("total_ns")) site.total_ns = Amount(field);
    if (field.Is("max_ns")) site.max_ns = Amount(field);
    if (field.Is("estimated")) site.estimated = Flag(field);
    if (field.Is("warmup")) site.warmup = Flag(field);
    if (field.Is("advice")) site.advice = Text(field.value);
    if (!field.Is("buckets")) return;
    size_t bucket = 0;
    ForItems(field.value, [&](Value count) {
      if (bucket == site.buckets.size()) throw BadField{field.key};
      site.buckets[bucket++] = Amount({field.key, count});
    });
  });
}

// Hands the fields that not all episodes have to `other`.
void ReadEpisode(Value json, bool with_time, Episode& episode, auto other) {
  episode = {.id = INT64_MIN, .duration_ns = -1};
  std::optional<Field> time;
  ForFields(json, [&](const Field& field) {
    if (field.Is("id")) episode.id = Number(field);
    if (field.Is("ongoing")) episode.ongoing = Flag(field);
    if (field.Is("time")) time = field;
    if (field.Is("start_ns")) episode.start_ns = Number(field);
    if (field.Is("end_ns")) episode.end_ns = Number(field);
    if (field.Is("duration_ns")) episode.duration_ns = Amount(field);
    if (field.Is("paused_ns")) episode.paused_ns = Amount(field);
    other(field);
  });
  if (episode.id == INT64_MIN) throw BadField{"id"};
  if (episode.duration_ns < 0) throw BadField{"duration_ns"};
  episode.end_ns = std::max(episode.end_ns, episode.start_ns + episode.duration_ns);
  if (time && (with_time || episode.ongoing)) episode.time = Instant(*time);
}

void ReadSurroundings(Value json, Pin& pin) {
  ReadMember(json, "stack", pin.stack);
  ReadMember(json, "also", pin.also);
  pin.lock.reset();
  pin.detail = {};
  ForFields(json, [&](const Field& outer) {
    if (outer.Is("lock") && outer.value.is_object()) {
      Lock& lock = pin.lock.emplace();
      ForFields(outer.value, [&](const Field& field) {
        if (field.Is("class")) lock.class_name = Text(field.value);
        if (field.Is("owner")) Read(field.value, lock.owner);
      });
    }
    if (!outer.Is("detail")) return;
    ForFields(outer.value, [&](const Field& field) {
      if (field.Is("class")) pin.detail.class_name = Text(field.value);
      if (field.Is("library")) pin.detail.library = Text(field.value);
      if (field.Is("syscall")) pin.detail.syscall = Text(field.value);
      if (field.Is("file")) pin.detail.file = Text(field.value);
      if (field.Is("socket")) pin.detail.socket = Text(field.value);
    });
  });
}

void Read(Value json, Needs needs, Pin& pin) {
  Read(json, pin.site);
  ReadMember(json, "thread", pin.thread);
  ReadMember(json, "carrier", pin.carrier);
  pin.cpu_ns = 0;
  pin.operation = Operation::kPark;
  pin.warmup = IsClassWork(pin.site.reason);
  pin.advice.clear();
  ReadEpisode(json, needs.times, pin, [&](const Field& field) {
    if (field.Is("cpu_ns")) pin.cpu_ns = Number(field);
    if (field.Is("operation")) pin.operation = Named(field.value, kOperationNames, pin.operation);
    if (field.Is("warmup")) pin.warmup = Flag(field);
    if (field.Is("advice")) pin.advice = Text(field.value);
  });
  if (needs.stacks) ReadSurroundings(json, pin);
}

void Read(Value json, Needs needs, Busy& busy) {
  ReadMember(json, "thread", busy.thread);
  ReadMember(json, "carrier", busy.carrier);
  busy.cpu_ns = 0;
  ReadEpisode(json, needs.times, busy, [&](const Field& field) {
    if (field.Is("cpu_ns")) busy.cpu_ns = Number(field);
  });
  if (needs.stacks) ReadMember(json, "stack", busy.stack);
}

void Read(Value json, Needs, Starvation& starvation) {
  starvation = {};
  ReadEpisode(json, /*with_time=*/true, starvation, [&](const Field& field) {
    if (field.Is("verdict")) {
      starvation.verdict = Named(field.value, kVerdictNames, Verdict::kPinned);
    }
    if (field.Is("explanation")) starvation.explanation = Text(field.value);
    if (field.Is("queued")) starvation.queued = Number(field);
    if (field.Is("carriers")) starvation.carriers = Small(field);
    if (field.Is("spare_carriers")) starvation.spare_carriers = Small(field);
    if (field.Is("waits_for")) Read(field.value, starvation.waits_for);
    if (!field.Is("pins")) return;
    ForItems(field.value, [&](Value id) { starvation.pins.push_back(Number({field.key, id})); });
  });
}

void ReadOptions(Value json, Start& start) {
  for (const std::string_view option : absl::StrSplit(Text(json), ',', absl::SkipEmpty())) {
    start.options.push_back(absl::StrSplit(option, absl::MaxSplits('=', 1)));
  }
  ForFields(json, [&](const Field& field) {
    if (field.value.is_string()) start.options.emplace_back(field.key, Text(field.value));
    ForItems(field.value, [&](Value item) { start.options.emplace_back(field.key, Text(item)); });
  });
}

void Read(Value json, Needs, Start& start) {
  // First, since nothing else in a newer record can be trusted to have its present meaning.
  if (Value schema; json["schema"].get(schema) == simdjson::SUCCESS) {
    if (const int64_t number = Number({"schema", schema}); number > kSchema)
      throw NewerSchema{number};
  }
  start = {};
  std::optional<Nanos> threshold;
  ForFields(json, [&](const Field& field) {
    if (field.Is("pid")) start.pid = Small(field);
    if (field.Is("jdk")) start.jdk = Text(field.value);
    if (field.Is("java_home")) start.java_home = Text(field.value);
    if (field.Is("time")) start.time = Instant(field);
    if (field.Is("start_ns")) start.start_ns = Number(field);
    if (field.Is("carriers")) start.carriers = Small(field);
    if (field.Is("watching")) start.watching = Flag(field);
    if (field.Is("threshold_ns")) threshold = Amount(field);
    if (field.Is("options")) ReadOptions(field.value, start);
    if (!field.Is("unavailable")) return;
    ForItems(field.value, [&](Value item) { start.unavailable.emplace_back(Text(item)); });
  });
  for (const auto& [name, value] : start.options) {
    if (name == "threshold" && !threshold) threshold = ParseDuration(value);
  }
  start.threshold_ns = threshold.value_or(Options().threshold_ns);
}

void Read(Value json, Needs, Summary& summary) {
  summary = {.sites = std::move(summary.sites)};
  ReadMember(json, "sites", summary.sites);
  ForFields(json, [&](const Field& field) {
    if (field.Is("time")) summary.time = Instant(field);
    if (field.Is("end_ns")) summary.end_ns = Number(field);
    if (field.Is("final")) summary.final = Flag(field);
    if (field.Is("pins")) summary.pins = Amount(field);
    if (field.Is("pinned_ns")) summary.pinned_ns = Amount(field);
    if (field.Is("carrier_ns")) summary.carrier_ns = Amount(field);
    if (field.Is("paused_ns")) summary.paused_ns = Amount(field);
    if (field.Is("dropped")) summary.dropped = Amount(field);
    if (field.Is("thinned")) summary.thinned = Amount(field);
    if (field.Is("unwrapped_natives")) summary.unwrapped_natives = Amount(field);
    if (!field.Is("drops")) return;
    ForFields(field.value, [&](const Field& drop) {
      summary.drops[std::string(drop.key)] = Amount({field.key, drop.value});
    });
  });
}

}  // namespace

struct RecordDecoder::State {
  Needs needs;
  simdjson::dom::parser parser;
  std::array<std::pair<std::string_view, Record>, 5> records = {{{"pin", Pin()},
                                                                 {"busy", Busy()},
                                                                 {"starvation", Starvation()},
                                                                 {"summary", Summary()},
                                                                 {"start", Start()}}};
};

RecordDecoder::RecordDecoder(Needs needs) : state_(std::make_unique<State>()) {
  state_->needs = needs;
  // The parser counts the document itself as a level, and grows its buffers as needed.
  if (state_->parser.allocate(4096, kMaxNesting + 1) != simdjson::SUCCESS) throw std::bad_alloc();
}

RecordDecoder::~RecordDecoder() = default;

Decoded RecordDecoder::Decode(std::string_view json) {
  using Kind = Decoded::Kind;
  Value root;
  const simdjson::error_code error =
      state_->parser.parse(json.data(), json.size(), /*realloc_if_needed=*/false).get(root);
  if (error == simdjson::DEPTH_ERROR) return {Kind::kTooDeep};
  if (error != simdjson::SUCCESS) return {Kind::kNotJson};
  std::string_view type;
  std::string_view run;
  if (root["type"].get(type) != simdjson::SUCCESS || root["run"].get(run) != simdjson::SUCCESS) {
    return {Kind::kForeign};
  }
  for (auto& [name, record] : state_->records) {
    if (name != type) continue;
    try {
      std::visit([&](auto& typed) { Read(root, state_->needs, typed); }, record);
      return {Kind::kRecord, run, &record};
    } catch (const BadField& bad) {
      return {.kind = Kind::kDamaged, .problem = std::string(bad.name)};
    } catch (const NewerSchema& schema) {
      return {.kind = Kind::kNewerSchema, .problem = std::to_string(schema.number)};
    }
  }
  return {Kind::kUnknownType};
}

}  // namespace pinwatch

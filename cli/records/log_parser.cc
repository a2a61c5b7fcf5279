#include "cli/records/log_parser.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace pinwatch {
namespace {

using Kind = Decoded::Kind;

constexpr std::string_view kUnknownFile =
    "holds no pinwatch records; pass the log that the agent writes with file=NAME.jsonl";

// Where the object that ends `text` begins, found by matching braces backwards.
size_t LastObjectStart(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = text.size(); i-- > 0;) {
    if (text[i] == '"') {
      size_t backslashes = 0;
      while (backslashes < i && text[i - 1 - backslashes] == '\\') ++backslashes;
      if (backslashes % 2 == 0) in_string = !in_string;
    } else if (!in_string && text[i] == '}') {
      ++depth;
    } else if (!in_string && text[i] == '{' && --depth == 0) {
      return i;
    }
  }
  return text.npos;
}

bool LooksLikeRecord(std::string_view text) {
  return absl::StrContains(text, R"({"type":"pin")") ||
         absl::StrContains(text, R"({"type":"starvation")") ||
         (absl::StrContains(text, "\"run\"") && absl::StrContains(text, "\"duration_ns\""));
}

// What a line that is no record gives away about its file, if anything.
std::string_view Recognise(const Line& line) {
  using std::string_view_literals::operator""sv;
  const std::string_view text = line.text;
  if (absl::StrContains(text, "[pinwatch] ")) {
    return "is the agent's text log; pass its JSON Lines log, which file=NAME.jsonl or "
           "format=jsonl gives";
  }
  if (absl::StrContains(text, "[safepoint") || absl::StrContains(text, "Safepoint \"")) {
    return "is a safepoint log; pass it to `pinwatch safepoints`";
  }
  if (line.number > 1) return kUnknownFile;
  if (text.starts_with("FLR\0"sv)) {
    return "is a JFR recording; pass the agent's .jsonl log, or both to "
           "`pinwatch compare LOG RECORDING`";
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return "is in UTF-16; pass it in UTF-8, as `iconv -f UTF-16 -t UTF-8` writes it";
  }
  if (text == "{" || text == "[" || text.starts_with("[{")) {
    return "is JSON, but not one record to a line; pass the log as the agent wrote it";
  }
  return kUnknownFile;
}

}  // namespace

absl::Status LogParser::Add(const Line& line) {
  std::string_view text = absl::StripTrailingAsciiWhitespace(line.text);
  if (text.empty()) return absl::OkStatus();
  const size_t first = text.find('{');
  if (first == text.npos || !text.ends_with('}')) return Take(line, {Kind::kNotJson});
  const Decoded whole = decoder_.Decode(text.substr(first));
  if (whole.kind != Kind::kNotJson) return Take(line, whole);

  // The prefix has a brace of its own, or a line end is missing: one run's torn or unended last
  // record, and the next run's first.
  std::vector<std::string_view> objects;
  for (size_t begin; text.ends_with('}') && (begin = LastObjectStart(text)) != text.npos;) {
    objects.push_back(text.substr(begin));
    text = absl::StripTrailingAsciiWhitespace(text.substr(0, begin));
  }
  absl::Status status;
  if (objects.empty() || LooksLikeRecord(text)) status = Take(line, {Kind::kNotJson});
  for (auto object = objects.rbegin(); object != objects.rend() && status.ok(); ++object) {
    const Decoded decoded = decoder_.Decode(*object);
    const bool is_other_text = decoded.kind == Kind::kNotJson || decoded.kind == Kind::kForeign;
    const bool speaks_for_line = object + 1 == objects.rend() && !LooksLikeRecord(text);
    if (!is_other_text || speaks_for_line) status = Take(line, decoded);
  }
  return status;
}

absl::Status LogParser::Take(const Line& line, const Decoded& decoded) {
  switch (decoded.kind) {
    case Kind::kRecord:
      has_records_ = true;
      if (torn_line_ > 0 && !std::holds_alternative<Start>(*decoded.record)) {
        NoteDamage(torn_line_, "it is not valid JSON");
      }
      torn_line_ = 0;
      return sink_(decoded.run, *decoded.record);
    case Kind::kTooDeep:
      return Refuse(line, absl::StrCat("nests deeper than the limit of ", kMaxNesting, " levels"));
    case Kind::kNewerSchema:
      return Refuse(line, absl::StrCat("has schema ", decoded.problem,
                                       ", but pinwatch " PINWATCH_VERSION " reads schema ", kSchema,
                                       "; use the pinwatch that came with that agent"));
    default:
      Skip(line, decoded);
      return absl::OkStatus();
  }
}

void LogParser::Skip(const Line& line, const Decoded& decoded) {
  if (!has_records_ && (what_it_is_ == "is empty" || what_it_is_ == kUnknownFile)) {
    what_it_is_ = Recognise(line);
  }
  if (decoded.kind == Kind::kUnknownType) return;
  ++counts_.skipped;
  if (decoded.kind == Kind::kDamaged) {
    NoteDamage(line.number, absl::StrCat("its \"", decoded.problem, "\" is missing or not valid"));
  } else if (LooksLikeRecord(line.text) && torn_line_ == 0) {
    torn_line_ = line.number;
  }
}

void LogParser::NoteDamage(int64_t line, std::string_view problem) {
  if (first_damage_.empty())
    first_damage_ = absl::StrCat("line ", line, " of ", name_, ": ", problem);
  if (counts_.damaged++ == 0) counts_.first_damage = first_damage_;
}

absl::Status LogParser::Refuse(const Line& line, std::string_view problem) const {
  return absl::InvalidArgumentError(
      absl::StrCat("line ", line.number, " of ", name_, " ", problem));
}

absl::Status LogParser::CheckIsLog() const {
  if (has_records_) return absl::OkStatus();
  return absl::InvalidArgumentError(first_damage_.empty()
                                        ? absl::StrCat(name_, " ", what_it_is_)
                                        : "no record can be read. The first is " + first_damage_);
}

absl::StatusOr<LineCounts> ReadLogs(absl::Span<const std::string> paths, Needs needs,
                                    const RecordSink& sink) {
  LineCounts counts;
  for (const std::string& path : paths) {
    LogParser parser(InputName(path), needs, sink, counts);
    absl::Status status = ReadLines(path, [&](const Line& line) { return parser.Add(line); });
    if (status.ok()) status = parser.CheckIsLog();
    if (!status.ok()) return status;
  }
  return counts;
}

}  // namespace pinwatch

// One self-contained HTML file, written from top to bottom. Every string passed in is plain text,
// and stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/record/record.h"

namespace pinwatch {

class FlameGraph;
class Timeline;

class Page {
 public:
  enum class Tone { kGood, kWarning, kBad };

  struct Fact {
    std::string value;
    std::string label;
  };

  // A cell of kind kKind takes the colour that its text has in timelines.
  enum class CellKind { kText, kNumber, kCode, kKind };

  struct Column {
    std::string title;
    CellKind kind = CellKind::kText;
  };

  struct Cell {
    std::string text;
    std::vector<std::string> notes;  // Smaller lines below the text.
    std::string fold_title;
    std::string fold;  // Preformatted, and closed at first.
  };

  explicit Page(std::string title) : title_(std::move(title)) {}

  void AddVerdict(Tone tone, std::string_view headline, const std::vector<std::string>& lines);
  void AddFacts(const std::vector<Fact>& facts);
  void AddHeading(std::string_view text);
  void AddParagraph(std::string_view text);
  void AddList(const std::vector<std::string>& items);
  void AddFold(std::string_view title, std::string_view preformatted);
  void AddTable(const std::vector<Column>& columns, const std::vector<std::vector<Cell>>& rows);
  void AddTimeline(const Timeline& timeline);
  void AddFlameGraph(const FlameGraph& graph);
  void AddChain(const std::vector<WaitEdge>& chain);

  std::string ToHtml() const;

 private:
  void AddFigure(std::string_view kind, std::string_view json);

  std::string title_;
  std::string body_;
};

// Text for HTML or XML, in an element or a quoted attribute. Control characters other than line
// ends and tabs are spelt out.
std::string EscapeMarkup(std::string_view text);

}  // namespace pinwatch

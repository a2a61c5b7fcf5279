#include "cli/html/page.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "agent/record/json.h"
#include "agent/record/words.h"
#include "cli/html/chain.js.h"
#include "cli/html/d3.min.js.h"
#include "cli/html/flame.js.h"
#include "cli/html/flame_graph.h"
#include "cli/html/page.css.h"
#include "cli/html/page.js.h"
#include "cli/html/timeline.h"
#include "cli/html/timeline.js.h"

namespace pinwatch {
namespace {

constexpr size_t kMaxDrawnEdges = 24;

std::string Element(std::string_view tag, std::string_view text) {
  return absl::StrCat("<", tag, ">", EscapeMarkup(text), "</", tag, ">");
}

std::string Elements(std::string_view tag, const std::vector<std::string>& texts) {
  std::string html;
  for (const std::string& text : texts) html += Element(tag, text);
  return html;
}

std::string Fold(std::string_view title, std::string_view preformatted) {
  return absl::StrCat("<details>", Element("summary", title), Element("pre", preformatted),
                      "</details>");
}

std::string_view ClassOf(Page::CellKind kind) {
  return std::array{"text", "number", "code", "kind"}[static_cast<int>(kind)];
}

}  // namespace

std::string EscapeMarkup(std::string_view text) {
  std::string printable;
  for (size_t end; (end = text.find_first_of("\n\t")) != text.npos; text.remove_prefix(end + 1)) {
    absl::StrAppend(&printable, Printable(text.substr(0, end)), text.substr(end, 1));
  }
  printable += Printable(text);
  return absl::StrReplaceAll(printable, {{"&", "&amp;"},
                                         {"<", "&lt;"},
                                         {">", "&gt;"},
                                         {"\"", "&quot;"},
                                         {"\uFFFE", "\\ufffe"},  // XML forbids these two.
                                         {"\uFFFF", "\\uffff"}});
}

void Page::AddVerdict(Tone tone, std::string_view headline, const std::vector<std::string>& lines) {
  absl::StrAppend(&body_, "<header class=\"",
                  std::array{"good", "warning", "bad"}[static_cast<int>(tone)], "\">",
                  Element("h1", headline), Elements("p", lines), "</header>\n");
}

void Page::AddFacts(const std::vector<Fact>& facts) {
  body_ += "<dl>";
  for (const Fact& fact : facts) {
    absl::StrAppend(&body_, "<div>", Element("dt", fact.label), Element("dd", fact.value),
                    "</div>");
  }
  body_ += "</dl>\n";
}

void Page::AddHeading(std::string_view text) { body_ += Element("h2", text) + '\n'; }

void Page::AddParagraph(std::string_view text) { body_ += Element("p", text) + '\n'; }

void Page::AddList(const std::vector<std::string>& items) {
  absl::StrAppend(&body_, "<ul>", Elements("li", items), "</ul>\n");
}

void Page::AddFold(std::string_view title, std::string_view preformatted) {
  body_ += Fold(title, preformatted) + '\n';
}

void Page::AddTable(const std::vector<Column>& columns,
                    const std::vector<std::vector<Cell>>& rows) {
  body_ += "<table><tr>";
  for (const Column& column : columns) {
    absl::StrAppend(&body_, "<th class=\"", ClassOf(column.kind), "\">", EscapeMarkup(column.title),
                    "</th>");
  }
  for (const std::vector<Cell>& row : rows) {
    body_ += "</tr>\n<tr>";
    for (size_t i = 0; i < std::min(row.size(), columns.size()); ++i) {
      const Cell& cell = row[i];
      absl::StrAppend(&body_, "<td class=\"", ClassOf(columns[i].kind), "\">",
                      Element("span", cell.text), Elements("small", cell.notes),
                      cell.fold.empty() ? "" : Fold(cell.fold_title, cell.fold), "</td>");
    }
  }
  body_ += "</tr></table>\n";
}

void Page::AddTimeline(const Timeline& timeline) {
  if (!timeline.empty()) AddFigure("timeline", timeline.ToJsonText());
}

void Page::AddFlameGraph(const FlameGraph& graph) {
  if (!graph.empty()) AddFigure("flame", graph.ToJsonText());
}

void Page::AddChain(const std::vector<WaitEdge>& chain) {
  if (chain.empty()) return;
  Json edges = Json::array();
  std::string sentences;
  for (const WaitEdge& edge : chain) {
    absl::StrAppend(&sentences, FormatWaitEdge(edge), "\n");
    if (edges.size() == kMaxDrawnEdges) continue;
    edges.push_back({{"thread", FormatThread(edge.thread)},
                     {"resource", Printable(edge.resource)},
                     {"holder", edge.holder ? Json(FormatThread(*edge.holder)) : Json()}});
  }
  AddFigure("chain", ToLine(edges));
  AddFold(absl::StrCat("The whole chain in words (", Plural(std::ssize(chain), "link"), ")"),
          sentences);
}

// In JSON "<" occurs only within strings, and without it nothing can end the script element.
void Page::AddFigure(std::string_view kind, std::string_view json) {
  absl::StrAppend(&body_, "<figure class=\"", kind, R"("><script type="application/json">)",
                  absl::StrReplaceAll(json, {{"<", "\\u003c"}}), "</script></figure>\n");
}

std::string Page::ToHtml() const {
  return absl::StrCat(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
)",
      Element("title", title_), "\n<style>\n", kPageStyle, "</style></head>\n<body><main>\n",
      Element("nav", title_), body_, "<footer>pinwatch " PINWATCH_VERSION "</footer></main>\n",
      "<script>", kD3Script, "</script>\n<script>\n", kTimelineScript, kFlameScript, kChainScript,
      kPageScript, "</script></body></html>\n");
}

}  // namespace pinwatch

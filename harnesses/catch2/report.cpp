// Expat reads as far as the text goes, so a report that is cut short gives all that it has.
#include "report.hpp"

#include <expat.h>

#include <algorithm>
#include <map>
#include <memory>
#include <sstream>

namespace catch2 {
namespace {

using Attributes = std::map<std::string, std::string>;

/// Joins the words of the text with single spaces.
std::string on_one_line(std::string const& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  return line;
}

class Reader {
 public:
  void start(std::string const& element, Attributes attributes) {
    ++depth_;
    auto const number = [&](char const* name) {
      return std::strtod(attributes[name].c_str(), nullptr);
    };
    if (element == "TestCase") {
      report.test_cases.push_back(attributes["name"]);
      place_ = {attributes["name"]};
      may_fail_ = attributes["tags"].find("[!mayfail]") != std::string::npos ||
                  attributes["tags"].find("[!shouldfail]") != std::string::npos;
    } else if (element == "Section") {
      place_.push_back(attributes["name"]);
    } else if (element == "BenchmarkResults") {
      auto& added = report.benchmarks.emplace_back(
          Reported{.place = place_,
                   .name = attributes["name"],
                   .samples = number("samples"),
                   .iterations = number("iterations"),
                   .sample_ns = number("estimatedDuration") / std::max(number("samples"), 1.0),
                   .resolution_ns = number("clockResolution")});
      added.namesakes = seen_[added.full_name()]++;
    } else if (element == "mean" && !report.benchmarks.empty()) {
      report.benchmarks.back().mean_ns = number("value");
    } else if (element == "failed" && !report.benchmarks.empty()) {
      report.benchmarks.back().error = attributes["message"];
    } else if (element == "FatalErrorCondition") {
      report.has_fatal_error = true;
    } else if (element == "Expanded" && failure_depth_ > 0) {
      failure_ += " with ";
    } else if ((element == "Expression" && attributes["success"] == "false" &&
                !attributes["type"].starts_with("CHECKED_") &&
                attributes["type"] != "CHECK_NOFAIL") ||
               ((element == "Failure" || element == "Exception") && failure_depth_ == 0)) {
      failure_depth_ = depth_;
      failure_ = attributes["filename"] + ":" + attributes["line"] + ": failed: ";
    }
  }

  void end(std::string const& element) {
    if (element == "Section" && !place_.empty()) place_.pop_back();
    if (depth_ == failure_depth_) {
      // Catch2 reports a benchmark's own exception a second time.
      bool const is_known = !report.benchmarks.empty() && report.benchmarks.back().error &&
                            report.benchmarks.back().place == place_;
      if (!may_fail_ && !report.has_fatal_error && !is_known)
        report.failures.push_back({place_, on_one_line(failure_)});
      failure_depth_ = 0;
    }
    report.is_complete = --depth_ == 0;
  }

  void add_text(std::string_view text) {
    if (failure_depth_ > 0) failure_ += text;
  }

  Report report;

 private:
  Place place_;
  std::map<std::string, int> seen_;
  bool may_fail_ = false;
  int depth_ = 0;
  int failure_depth_ = 0;  // that of the failed assertion that is being read, or 0
  std::string failure_;
};

}  // namespace

std::string Reported::full_name() const {
  std::string text;
  for (auto const& part : place) text += part + "/";
  return text + name;
}

bool FailedAssertion::is_near(Reported const& benchmark) const {
  auto const [one, other] = std::ranges::mismatch(place, benchmark.place);
  return one == place.end() || other == benchmark.place.end();
}

FailedAssertion const* Report::failure_near(Reported const& benchmark) const {
  auto const found = std::ranges::find_if(
      failures, [&](auto const& failure) { return failure.is_near(benchmark); });
  return found != failures.end() ? &*found : nullptr;
}

Report parse_report(std::string_view xml) {
  Reader reader;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> const parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  XML_SetUserData(parser.get(), &reader);
  XML_SetElementHandler(
      parser.get(),
      [](void* self, char const* element, char const** pairs) {
        Attributes attributes;
        for (; *pairs != nullptr; pairs += 2) attributes[pairs[0]] = pairs[1];
        static_cast<Reader*>(self)->start(element, std::move(attributes));
      },
      [](void* self, char const* element) { static_cast<Reader*>(self)->end(element); });
  XML_SetCharacterDataHandler(parser.get(), [](void* self, char const* text, int length) {
    static_cast<Reader*>(self)->add_text({text, static_cast<std::size_t>(length)});
  });
  XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), XML_FALSE);
  return std::move(reader.report);
}

}  // namespace catch2

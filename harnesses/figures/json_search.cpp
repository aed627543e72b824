// Only the parser can tell where a document ends, so the lines are gathered first.
#include "json_search.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "lines.hpp"

namespace figures {
namespace {

using Json = nlohmann::json;

/// A line of a log, such as "[12:00] ready", does not start a document.
bool starts_document(std::string_view line) {
  static RE2 const start(R"(^\s*(?:\{\s*(?:"|$)|\[\s*(?:[{["]|[\d.eE+-]+\s*,|$)))");
  return RE2::PartialMatch(line, start);
}

Json const* child_of(Json const& json, std::string const& step) {
  if (std::size_t index = 0; json.is_array())
    return RE2::FullMatch(step, R"((\d+))", &index) && index < json.size() ? &json[index] : nullptr;
  return json.contains(step) ? &json[step] : nullptr;
}

Json const* field_of(Json const& item, std::string const& path) {
  auto const* found = &item;
  for (auto const& step : steps_of(path)) found = found ? child_of(*found, step) : nullptr;
  return found;
}

std::string text_of(Json const& json) {
  return json.is_string() ? json.get<std::string>() : json.is_primitive() ? json.dump() : "...";
}

/// Returns the item in one line, without what is nested in it.
std::string summary_of(Json const& item) {
  if (!item.is_object()) return text_of(item);
  std::string text;
  for (auto const& field : item.items())
    text += (text.empty() ? "" : ", ") + field.key() + ": " + text_of(field.value());
  return "{" + text + "}";
}

/// `keys` are what each * of the path has stood for.
Sighting sighting_of(Rule const& rule, Json const& item, std::vector<std::string> keys) {
  Sighting seen{.rule = &rule, .line = excerpt(summary_of(item))};
  if (auto const* const name = rule.case_name.empty() ? nullptr : field_of(item, rule.case_name)) {
    keys = {text_of(*name)};
  } else {
    keys.insert(keys.begin(), rule.case_name);
  }
  seen.name_parts = std::move(keys);
  if (auto const* const unit = rule.unit.empty() ? nullptr : field_of(item, rule.unit);
      unit != nullptr && unit->is_string())
    seen.unit = text_of(*unit);
  return seen;
}

void search(Rule const& rule, Json const& json, std::span<std::string const> steps,
            std::vector<std::string>& keys, Sightings& sightings) {
  if (steps.empty()) {
    auto const* const value = field_of(json, rule.value);
    if (value == nullptr) return;
    auto seen = sighting_of(rule, json, keys);
    seen.value = text_of(*value);
    if (value->is_number()) seen.decimal_mark = '.';
    sightings.add(std::move(seen));
  } else if (steps.front() != "*") {
    if (auto const* const child = child_of(json, steps.front()))
      search(rule, *child, steps.subspan(1), keys, sightings);
  } else if (json.is_structured()) {
    for (auto const& child : json.items()) {
      keys.push_back(child.key());
      search(rule, child.value(), steps.subspan(1), keys, sightings);
      keys.pop_back();
    }
  }
}

}  // namespace

JsonSearch::JsonSearch(std::span<Rule const> rules, Sightings& sightings) : sightings_(sightings) {
  for (auto const& rule : rules) {
    if (rule.json) rules_.push_back(&rule);
  }
}

void JsonSearch::take(std::string_view line) {
  if (rules_.empty() || (text_.empty() && !starts_document(line))) return;
  text_.append(line) += '\n';
  if (text_.size() > max_line_bytes)
    throw std::runtime_error("it printed over 64 MiB from the start of its JSON on");
}

std::string JsonSearch::finish() {
  std::istringstream stream(std::move(text_));
  auto const text = stream.view();
  std::pair<std::size_t, std::string> longest_failure;
  for (std::size_t start = 0; start < text.size();) {
    std::size_t length = 1;
    if (starts_document(text.substr(start, text.find('\n', start) - start))) {
      stream.clear();
      stream.seekg(static_cast<std::streamoff>(start));
      Json document;
      std::string failure;
      try {
        stream >> document;
      } catch (Json::exception const& error) {
        failure = error.what();
      }
      stream.clear();
      length = static_cast<std::size_t>(stream.tellg()) - start;
      if (!failure.empty()) longest_failure = std::max(longest_failure, {length, failure});
      for (std::vector<std::string> keys; auto const* const rule : rules_) {
        if (failure.empty()) search(*rule, document, rule->json.value(), keys, sightings_);
      }
    }
    start = text.find('\n', start + length - 1) + 1;
  }
  return excerpt(longest_failure.second, 100);
}

}  // namespace figures

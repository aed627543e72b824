// Reads parameter values by their declared types, and expands ranges and globs.
#include "planning/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/plan.hpp"
#include "planning/file_globs.hpp"
#include "planning/separators.hpp"
#include "support/configuration.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

template <class T>
bool has_type(ParamInfo const& param) {
  return std::holds_alternative<T>(param.values.front());
}

/// Converts to long double, which holds every 64-bit integer and every double exactly.
long double as_number(Scalar const& value) {
  auto const* const integer = std::get_if<std::int64_t>(&value);
  return integer != nullptr ? static_cast<long double>(*integer) : std::get<double>(value);
}

Scalar read_text(Node const& node, ParamInfo const& param) {
  Scalar text = text_of(node, "a value for " + param.name);
  if (node.text.find('\0') != std::string::npos)
    throw Diagnostic(node.location, "text cannot hold a zero byte");
  if (param.is_open ||
      std::ranges::count(param.values, text) + std::ranges::count(param.others, text) > 0) {
    return text;
  }
  std::vector<std::string> choices;
  for (auto const* const list : {&param.values, &param.others}) {
    std::ranges::transform(*list, std::back_inserter(choices), to_text);
  }
  throw Diagnostic(node.location, fmt::format("the parameter {} has no value {}{}", param.name,
                                              in_quotes(node.text), suggest(node.text, choices)));
}

Scalar read_number(Node const& node, ParamInfo const& param) {
  // Adding zero turns -0 into 0, so that one value has one id.
  auto value = has_type<double>(param) ? Scalar(read_real(node) + 0.0) : Scalar(read_integer(node));
  auto const require = [&](bool ok, char const* relation, Scalar const& bound) {
    if (ok) return;
    throw Diagnostic(node.location, fmt::format("expected {} to be {} {}, found {}", param.name,
                                                relation, to_text(bound), to_text(value)));
  };
  if (param.minimum)
    require(as_number(value) >= as_number(*param.minimum), "at least", *param.minimum);
  if (param.maximum)
    require(as_number(value) <= as_number(*param.maximum), "at most", *param.maximum);
  return value;
}

void append_range(Node const& map, ParamInfo const& param, Diagnostics& diagnostics,
                  std::vector<Scalar>& values) {
  if (!has_type<double>(param) && !has_type<std::int64_t>(param)) {
    throw Diagnostic(map.location,
                     "the parameter " + param.name + " is no number, so it has no range" +
                         (param.is_open ? "; files are written as {glob: data/*.txt}" : ""));
  }
  Keys const keys(map, "a range", {"from", "to", "step", "times"}, diagnostics);
  auto const times = keys["times"];
  auto const stride_node = times ? times : keys["step"];
  if (!keys["from"] || !keys["to"] || !stride_node || (times && keys["step"])) {
    throw Diagnostic(map.location, "a range needs `from`, `to`, and either `step` or `times`");
  }
  for (auto const& field : map.fields) {
    if (has_type<std::int64_t>(param)) check_point(*field.value, diagnostics);
  }
  auto const last = read_number(*keys["to"], param);
  auto const from = as_number(read_number(*keys["from"], param));
  auto const to = as_number(last);
  auto const stride = times || has_type<double>(param) ? as_number(read_real(*stride_node))
                                                       : as_number(read_integer(*stride_node));
  if (!std::isfinite(from + to + stride)) throw Diagnostic(map.location, "a range must be finite");
  if (times && (stride <= 0 || stride == 1)) {
    throw Diagnostic(times->location, "expected `times` to be above 0 and not 1, such as 2");
  }
  if (times && (from <= 0 || to <= 0))
    throw Diagnostic(map.location, "a range with `times` must lie above 0");
  if (stride == 0) throw Diagnostic(stride_node->location, "a step of 0 never ends; try 1");

  auto const steps = times ? std::log(to / from) / std::log(stride) : (to - from) / stride;
  if (steps < 0) {
    throw Diagnostic(map.location,
                     "this range is empty, as it moves away from `to`; swap `from` and `to`");
  }
  if (steps + values.size() >= max_instances) raise_too_many_instances(map.location);
  // The loop stops short of a step that lands within rounding error of `to`, because `to` itself is
  // appended afterwards.
  for (std::int64_t k = 0; k < steps - 1e-9L; ++k) {
    auto const number = times ? from * std::pow(stride, k) : from + stride * k;
    if (has_type<double>(param)) {
      bool const cancels = !times && std::abs(number) < 1e-12L * std::abs(stride);
      values.emplace_back(cancels ? 0.0 : tidy_decimal(static_cast<double>(number)));
    } else {
      values.emplace_back(std::int64_t{std::llround(number)});
    }
  }
  values.push_back(last);
}

void add_file(std::string const& value, Path const& path, Node const& node, ValueFiles& files) {
  auto const& first = files.try_emplace(value, path).first->second;
  if (first == path || is_same_file(first, path)) return;
  throw Diagnostic(
      node.location,
      fmt::format("{} and {} would both be called {}; use one glob that starts above them",
                  first.string(), path.string(), in_quotes(value)));
}

void append_files(Node const& map, ParamInfo const& param, ValueFiles& files,
                  Diagnostics& diagnostics, std::vector<Scalar>& values) {
  if (!param.is_open)
    throw Diagnostic(map.location,
                     "the parameter " + param.name +
                         " is no path, so it takes no glob; the case must declare it as one");
  for (auto const& [name, path] : files_matching(map, diagnostics)) {
    add_file(name, path, map, files);
    values.emplace_back(name);
  }
}

/// Appends each configuration of the implementation that the item names. Returns whether it has
/// any.
bool append_configurations(Node const& item, ParamInfo const& param, std::vector<Scalar>& values) {
  if (param.name != "impl" || !has_type<std::string>(param) || item.kind != Node::Kind::scalar ||
      std::ranges::count(param.values, Scalar(item.text)) > 0)
    return false;
  auto const before = values.size();
  std::ranges::copy_if(param.values, std::back_inserter(values), [&](Scalar const& value) {
    return std::get<std::string>(value).starts_with(item.text + configuration_separator);
  });
  return values.size() > before;
}

void drop_repeats(std::vector<Scalar>& values) {
  std::vector<std::uint32_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return values[a] < values[b]; });
  std::vector<bool> repeats(values.size());
  for (std::size_t i = 1; i < order.size(); ++i) {
    repeats[order[i]] = values[order[i]] == values[order[i - 1]];
  }
  std::erase_if(values,
                [&](Scalar const& value) -> bool { return repeats[&value - values.data()]; });
}

}  // namespace

Scalar read_value(Node const& node, ParamInfo const& param) {
  if (has_type<bool>(param)) return read_boolean(node);
  return has_type<std::string>(param) ? read_text(node, param) : read_number(node, param);
}

std::vector<Scalar> read_values(NodePtr const& node, ParamInfo const& param, ValueFiles& files,
                                Diagnostics& diagnostics) {
  auto const items = items_of(node);
  if (items.empty())
    diagnostics.add(node->location, "expected at least one value for " + param.name);
  if (has_type<std::int64_t>(param) || has_type<double>(param))
    check_commas(items, has_type<double>(param), diagnostics);
  std::vector<Scalar> values;
  for (auto const& item : items) {
    diagnostics.attempt([&] {
      if (is_file_glob(*item)) return append_files(*item, param, files, diagnostics, values);
      if (item->kind == Node::Kind::map) return append_range(*item, param, diagnostics, values);
      if (append_configurations(*item, param, values)) return;
      if (has_type<std::int64_t>(param)) check_point(*item, diagnostics);
      values.push_back(read_value(*item, param));
      if (param.is_path && !item->text.empty())
        add_file(item->text, resolve_path(item->text, item->location.source->folder), *item, files);
    });
  }
  drop_repeats(values);
  return values;
}

void raise_too_many_instances(SourceLocation const& location) {
  throw DiagnosticError(
      describe({location, "this selects more than the limit of a million instances"}));
}

}  // namespace benchdock::host

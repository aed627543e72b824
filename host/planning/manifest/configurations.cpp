// A define that has a list or a range is varied, and any other is fixed.
#include "planning/manifest/configurations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/plugin_file.hpp"
#include "planning/constraint.hpp"
#include "planning/manifest/entry_sections.hpp"
#include "planning/values.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t max_configurations = 10'000;
constexpr double max_define_combinations = 1e6;

struct Macro {
  std::string name;
  bool is_varied = false;
  std::vector<std::string> texts;
  std::vector<Scalar> values;  // as `where` sees them
};

std::string const& macro_name(Node const& key) {
  auto const& name = word_of(key, "a macro's name");
  if (std::isdigit(static_cast<unsigned char>(name[0])) != 0 || !is_plain_name(name) ||
      name.find('-') != std::string::npos)
    throw Diagnostic(key.location, in_quotes(name) +
                                       " is no macro's name; use letters, digits and _, and start "
                                       "with a letter");
  return name;
}

std::vector<std::string> macro_texts(std::string const& name, NodePtr const& given,
                                     Diagnostics& diagnostics) {
  std::vector<std::string> texts;
  for (auto const& item : items_of(given)) {
    if (item->kind == Node::Kind::map) {
      ValueFiles none;
      std::ranges::transform(
          read_values(item, {.name = name, .values = {std::int64_t{0}}}, none, diagnostics),
          std::back_inserter(texts), to_text);
      continue;
    }
    auto const& text = texts.emplace_back(trim(word_of(*item, "a value for " + name)));
    if (printable(text) != text || text.ends_with('\\'))
      throw Diagnostic(item->location, "a macro's value must be one line of text");
  }
  std::set<std::string> seen;
  std::erase_if(texts, [&](std::string const& text) { return !seen.insert(text).second; });
  if (texts.empty()) throw Diagnostic(given->location, "expected at least one value for " + name);
  return texts;
}

Macro read_macro(Field const& field, Diagnostics& diagnostics) {
  Macro macro{macro_name(*field.key),
              field.value->kind == Node::Kind::list || field.value->kind == Node::Kind::map};
  macro.texts = macro_texts(macro.name, field.value, diagnostics);
  std::ranges::transform(macro.texts, std::back_inserter(macro.values), typed_define);
  // One text among them makes them all texts.
  if (std::ranges::any_of(macro.values,
                          [](auto const& one) { return std::holds_alternative<std::string>(one); }))
    macro.values.assign(macro.texts.begin(), macro.texts.end());
  return macro;
}

BoundConstraint bind_to_macros(Node const& expression, std::vector<Macro> const& macros) {
  auto const constraint = parse_constraint(expression);
  auto const known = names_of(macros);
  std::vector<std::string> texts;
  for (auto const& name : constraint->names()) {
    auto const* const macro = find_by_name(macros, name.text);
    if (macro == nullptr)
      throw Diagnostic(name.location,
                       "`defines` has no " + in_quotes(name.text) + suggest(name.text, known));
    texts.insert(texts.end(), macro->texts.begin(), macro->texts.end());
  }
  for (auto const& text : constraint->texts()) {
    if (std::ranges::count(texts, text.text) == 0)
      throw Diagnostic(text.location, "no macro here has the value " + in_quotes(text.text) +
                                          suggest(text.text, texts));
  }
  return {constraint, known};
}

/// Moves on to the next combination, and returns false after the last.
bool advance(std::vector<std::size_t>& indices, std::vector<Macro> const& macros) {
  for (auto i = indices.size(); i-- > 0; indices[i] = 0) {
    if (++indices[i] < macros[i].texts.size()) return true;
  }
  return false;
}

std::vector<Defines> combine(std::vector<Macro> const& macros,
                             std::vector<BoundConstraint> const& constraints,
                             SourceLocation const& location) {
  std::vector<Defines> configurations;
  std::vector<std::size_t> indices(macros.size());
  for (bool has_more = true; has_more; has_more = advance(indices, macros)) {
    Params values;
    Defines configuration;
    for (std::size_t i = 0; i < macros.size(); ++i) {
      values.emplace_back(macros[i].name, macros[i].values[indices[i]]);
      if (macros[i].is_varied)
        configuration.emplace_back(macros[i].name, macros[i].texts[indices[i]]);
    }
    if (std::ranges::all_of(constraints, [&](auto const& one) { return one.holds(values); }))
      configurations.push_back(std::move(configuration));
    if (configurations.size() > max_configurations)
      throw Diagnostic(location,
                       fmt::format("this has more than the limit of {} configurations; list fewer "
                                   "values, or add `where`",
                                   max_configurations));
  }
  return configurations;
}

}  // namespace

void read_configurations(Node const& defines, NodePtr const& where, PluginEntry& entry,
                         Diagnostics& diagnostics) {
  std::vector<Macro> macros;
  double combinations = 1;
  for (auto const& field : fields_of(defines, "a map such as {TILE: [16, 32]}")) {
    if (find_by_name(macros, field.key->text) != nullptr)
      throw Diagnostic(field.key->location, field.key->text + " is defined twice");
    auto const& macro = macros.emplace_back(read_macro(field, diagnostics));
    if (!macro.is_varied) entry.options.defines.emplace_back(macro.name, macro.texts.front());
    combinations *= static_cast<double>(macro.texts.size());
    if (combinations > max_define_combinations)
      throw Diagnostic(defines.location, "this has more than the limit of a million combinations");
  }
  std::vector<BoundConstraint> constraints;
  for (auto const& expression : where ? read_where(where) : std::vector<NodePtr>{})
    constraints.push_back(bind_to_macros(*expression, macros));
  entry.configurations = combine(macros, constraints, defines.location);
  if (entry.configurations.empty())
    throw Diagnostic(where->location, "no combination of the defines meets this");
  std::erase(entry.configurations, Defines{});
}

}  // namespace benchdock::host

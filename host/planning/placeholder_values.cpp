// A parameter's values stay exactly as they were written, and are numbers only if all are plain
// ones.
#include "planning/placeholder_values.hpp"

#include <fmt/format.h>

#include <charconv>

#include "model/placeholders.hpp"
#include "model/plugin_file.hpp"
#include "planning/file_globs.hpp"
#include "planning/separators.hpp"
#include "planning/values.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

bool is_plain_integer(Node const& node) {
  std::int64_t number = 0;
  std::from_chars(node.text.data(), node.text.data() + node.text.size(), number);
  return node.kind == Node::Kind::scalar && std::to_string(number) == node.text;
}

/// A command does not say whether it takes reals, and a list such as 1,6 is far more likely than
/// the number. So only lists such as 0,1 and 2,5 and 1,25 are doubted.
bool looks_like_decimals(std::vector<NodePtr> const& items) {
  if (items.size() < 2) return false;
  auto const& fraction = items[1]->text;
  return items[0]->text == "0" || fraction == "5" || fraction == "25" || fraction == "75";
}

std::vector<Scalar> read_untyped_values(Field const& field, ValueFiles& files,
                                        Diagnostics& diagnostics) {
  bool are_integers = true;
  bool has_range = false;
  bool has_fraction = false;
  for (auto const& item : items_of(field.value)) {
    if (is_file_glob(*item)) {
      are_integers = false;
      continue;
    }
    has_range = has_range || item->kind == Node::Kind::map;
    are_integers = are_integers && is_plain_integer(*item);
    for (auto const& [key, value] : item->fields)
      has_fraction =
          has_fraction || (key->text != "times" && value->text.find('.') != std::string::npos);
  }
  if (looks_like_decimals(items_of(field.value)))
    check_commas(items_of(field.value), true, diagnostics);
  auto const example = has_fraction                ? Scalar(0.0)
                       : are_integers || has_range ? Scalar(std::int64_t{0})
                                                   : Scalar("");
  return read_values(field.value, {.name = field.key->text, .values = {example}, .is_open = true},
                     files, diagnostics);
}

}  // namespace

Named<std::vector<Scalar>> read_placeholders(Template const& words,
                                             std::vector<Field> const& params,
                                             std::vector<Field> const& sets,
                                             Named<ValueFiles>& files, Diagnostics& diagnostics) {
  Named<std::vector<Scalar>> all;
  for (auto const* const fields : {&params, &sets}) {
    for (auto const& field : *fields) {
      auto const& name = field.key->text;
      bool const is_used = mentions(words.text, name);
      if (!is_used && fields == &sets) continue;
      if (!is_used)
        throw Diagnostic(field.key->location,
                         fmt::format("no {} has {{{}}}", words.noun, printable(name)));
      if (!is_plain_name(name) || name == words.reserved)
        throw Diagnostic(
            field.key->location,
            "expected a name of letters, digits, _ and -, other than " + in_quotes(words.reserved));
      auto values = read_untyped_values(field, find_or_add(files, name) = {}, diagnostics);
      if (!values.empty()) set_named(all, name, std::move(values));
    }
  }
  return all;
}

void read_program_values(ProgramEntry& entry, std::vector<std::string> const& more_arguments,
                         std::vector<Field> const& sets, Diagnostics& diagnostics) {
  // Listing runs the program once for each combination.
  constexpr double max_combinations = 1000;
  if (!entry.is_declared()) return;
  auto const text = join(entry.arguments, " ") + " " + join(more_arguments, " ");
  diagnostics.attempt([&] {
    entry.values = read_placeholders({text, "argument", scratch_placeholder}, entry.params, sets,
                                     entry.files, diagnostics);
    double combinations = 1;
    for (auto const& [name, values] : entry.values) combinations *= values.size();
    if (combinations > max_combinations)
      throw Diagnostic(entry.path->location,
                       fmt::format("its params have {} combinations, and the limit is {}",
                                   combinations, max_combinations));
  });
}

}  // namespace benchdock::host

// A misspelt name or text would silently change what is measured, so each must fit some case.
#include "planning/where.hpp"

#include <algorithm>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void require_known_names(Constraint const& constraint, std::span<Sweep const> sweeps) {
  std::set<std::string> known;
  std::set<std::string> texts;
  for (auto const& sweep : sweeps) {
    for (auto const& param : sweep.info->params) {
      known.insert(name_in_expression(param.name));
      std::ranges::transform(param.values, std::inserter(texts, texts.end()), to_text);
    }
  }
  for (auto const& name : constraint.names()) {
    if (known.contains(name.text)) continue;
    throw Diagnostic(
        name.location,
        no_such_parameter(name.text, sweeps.size() == 1 ? sweeps[0].info : nullptr) +
            (texts.contains(name.text) ? "; a text needs quotes around it"
                                       : suggest(name.text, {known.begin(), known.end()})));
  }
}

/// The texts that the parameters of an expression can have.
struct PossibleTexts {
  std::set<std::string> all;
  bool is_open = false;

  void add(ParamInfo const& param) {
    if (!std::holds_alternative<std::string>(param.values.front())) return;
    is_open = is_open || param.is_open;
    for (auto const* const values : {&param.values, &param.others})
      std::ranges::transform(*values, std::inserter(all, all.end()), to_text);
  }

  void require(Node const& text) const {
    if (is_open || all.contains(text.text)) return;
    throw Diagnostic(text.location, "no parameter here has the value " + in_quotes(text.text) +
                                        suggest(text.text, {all.begin(), all.end()}));
  }
};

void add_constraint(Node const& expression, std::span<Sweep> sweeps) {
  auto const constraint = parse_constraint(expression);
  if (sweeps.empty()) return;
  require_known_names(*constraint, sweeps);
  std::vector<std::pair<Sweep*, BoundConstraint>> fitting;
  PossibleTexts texts;
  for (auto& sweep : sweeps) {
    auto const& params = sweep.info->params;
    BoundConstraint bound(constraint, names_of(params));
    if (!bound.has_all_names()) continue;
    // Every combination has the same types, so one shows whether they fit.
    Params example;
    for (auto const& param : params) example.emplace_back(param.name, param.values.front());
    bound.holds(example);
    for (auto const index : bound.params()) texts.add(params[index]);
    fitting.emplace_back(&sweep, std::move(bound));
  }
  if (fitting.empty())
    throw Diagnostic(expression.location, "no selected case has all of these parameters");
  for (auto const& text : constraint->texts()) texts.require(text);
  for (auto& [sweep, bound] : fitting) sweep->constraints.push_back(std::move(bound));
}

}  // namespace

void add_constraints(Entry const& entry, std::span<Sweep> sweeps, Diagnostics& diagnostics) {
  for (auto const& expression : entry.where)
    diagnostics.attempt([&] { add_constraint(*expression, sweeps); });
}

}  // namespace benchdock::host

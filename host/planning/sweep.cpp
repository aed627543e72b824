// Applies params, points, exclude, where, compare, baseline and --set to cases.
#include "planning/sweep.hpp"

#include <algorithm>

#include "model/plan.hpp"
#include "planning/values.hpp"
#include "planning/where.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::optional<std::size_t> index_of(CaseInfo const& info, std::string const& param) {
  auto const* const found = find_by_name(info.params, param);
  return found == nullptr ? std::nullopt : std::optional<std::size_t>(found - info.params.data());
}

std::vector<Scalar> const& values_at(Sweep const& sweep, Assignment const& point,
                                     std::size_t param) {
  return point.contains(param) ? point.at(param) : sweep.values.at(param);
}

double size_of(Sweep const& sweep) {
  double size = 0;
  for (auto const& point : sweep.points) {
    double product = 1;
    for (auto const& [param, values] : sweep.values)
      product *= values_at(sweep, point, param).size();
    size += product;
  }
  return size;
}

/// Reports a parameter name that none of the cases has. Some cases may lack the parameter, since a
/// name applies only to the cases that have it.
void require_known(Node const& name, std::vector<CaseInfo const*> const& cases,
                   Diagnostics& diagnostics) {
  std::set<std::string> known;
  for (auto const* const info : cases) {
    if (index_of(*info, name.text)) return;
    for (auto const& param : info->params) known.insert(param.name);
  }
  if (cases.empty()) return;
  diagnostics.add(name.location,
                  no_such_parameter(name.text, cases.size() == 1 ? cases[0] : nullptr) +
                      suggest(name.text, {known.begin(), known.end()}));
}

class SweepMaker {
 public:
  SweepMaker(Entry const& entry, CaseInfo const& info, Diagnostics& diagnostics)
      : entry_(entry), info_(info), diagnostics_(diagnostics), sweep_{&entry, &info} {}

  Sweep make(std::vector<Field> const& sets) {
    sweep_.values = assign(entry_.params, sweep_.files);
    for (auto const& point : entry_.points) add_point(*point);
    if (sweep_.points.empty()) add_declared_points();
    if (sweep_.points.empty()) sweep_.points.emplace_back();
    for (std::size_t i = 0; i < info_.params.size(); ++i) {
      sweep_.values.try_emplace(i, info_.params[i].values);
    }
    choose_ranked();
    FilesByParam set_files;
    for (auto& [param, values] : assign(sets, set_files)) {
      for (auto& point : sweep_.points) point.erase(param);
      sweep_.values[param] = std::move(values);
      sweep_.files[param] = std::move(set_files[param]);
    }
    add_declared_files();
    for (auto const& exclude : entry_.excludes) {
      FilesByParam unused;
      auto assignment = assign(exclude->fields, unused);
      if (assignment.size() == exclude->fields.size())
        sweep_.excludes.push_back(std::move(assignment));
    }
    return std::move(sweep_);
  }

 private:
  using FilesByParam = decltype(Sweep::files);

  Assignment assign(std::vector<Field> const& fields, FilesByParam& files) {
    Assignment assignment;
    for (auto const& [key, value] : fields) {
      auto const param = index_of(info_, key->text);
      if (!param) continue;
      assignment[*param] = read_values(value, info_.params[*param], files[*param], diagnostics_);
      // The count is checked as it grows, so that a few lines of ranges cannot fill the memory.
      values_read_ += assignment[*param].size();
      if (values_read_ > 2 * max_instances) {
        raise_too_many_instances(value->location);
      }
    }
    return assignment;
  }

  void add_declared_files() {
    for (std::size_t i = 0; i < info_.params.size(); ++i) {
      if (!info_.params[i].is_path) continue;
      for (auto const& value : info_.params[i].values) {
        if (auto const text = to_text(value); !text.empty())
          sweep_.files[i].try_emplace(text, resolve_path(text, entry_.folder));
      }
    }
  }

  void add_point(Node const& point) {
    for (auto const& field : point.fields) {
      auto const param = index_of(info_, field.key->text);
      if (param && sweep_.values.contains(*param)) {
        diagnostics_.add(
            field.key->location,
            in_quotes(field.key->text) + " is in both params and points; keep one of them");
      }
    }
    sweep_.points.push_back(assign(point.fields, sweep_.files));
  }

  /// Adds the points that the case itself declares, without the parameters for which the entry
  /// gives its own values.
  void add_declared_points() {
    std::set<Assignment> seen;
    for (auto const& declared : info_.points) {
      Assignment point;
      for (std::size_t i = 0; i < declared.size(); ++i) {
        if (!sweep_.values.contains(i)) point[i] = {declared[i]};
      }
      if (seen.insert(point).second) sweep_.points.push_back(std::move(point));
    }
  }

  void choose_ranked() {
    for (std::size_t i = 0; i < info_.params.size(); ++i) {
      if (std::ranges::count(entry_.compare, info_.params[i].name, &Node::text) > 0)
        sweep_.ranked.push_back(i);
    }
    for (std::size_t i = 0; i < info_.params.size() && sweep_.ranked.empty(); ++i) {
      if (info_.params[i].is_variants) sweep_.ranked = {i};
    }
    for (auto const param : sweep_.ranked) sweep_.variants[param] = sweep_.values[param];
    for (auto const& point : sweep_.points) {
      if (std::ranges::any_of(sweep_.ranked, [&](auto param) { return point.contains(param); }))
        sweep_.variants.clear();
    }
    if (entry_.baseline && !sweep_.ranked.empty())
      diagnostics_.attempt([&] { choose_baseline(*entry_.baseline); });
  }

  void choose_baseline(Node const& given) {
    bool const is_one = sweep_.ranked.size() == 1;
    bool const names_a_variant =
        is_one && std::ranges::count(info_.params[sweep_.ranked[0]].values, Scalar(given.text)) > 0;
    if (lower(given.text) == "best" && !names_a_variant) {
      sweep_.finds_best = true;
      if (auto const speedup = entry_.min_speedup())
        throw Diagnostic(speedup->location, "min_speedup needs a named baseline, not best");
      return;
    }
    Assignment baseline;
    std::vector<std::string> names;
    for (auto const index : sweep_.ranked) {
      auto const& param = info_.params[index];
      auto const field =
          std::ranges::find(given.fields, param.name, [](auto& of) { return of.key->text; });
      if (field == given.fields.end() && (!is_one || given.kind == Node::Kind::map))
        throw Diagnostic(given.location,
                         "expected a map with a value for each ranked parameter, "
                         "such as {" +
                             param.name + ": " + to_text(param.values[0]) + "}");
      baseline[index] = {read_value(field != given.fields.end() ? *field->value : given, param)};
      names.push_back(param.name);
    }
    auto const has_it = [&](Assignment const& point) {
      return std::ranges::all_of(baseline, [&](auto const& item) {
        return std::ranges::count(values_at(sweep_, point, item.first), item.second[0]) > 0;
      });
    };
    if (std::ranges::none_of(sweep_.points, has_it)) {
      throw Diagnostic(given.location, "the baseline is not among this entry's values of " +
                                           join(names, " and ") + "; add it");
    }
    sweep_.baseline = std::move(baseline);
  }

  Entry const& entry_;
  CaseInfo const& info_;
  Diagnostics& diagnostics_;
  Sweep sweep_;
  std::size_t values_read_ = 0;
};

void check_names(Entry const& entry, std::vector<CaseInfo const*> const& cases,
                 Diagnostics& diagnostics) {
  for (auto const& field : entry.params) require_known(*field.key, cases, diagnostics);
  for (auto const* const maps : {&entry.points, &entry.excludes}) {
    for (auto const& map : *maps) {
      for (auto const& field : map->fields) require_known(*field.key, cases, diagnostics);
    }
  }
  for (auto const& name : entry.compare) require_known(*name, cases, diagnostics);
  for (auto const& field : entry.baseline ? entry.baseline->fields : std::vector<Field>{})
    require_known(*field.key, cases, diagnostics);
  if (!entry.compare.empty()) return;
  auto const has_variants = [](CaseInfo const* info) {
    return std::ranges::any_of(info->params, &ParamInfo::is_variants);
  };
  if (cases.empty() || std::ranges::any_of(cases, has_variants)) return;
  for (auto const& node : {entry.baseline, entry.tradeoff, entry.min_speedup()}) {
    if (node)
      diagnostics.add(node->location,
                      "there are no variants to rank; name a parameter with `compare`");
  }
}

/// Stops planning as soon as the sweeps are known to be too large.
class SweepSizes {
 public:
  void add_before_where(Sweep const& sweep) {
    constexpr double max_combinations = 10.0 * max_instances;
    if (sweep.entry->where.empty()) return add_instances(size_of(sweep), sweep);
    combinations_ += size_of(sweep);
    if (combinations_ <= max_combinations) return;
    throw DiagnosticError(describe(
        {sweep.entry->pattern->location,
         "this has more than the limit of ten million combinations for `where` to choose from"}));
  }

  void add_after_where(Sweep const& sweep) {
    if (sweep.entry->where.empty()) return;
    for_each_combination(sweep, [&](Params const& /*params*/) { add_instances(1, sweep); });
  }

 private:
  void add_instances(double count, Sweep const& sweep) {
    instances_ += count;
    if (instances_ > max_instances) raise_too_many_instances(sweep.entry->pattern->location);
  }

  double combinations_ = 0;
  double instances_ = 0;
};

void visit_from(Sweep const& sweep, Assignment const& point, Params& params,
                std::function<void(Params const&)> const& visit) {
  auto const param = params.size();
  if (param == sweep.info->params.size()) {
    if (!is_excluded(sweep, params)) visit(params);
    return;
  }
  for (auto const& value : values_at(sweep, point, param)) {
    params.emplace_back(sweep.info->params[param].name, value);
    visit_from(sweep, point, params, visit);
    params.pop_back();
  }
}

}  // namespace

bool matches(Assignment const& assignment, Params const& params) {
  return std::ranges::all_of(assignment, [&](auto const& item) {
    return std::ranges::count(item.second, params[item.first].second) > 0;
  });
}

bool is_excluded(Sweep const& sweep, Params const& params) {
  return std::ranges::any_of(sweep.excludes,
                             [&](Assignment const& exclude) { return matches(exclude, params); }) ||
         !std::ranges::all_of(sweep.constraints, [&](auto const& of) { return of.holds(params); });
}

std::vector<Sweep> make_sweeps(std::vector<Choice> const& choices, std::vector<Field> const& sets,
                               Diagnostics& diagnostics) {
  std::vector<Sweep> sweeps;
  std::vector<CaseInfo const*> all_cases;
  SweepSizes sizes;
  for (auto const& choice : choices) {
    std::vector<CaseInfo const*> cases;
    for (auto const& info : choice.cases) {
      cases.push_back(all_cases.emplace_back(&info));
      sizes.add_before_where(
          sweeps.emplace_back(SweepMaker(choice.entry, info, diagnostics).make(sets)));
    }
    check_names(choice.entry, cases, diagnostics);
    auto const own = std::span(sweeps).last(cases.size());
    add_constraints(choice.entry, own, diagnostics);
    for (auto const& sweep : own) sizes.add_after_where(sweep);
  }
  for (auto const& set : sets) require_known(*set.key, all_cases, diagnostics);
  return sweeps;
}

void for_each_combination(Sweep const& sweep, std::function<void(Params const&)> const& visit) {
  Params params;
  for (auto const& point : sweep.points) visit_from(sweep, point, params, visit);
}

std::string no_such_parameter(std::string const& name, CaseInfo const* only_case) {
  return (only_case != nullptr ? "case " + only_case->name + " has no parameter "
                               : "no selected case has a parameter ") +
         in_quotes(name);
}

}  // namespace benchdock::host

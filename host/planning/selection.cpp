// Matches globs against plugins and cases, and loads only the plugins that could match.
#include "planning/selection.hpp"

#include <algorithm>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns whether the glob could select the plugin or case called `name`, or an instance in it.
bool could_select(std::string_view glob, std::string const& name) {
  return selects_whole(glob, name) || glob_could_extend(glob, name + "/") ||
         glob_could_extend(glob, name + "@");
}

bool is_excluded(Selection const& selection, std::string const& name) {
  return std::ranges::any_of(selection.excludes,
                             [&](auto const& glob) { return selects_whole(glob, name); });
}

class Chooser {
 public:
  Chooser(Selection const& selection, Catalog& catalog, Diagnostics& diagnostics,
          std::vector<std::string>& warnings)
      : selection_(selection), catalog_(catalog), diagnostics_(diagnostics), warnings_(warnings) {}

  std::vector<Choice> choose() {
    load_given();
    std::vector<Choice> choices;
    auto const& manifest = selection_.manifest;
    auto const implied = [&](char const* flag, std::string const& glob) {
      return Entry{.pattern = flag_value(flag, glob),
                   .folder = manifest.folder,
                   .inherited = manifest.settings};
    };
    auto const add = [&](Entry const& entry) {
      if (tags_.may_pass(entry)) choices.push_back({entry, find_cases(*entry.pattern)});
    };
    std::ranges::for_each(manifest.entries, add);
    // Commands are benchmarks in themselves, so they need no entry.
    auto const names_commands = [](Entry const& entry) {
      return could_select(entry.pattern->text, commands_plugin);
    };
    if (!manifest.entries.empty()) {
      if (!selection_.commands.empty() && std::ranges::none_of(manifest.entries, names_commands))
        add(implied("commands", commands_plugin));
    } else if (!selection_.filters.empty()) {
      for (auto const& filter : selection_.filters) add(implied("--filter", filter));
    } else if (given_.empty() && !selection_.tags.wanted.empty()) {
      add(implied("--tag", "*"));
    } else {
      choices.push_back({implied("--plugin", "*"), cases_of_given()});
    }
    for (auto& choice : choices)
      std::erase_if(choice.cases,
                    [&](CaseInfo const& info) { return !tags_.passes(choice.entry, info); });
    tags_.warn_of_unknown(warnings_);
    load_implementers(choices);
    // The `impl` parameters are added last, because any plugin loaded above may add
    // implementations.
    for (auto& choice : choices) {
      for (auto& info : choice.cases) info = catalog_.complete(std::move(info));
    }
    return choices;
  }

 private:
  void load_given() {
    given_ = catalog_.scope().given;
    if (selection_.manifest.entries.empty() && selection_.filters.empty()) {
      std::ranges::copy_if(catalog_.scope().offered, std::back_inserter(given_),
                           [&](auto const& name) { return passes_filters(selection_, name); });
    }
    // Every listed file is registered before any plugin is loaded. Otherwise one plugin's
    // dependency might be found on the search path instead of in the listed file.
    std::vector<std::pair<std::string, SourceLocation>> listed;
    for (auto const& plugin : selection_.manifest.plugins) {
      auto const& node = plugin.path;
      at(node->location, [&] {
        listed.emplace_back(catalog_.add(node->text, node->location.source->folder),
                            node->location);
      });
    }
    // Tags choose among a manifest's entries, so the plugins of the others need not be loaded.
    if (!selection_.tags.empty() && !selection_.manifest.entries.empty()) {
      for (auto const& item : listed) given_.push_back(item.first);
      optional_.insert(optional_.end(), given_.begin(), given_.end());
      return;
    }
    for (auto const& name : given_) catalog_.load(name);
    for (auto const& item : listed) {
      at(item.second, [&] { given_.push_back(catalog_.load(item.first).name); });
    }
  }

  /// Any optional plugin may implement a selected op, and only loading it can tell.
  void load_implementers(std::vector<Choice> const& choices) {
    auto const runs_an_op = [](Choice const& choice) {
      return std::ranges::any_of(choice.cases,
                                 [](CaseInfo const& info) { return !info.op.empty(); });
    };
    if (std::ranges::none_of(choices, runs_an_op)) return;
    for (auto const& name : optional_) {
      if (!is_excluded(selection_, name)) catalog_.load(name);
    }
  }

  template <class Step>
  bool at(SourceLocation const& location, Step const& step) {
    try {
      step();
      return true;
    } catch (InputError const& error) {
      diagnostics_.add(location, error.what());
      return false;
    }
  }

  bool is_sides_own(std::string const& name) const {
    return std::ranges::count(given_, name) + std::ranges::count(catalog_.scope().offered, name) >
           0;
  }

  std::vector<std::string> wildcard_names(std::string const& glob) {
    if (!catalog_.scope().is_closed) return catalog_.index().all_names();
    // Loading a plugin also loads those whose ops it implements, and the glob may mean their cases.
    for (auto const& name : optional_) {
      if (could_select(glob, name) && passes_filters(selection_, name)) catalog_.load(name);
    }
    std::set<std::string> names(optional_.begin(), optional_.end());
    for (auto const* const plugin : catalog_.loaded()) names.insert(plugin->name);
    return {names.begin(), names.end()};
  }

  /// Loads a plugin for a glob. On failure it returns null, and records a diagnostic if the glob
  /// names the plugin outright, or a warning if only a wildcard matched it.
  PluginInfo const* load_for(Node const& pattern, std::string const& name, bool is_named) {
    // A broken plugin throws if it was given, or is a side's own in `compare`, so that it is not
    // mistaken for a missing one.
    if ((catalog_.scope().is_closed && is_sides_own(name)) || std::ranges::count(given_, name) > 0)
      return &catalog_.load(name);
    try {
      if (catalog_.scope().masked.contains(name))
        throw InputError("this build has no plugin " + name);
      return &catalog_.load(name);
    } catch (InputError const& error) {
      if (is_named) {
        diagnostics_.add(pattern.location, error.what());
      } else if (std::ranges::count(warnings_, error.what()) == 0) {
        warnings_.emplace_back(error.what());
      }
      return nullptr;
    }
  }

  std::vector<CaseInfo> find_cases(Node const& pattern) {
    auto const& glob = pattern.text;
    auto const head = glob.substr(0, glob.find('/'));
    bool const is_named = head.find('*') == std::string::npos;
    if (is_named && head.find('.') != std::string::npos) {
      diagnostics_.add(pattern.location, "expected a case such as plugin/case, found " +
                                             in_quotes(glob) +
                                             "; `benchdock list cases` shows them");
      return {};
    }
    std::vector<CaseInfo> cases;
    std::vector<std::string> passed_over;
    bool is_narrowed = false;
    for (auto const& name : is_named ? std::vector{head} : wildcard_names(glob)) {
      if (!could_select(glob, name)) continue;
      if (!passes_filters(selection_, name)) {
        is_narrowed = true;
        continue;
      }
      auto const* const plugin = load_for(pattern, name, is_named);
      if (plugin == nullptr) continue;
      for (auto const& info : plugin->cases) {
        if (could_select(glob, info.name)) {
          cases.push_back(info);
        } else {
          passed_over.push_back(info.name);
        }
      }
    }
    if (cases.empty() && !is_narrowed) {
      diagnostics_.add(pattern.location,
                       "no case matches " + in_quotes(glob) + suggest(glob, passed_over));
    }
    return cases;
  }

  std::vector<CaseInfo> cases_of_given() {
    std::set<std::string> ops;
    std::vector<CaseInfo> cases;
    std::set<std::string> seen;
    for (auto const& name : given_) {
      if (!seen.insert(name).second) continue;
      auto const& plugin = catalog_.load(name);
      std::ranges::copy(plugin.cases, std::back_inserter(cases));
      for (auto const& impl : plugin.impls) ops.insert(impl.op);
    }
    for (auto const* const plugin : catalog_.loaded()) {
      if (seen.contains(plugin->name)) continue;
      std::ranges::copy_if(plugin->cases, std::back_inserter(cases),
                           [&](CaseInfo const& info) { return ops.contains(info.op); });
    }
    return cases;
  }

  Selection const& selection_;
  Catalog& catalog_;
  Diagnostics& diagnostics_;
  std::vector<std::string>& warnings_;
  TagFilter tags_{selection_.tags, selection_.manifest};
  std::vector<std::string> given_;
  std::vector<std::string> optional_ = catalog_.scope().offered;  // loaded only if they are needed
};

}  // namespace

bool passes_filters(Selection const& selection, std::string const& name) {
  auto const lets_in = [&](auto const& glob) { return could_select(glob, name); };
  return !is_excluded(selection, name) &&
         (selection.filters.empty() || std::ranges::any_of(selection.filters, lets_in));
}

bool passes_filters(Selection const& selection, std::string_view case_name, std::string_view id) {
  auto const matches = [&](auto const& glob) { return selects(glob, case_name, id); };
  return std::ranges::none_of(selection.excludes, matches) &&
         (selection.filters.empty() || std::ranges::any_of(selection.filters, matches));
}

void warn_of_idle_globs(Selection const& selection,
                        std::function<bool(std::string const&)> const& selects_any,
                        std::vector<std::string>& warnings) {
  for (auto const& glob : selection.filters) {
    if (!selects_any(glob))
      warnings.push_back("the filter " + in_quotes(glob) + " selects nothing");
  }
  if (selection.is_narrowed()) return;
  for (auto const& rule : selection.manifest.gate) {
    // A rename is kept for old revisions, even after its case has been renamed again.
    if (rule.was.empty() && !selects_any(rule.pattern->text))
      warnings.push_back(place_of(rule.pattern->location) + ": the gate's rule for " +
                         in_quotes(rule.pattern->text) + " matches nothing that is selected");
  }
}

std::vector<Choice> choose_cases(Selection const& selection, Catalog& catalog,
                                 Diagnostics& diagnostics, std::vector<std::string>& warnings) {
  return Chooser(selection, catalog, diagnostics, warnings).choose();
}

}  // namespace benchdock::host

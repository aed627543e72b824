// Defines the table of settings, and how each setting is read from text and shown as text.
#include "model/settings.hpp"

#include <sched.h>

#include <algorithm>

#include "model/layouts.hpp"
#include "model/metric_rules.hpp"
#include "model/status.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr auto no_limit = std::numeric_limits<std::int64_t>::max();

bool is_word(Node const& node, std::string_view word) {
  return node.kind == Node::Kind::scalar && lower(node.text) == word;
}

/// Splits a list into lower-case words. Each item of the list may itself hold several words,
/// separated by commas.
std::vector<Node> words_of(NodePtr const& value, std::string_view expected) {
  std::vector<Node> words;
  for (auto const& item : items_of(value)) {
    auto text = trim(text_of(*item, expected));
    if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
    for (auto const& word : split(text, ',')) {
      words.push_back({Node::Kind::scalar, item->location, lower(trim(word))});
    }
  }
  return words;
}

/// A list that starts with a plus, such as +unsure, adds to the verdicts that are already listed.
void read_fail_on(NodePtr const& value, Settings& settings) {
  using enum Verdict;
  std::vector<std::string> choices;
  for (auto const verdict : {failed, slower, worse, removed, unsure, added, faster, better}) {
    choices.emplace_back(name_of(verdict));
  }
  choices.emplace_back("none");
  auto const words = words_of(value, "verdicts");
  if (words.empty() || !words[0].text.starts_with('+')) settings.fail_on.clear();
  for (auto const& word : words) {
    auto const name = word.text.substr(word.text.starts_with('+') ? 1 : 0);
    if (std::ranges::count(choices, name) == 0 || word.text == "+none") {
      throw Diagnostic(word.location,
                       "cannot fail on " + in_quotes(word.text) + suggest(name, choices));
    }
    for (std::size_t i = 0; i < names(Verdict{}).size(); ++i) {
      if (name == names(Verdict{})[i]) settings.fail_on.insert(static_cast<Verdict>(i));
    }
  }
}

void read_max_hidden(NodePtr const& value, Settings& settings) {
  if (is_word(*value, "auto")) return settings.max_hidden.reset();
  settings.max_hidden =
      is_word(*value, "none") ? std::numeric_limits<double>::infinity() : read_percent(*value);
}

void read_gpu_cache(NodePtr const& value, Settings& settings) {
  settings.gpu_cache = lower(text_of(*value, "cold or hot"));
  if (!is_word(*value, "cold") && !is_word(*value, "hot")) {
    throw Diagnostic(value->location, "expected cold or hot, found " + in_quotes(value->text));
  }
}

void read_measure(NodePtr const& value, Settings& settings) {
  settings.measures_all = lower(text_of(*value, "changed or all")) == "all";
  if (!settings.measures_all && !is_word(*value, "changed"))
    throw Diagnostic(value->location, "expected changed or all, found " + in_quotes(value->text));
}

void read_cpus(NodePtr const& value, Settings& settings) {
  settings.cpus.clear();
  if (is_word(*value, "all")) return;
  for (auto first : words_of(value, "CPU numbers such as 0-3,8")) {
    auto last = first;
    if (auto const dash = first.text.find('-', 1); dash != std::string::npos) {
      first.text.erase(dash);
      last.text.erase(0, dash + 1);
    }
    auto cpu = read_integer(first, 0, CPU_SETSIZE - 1);
    for (auto const end = read_integer(last, cpu, CPU_SETSIZE - 1); cpu <= end; ++cpu) {
      settings.cpus.insert(static_cast<int>(cpu));
    }
  }
  if (settings.cpus.empty()) throw Diagnostic(value->location, "expected at least one CPU");
}

void read_env(NodePtr const& value, Settings& settings) {
  auto const set = [&](Node const& at, std::string const& name, std::string const& text) {
    if (name.empty() || name.find('=') != std::string::npos ||
        (name + text).find('\0') != std::string::npos) {
      throw Diagnostic(at.location, in_quotes(name) + " cannot be set as a variable");
    }
    settings.env[name] = text;
  };
  if (value->kind == Node::Kind::map) {
    for (auto const& [key, text] : value->fields) set(*key, key->text, text_of(*text, "text"));
    return;
  }
  for (auto const& item : items_of(value)) {
    auto const& text = text_of(*item, "NAME=VALUE, or a map of them");
    auto const equals = text.find('=');
    if (equals == std::string::npos) {
      throw Diagnostic(item->location, "expected NAME=VALUE, found " + in_quotes(text));
    }
    set(*item, text.substr(0, equals), text.substr(equals + 1));
  }
}

template <class Range, class Show>
std::string list_text(Range const& range, char const* if_empty, Show show) {
  std::vector<std::string> parts;
  std::ranges::transform(range, std::back_inserter(parts), show);
  return parts.empty() ? if_empty : join(parts, ",");
}

template <auto Member>
constexpr Setting duration_setting(std::string_view name, std::string_view doc) {
  return {name, "DURATION", doc,
          [](NodePtr const& v, Settings& s) { s.*Member = read_duration(*v); },
          [](Settings const& s) { return duration_text(s.*Member); }};
}

template <auto Member>
constexpr Setting percent_setting(std::string_view name, std::string_view doc) {
  return {name, "PERCENT", doc, [](NodePtr const& v, Settings& s) { s.*Member = read_percent(*v); },
          [](Settings const& s) { return percent_text(s.*Member); }};
}

template <auto Member>
constexpr Setting boolean_setting(std::string_view name, std::string_view doc) {
  return {name, "BOOL", doc, [](NodePtr const& v, Settings& s) { s.*Member = read_boolean(*v); },
          [](Settings const& s) { return to_text(s.*Member); }};
}

template <auto Member, std::int64_t Min, std::int64_t Max = no_limit>
constexpr Setting count_setting(std::string_view name, std::string_view doc) {
  return {name, "N", doc,
          [](NodePtr const& v, Settings& s) {
            bool const is_automatic = is_word(*v, "auto") || is_word(*v, "automatic");
            s.*Member = is_automatic ? Settings{}.*Member : read_integer(*v, Min, Max);
          },
          [](Settings const& s) {
            std::optional<std::int64_t> const count = s.*Member;
            return count ? std::to_string(*count) : "auto";
          }};
}

constexpr Setting setting_table[] = {
    duration_setting<&Settings::time>(
        "time",
        "the measuring time for one instance. With more than ten variants or sides each gets less, "
        "down to a quarter. A comparison stops once it is settled. It may take five times this if "
        "it is not, and more if it could hide a slowdown. It counts any cost that comes at least "
        "once in half of this time"),
    percent_setting<&Settings::precision>(
        "precision",
        "an instance that is compared with nothing stops once its interval is this tight"),
    percent_setting<&Settings::threshold>("threshold", "the smallest difference that matters"),
    {"max_hidden", "PERCENT|none",
     "the largest slowdown that an unsure verdict may leave open; past it, compare is undecided "
     "and exits with 4. auto is 10%, or twice the threshold if that is more",
     read_max_hidden,
     [](Settings const& s) -> std::string {
       if (!s.max_hidden) return "auto";
       return std::isinf(*s.max_hidden) ? "none" : percent_text(*s.max_hidden);
     }},
    {"metrics", "NAME[=THRESHOLD]",
     "also give this metric a verdict: cpu_time, peak_memory, peak_heap, allocations, "
     "allocated_bytes, p99, file_size, instructions, or a counter, as in hits=2%:higher. auto is "
     "those that the cases declare",
     read_metric_rules, metric_rules_text, true},
    {"measure", "changed|all",
     "changed measures only the instances that run or read something that differs between the "
     "sides, and calls the rest unchanged",
     read_measure,
     [](Settings const& s) { return std::string(s.measures_all ? "all" : "changed"); }},
    count_setting<&Settings::processes, 1, 100'000>(
        "processes",
        "the fewest fresh workers for one instance, rounded up to whole sweeps of four layouts; it "
        "wins over time"),
    count_setting<&Settings::iterations, 1>("iterations", "timed iterations in each worker"),
    count_setting<&Settings::warmup, 0>("warmup",
                                        "untimed iterations in each worker, before the timed ones"),
    count_setting<&Settings::layouts, 1, max_layouts>(
        "layouts",
        "the most code layouts to measure over; auto is all that the files have, and 1 measures "
        "them just as they were linked"),
    {"fail_on", "LIST",
     "what makes the exit code non-zero: any of failed, slower, worse, removed, unsure, added, "
     "faster and better, "
     "or none; with a plus, as in +unsure, they add to the defaults. Dropping slower or failed "
     "gets a warning",
     read_fail_on, [](Settings const& s) { return list_text(s.fail_on, "none", name_of<Verdict>); },
     true},
    duration_setting<&Settings::timeout>(
        "timeout",
        "a worker is killed when one slice, or its exit, takes this long; given "
        "alone, it sets setup_timeout too"),
    duration_setting<&Settings::setup_timeout>(
        "setup_timeout", "a worker is killed when its loading, set-up or check takes this long"),
    {"cpus", "LIST", "where workers may run, such as 0-3,8", read_cpus,
     [](Settings const& s) {
       return list_text(s.cpus, "all", [](int cpu) { return std::to_string(cpu); });
     }},
    {"env", "NAME=VALUE", "variables for the workers", read_env,
     [](Settings const& s) {
       return list_text(s.env, "none",
                        [](auto const& v) { return v.first + "=" + shell_word(v.second); });
     },
     true},
    {"memory", "SIZE",
     "a worker that uses more, with its child processes, is killed. Workers take turns only as far "
     "as they fit in it together. auto is what is free, within a container's limit",
     [](NodePtr const& v, Settings& s) {
       s.memory = is_word(*v, "auto") ? std::nullopt : std::optional(read_size(*v));
     },
     [](Settings const& s) { return s.memory ? std::to_string(*s.memory) : "auto"; }},
    count_setting<&Settings::threads, 1, 65'536>(
        "threads",
        "what state.threads() returns and the bundled ops use; auto is one for each allowed CPU, "
        "within any quota"),
    count_setting<&Settings::seed, 0>(
        "seed", "what state.seed() returns; the same for all variants and both sides"),
    count_setting<&Settings::device, 0, 1023>("device", "the number of the GPU to use"),
    {"gpu_cache", "cold|hot",
     "cold flushes the GPU's L2 cache before each launch; hot runs launches back to back",
     read_gpu_cache, [](Settings const& s) { return s.gpu_cache; }},
    boolean_setting<&Settings::cold_cache>(
        "cold_cache", "empty the CPU's caches, untimed, before each iteration"),
    boolean_setting<&Settings::allocations>(
        "allocations",
        "count an iteration's allocations and their bytes, in one more worker that is not timed"),
    boolean_setting<&Settings::latency>("latency",
                                        "also time single iterations, in further workers, for "
                                        "their median, 99th percentile and worst"),
    boolean_setting<&Settings::audit>(
        "audit",
        "make sure that an op's implementations do the work in every timed call, and stay within "
        "their tensors; turn it off for an op that is meant to remember its answers"),
    count_setting<&Settings::check_seed, 0>(
        "check_seed",
        "the seed of the inputs that an op's implementations are checked on; auto draws one that "
        "they cannot know, and the results record it"),
};

}  // namespace

std::span<Setting const> all_settings() { return setting_table; }

Settings without_judging(Settings settings) {
  Settings const usual;
  settings.threshold = usual.threshold;
  settings.max_hidden = usual.max_hidden;
  settings.metrics = usual.metrics;
  settings.fail_on = usual.fail_on;
  settings.measures_all = usual.measures_all;
  return settings;
}

std::string flag_of(std::string_view name) {
  std::string flag(name == "metrics" ? "metric" : name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string help_of(Setting const& setting) {
  return std::string(setting.doc) + " (default: " + setting.show({}) + ")";
}

void add_override(Overrides& overrides, Setting const& setting, NodePtr const& value) {
  Settings scratch;
  setting.read(value, scratch);
  overrides.emplace_back(&setting, value);
}

Overrides layered(Overrides lower, Overrides const& upper) {
  // A new value replaces the old one, except where values can add up. Erasing replaced values keeps
  // the list short when includes are deeply nested.
  for (auto const& item : upper) {
    std::erase_if(lower, [&](auto const& old) {
      return old.first == item.first && (!item.first->adds_up || old.second == item.second);
    });
    lower.push_back(item);
  }
  return lower;
}

Overrides read_settings(Node const& map, Diagnostics& diagnostics) {
  Keys const keys(map, "settings", names_of(setting_table), diagnostics);
  Overrides overrides;
  for (auto const& setting : setting_table) {
    keys.read(std::string(setting.name),
              [&](NodePtr const& value) { add_override(overrides, setting, value); });
  }
  return overrides;
}

std::map<std::string, std::string> read_variables(NodePtr const& value) {
  Settings settings;
  read_env(value, settings);
  return settings.env;
}

Settings resolve(Overrides const& overrides) {
  Settings settings;
  std::set<std::string_view> given;
  for (auto const& [setting, value] : overrides) {
    setting->read(value, settings);
    given.insert(setting->name);
  }
  if (given.contains("timeout") && !given.contains("setup_timeout")) {
    settings.setup_timeout = settings.timeout;
  }
  return settings;
}

std::optional<double> bound_on_hidden(Settings const& settings, Verdict loss, double threshold) {
  // `max_hidden` is chosen with the threshold of time in mind, and another metric's may be larger.
  auto const bound = std::max(settings.max_hidden.value_or(std::max(0.1, 2 * threshold)),
                              threshold > settings.threshold ? 2 * threshold : 0);
  // Where a loss that is shown passes, so does one that is hidden.
  if (std::isinf(bound) || !settings.fail_on.contains(loss)) return std::nullopt;
  return bound;
}

Named<std::string> changed_settings(Settings const& settings) {
  Named<std::string> changed;
  for (auto const& setting : setting_table) {
    auto text = setting.show(settings);
    if (text != setting.show({})) changed.emplace_back(setting.name, std::move(text));
  }
  return changed;
}

}  // namespace benchdock::host

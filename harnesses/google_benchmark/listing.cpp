// Asks a program for the names of its benchmarks, and gives them the cases that the bridge would.
#include <cstdio>
#include <gbench_cases.hpp>
#include <sstream>

#include "steps.hpp"

namespace google_benchmark {
namespace {

using benchdock::detail::GbenchName;
using Lines = std::vector<std::string>;

struct Listed {
  std::size_t family;
  std::size_t position;
  GbenchName name;
};

Lines lines_of(std::string const& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// A line such as "loaded in 12 ms" may differ in its numbers.
bool is_alike(std::string one, std::string other) {
  for (auto* const line : {&one, &other})
    std::erase_if(*line, [](unsigned char c) { return std::isdigit(c) != 0; });
  return one == other;
}

/// Takes out of `lines` what the program also printed, as `others`, when it listed nothing.
void remove_others(Lines& lines, std::string const& others) {
  auto const unfinished = others.substr(others.rfind('\n') + 1);
  for (auto const& other : lines_of(others)) {
    auto const first_word = other.substr(0, other.find(' ') + 1);
    auto const starting = [&](std::string const& start) {
      return std::ranges::find_if(
          lines, [&](auto const& line) { return !start.empty() && line.starts_with(start); });
    };
    auto const alike =
        std::ranges::find_if(lines, [&](auto const& line) { return is_alike(line, other); });
    if (alike != lines.end()) {
      lines.erase(alike);
    } else if (auto const joined = starting(other); other == unfinished && joined != lines.end()) {
      joined->erase(0, other.size());
    } else if (auto const varied = starting(first_word);
               varied != lines.end() && first_word != " ") {
      std::fprintf(stderr, "the line \"%s\" is taken to name no benchmark\n", varied->c_str());
      lines.erase(varied);
    }
  }
}

/// The names go to standard output, where the program's own `main` may print too. So a second
/// listing, with a filter that matches nothing, shows which lines are not names.
Lines list_names(benchdock::harness::Program program, bool takes_flags) {
  char const* const own_filter = std::getenv("BENCHMARK_FILTER");
  set_option(program, "filter", own_filter != nullptr ? own_filter : ".");
  // A main with a file reporter of its own insists on a file.
  Lines flags{set_option(program, "list_tests", "true"), set_option(program, "format", "console"),
              set_option(program, "out", "/dev/null")};
  auto const listing = program.capture(takes_flags ? flags : Lines{});
  if (!listing.failure.empty()) throw benchdock::Error(BD_ERROR, listing.failure);
  auto names = lines_of(listing.output);
  if (names.empty()) return {};
  flags.push_back(set_option(program, "filter", "^$"));
  auto const others = program.capture(takes_flags ? flags : Lines{}).output;
  // A main that prints its arguments prints one more the second time.
  std::erase_if(names, [](auto const& line) { return line.find("--benchmark_") != line.npos; });
  remove_others(names, others);
  if (names.empty())
    throw benchdock::Error(BD_ERROR,
                           "it lists no benchmarks, or its main sets a filter of its own");
  return names;
}

/// Tries flags first, and then only variables. The first failure says more if both fail.
Lines list_names(benchdock::harness::Program program, Note& note) {
  try {
    return list_names(program, true);
  } catch (benchdock::Error const& with_flags) {
    note.takes_flags = false;
    try {
      if (auto names = list_names(program, false); !names.empty()) return names;
    } catch (benchdock::Error const&) {
      throw with_flags;
    }
    throw;
  }
}

/// Tells two releases apart by a symbol that only the later has, and one that only the earlier has
/// or that both have. A stripped file has neither.
Known has_symbol(benchdock::harness::Program program, char const* later, char const* otherwise) {
  if (program.contains("libbenchmark", later)) return Known::yes;
  return program.contains("libbenchmark", otherwise) ? Known::no : Known::unknown;
}

/// A listing does not show families, so a new one is taken to start wherever the name changes in
/// more than its numbers, or repeats.
std::vector<Listed> with_families(Lines const& names) {
  std::vector<Listed> listed;
  std::size_t family = 0;
  std::string last_shape;
  std::set<std::vector<std::pair<std::string, std::int64_t>>> points;
  for (auto const& text : names) {
    auto const name = benchdock::detail::parse_gbench_name(text);
    auto shape = name.function + name.clock;
    for (auto const& [parameter, value] : name.parameters()) shape += "/" + parameter;
    if (std::exchange(last_shape, shape) != shape || points.contains(name.parameters())) {
      ++family;
      points.clear();
    }
    points.insert(name.parameters());
    listed.push_back({family, listed.size(), name});
  }
  return listed;
}

std::uint32_t flags_of(GbenchName const& name, Note const& note) {
  bool const has_own_clock = name.is_manual() || name.clock.starts_with("/process_time");
  return (has_own_clock || name.threads > 1 ? BD_BENCHMARK_WHOLE_TURNS : 0) |
         (note.has_suffixes && !name.iterations ? BD_BENCHMARK_TAKES_COUNT : 0) |
         (name.has_time_limit || name.iterations ? BD_BENCHMARK_IGNORES_TIME : 0);
}

}  // namespace

void list_benchmarks(benchdock::harness::Program program) {
  Note note{.has_suffixes = program.contains("libbenchmark", "--benchmark_min_time=`<integer>x`"),
            .has_dry_run = program.contains("libbenchmark", "[--benchmark_dry_run="),
            .is_from_1_9_0 = has_symbol(program, "PerfCountersMeasurementEPNS_15ProfilerManager",
                                        "23PerfCountersMeasurementE"),
            .is_from_1_9_5 =
                has_symbol(program, "N9benchmark9Benchmark", "N9benchmark8internal9Benchmark")};
  auto const names = list_names(program, note);
  std::vector<benchdock::harness::Benchmark> benchmarks(names.size());
  for (auto const& gathered : benchdock::detail::gather_cases(with_families(names))) {
    for (std::size_t i = 0; i < gathered.points.size(); ++i) {
      auto const& [family, position, name] = gathered.benchmarks[i];
      benchmarks[position] = {names[position],          gathered.name,
                              gathered.parameters,      gathered.points[i],
                              name.threads.value_or(1), flags_of(name, note)};
    }
  }
  std::map<std::string, int> seen;
  for (auto& benchmark : benchmarks) {
    note.namesakes = seen[benchmark.name]++;
    benchmark.note = nlohmann::json(note).dump();
    program.add_benchmark(benchmark);
  }
}

}  // namespace google_benchmark

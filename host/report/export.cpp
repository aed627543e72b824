// What is exported outlives its results file, so it says what it was measured on.
#include "report/export.hpp"

#include <set>

#include "report/formatting.hpp"
#include "report/winners_header.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void require_all_winners(Results const& run) {
  if (!run.is_tuned()) throw InputError("only the results of tune have winners to export");
  if (!run.complete || run.shard)
    throw InputError("these results lack some shapes; resume the run, or merge its shards");
  std::set<std::string_view> decided;
  for (auto const& winner : run.winners) decided.insert(winner.group);
  for (auto const& result : run.results) {
    if (!result.group.empty() && !decided.contains(result.group))
      throw InputError("nothing is exported, as " + result.group + " has no winner");
  }
}

Named<std::string> origin_of(Results const& run) {
  std::set<std::string> processors;
  for (auto const& result : run.results) processors.insert(machine_of(run, result).cpu);
  std::set<std::string> compilers;
  std::set<std::string> flags;
  for (auto const& plugin : run.context.plugins) {
    if (!plugin.compiler.empty()) compilers.insert(plugin.compiler);
    if (!plugin.flags.empty())
      flags.insert(Path(plugin.path).stem().string() + ": " + shell_words(plugin.flags));
  }
  auto const joined = [](std::set<std::string> const& all) {
    return join({all.begin(), all.end()}, "; ");
  };
  Named<std::string> origin{{"benchdock", run.context.benchdock},
                            {"date", run.context.date},
                            {"processor", joined(processors)},
                            {"compiler", joined(compilers)},
                            {"flags", joined(flags)}};
  if (auto const* const gpu = find_named(run.context.facts, "gpu.name"))
    origin.emplace_back("gpu", to_text(*gpu));
  return origin;
}

}  // namespace

void require_export_name(Path const& file) {
  constexpr std::array endings{".json", ".hpp", ".h", ".hh", ".hxx", ".cuh"};
  if (std::ranges::count(endings, file.extension().string()) == 0)
    throw InputError("cannot export to " + file.string() + "; end its name with .hpp or .json");
}

std::string render_export(Results const& run, Path const& file) {
  require_export_name(file);
  require_all_winners(run);
  if (file.extension() != ".json") return winners_header(run, file.stem(), origin_of(run));
  auto json = encode(origin_of(run));
  json["winners"] = encode(run.winners);
  json["single_choices"] = encode(run.single_choices);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace benchdock::host

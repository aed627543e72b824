// The file API is described in cmake-file-api(7).
#include "builds/making/cmake_build.hpp"

#include <algorithm>
#include <set>

#include "builds/command_words.hpp"
#include "support/json.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// These go in a file, because CMake warns of each unused variable on its command line.
Path write_presets(Path const& build) {
  auto file = build / ".cmake/benchdock.cmake";
  // export(PACKAGE) would offer this revision to the builds of others, and to the user's own.
  write_file(file, "set(CMAKE_EXPORT_NO_PACKAGE_REGISTRY ON CACHE INTERNAL \"\")\n");
  return file;
}

std::vector<std::string> configure_command(Path const& source, Path const& build,
                                           Recipe const& recipe) {
  std::vector<std::string> words{"cmake", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=Release"};
  bool const names_generator = !variable_or_empty("CMAKE_GENERATOR").empty() ||
                               std::ranges::any_of(recipe.cmake, [](std::string const& word) {
                                 return word.starts_with("-G") || word.starts_with("--preset");
                               });
  if (!names_generator && find_program("ninja")) words.emplace_back("-GNinja");
  words.insert(words.end(), {"-C", write_presets(build)});
  if (recipe.layouts) words.push_back("-DBENCHDOCK_LAYOUTS=" + std::to_string(*recipe.layouts));
  words.insert(words.end(), recipe.cmake.begin(), recipe.cmake.end());
  return words;
}

/// Returns the description of each target. A generator with several configurations gives Release.
std::vector<Json> read_targets(Path const& reply) {
  auto const read = [&](std::string const& name) { return Json::parse(read_file(reply / name)); };
  std::string newest;
  for (auto const& entry : std::filesystem::directory_iterator(reply)) {
    if (auto const name = entry.path().filename().string(); name.starts_with("index-"))
      newest = std::max(newest, name);
  }
  auto const configurations =
      read(read(newest).at("reply").at("codemodel-v2").at("jsonFile")).at("configurations");
  std::vector<Json> targets;
  for (auto const& configuration : configurations) {
    if (configurations.size() > 1 && configuration.at("name") != "Release") continue;
    for (auto const& target : configuration.at("targets"))
      targets.push_back(read(target.at("jsonFile")));
  }
  return targets;
}

bool sounds_like_benchmarks(std::string const& text) {
  auto const lowered = lower(text);
  return lowered.find("bench") != std::string::npos || lowered.find("perf") != std::string::npos;
}

/// Returns the options in CMake's cache that are off, and whose name or help speaks of benchmarks.
/// After them come those that speak of tests, with which benchmarks are often built.
std::vector<std::string> options_for_benchmarks(Path const& build) {
  std::vector<std::string> likely;
  std::vector<std::string> possible;
  std::string help;
  for (auto const& line : split(read_if_present(build / "CMakeCache.txt"), '\n')) {
    if (line.starts_with("//")) help += line;
    auto const type = line.find(":BOOL=");
    if (line.empty()) help.clear();
    if (line.starts_with("//") || type == std::string::npos || line.starts_with("CMAKE_")) continue;
    auto const name = line.substr(0, type);
    auto const value = lower(line.substr(line.find('=') + 1));
    bool const is_off = value == "off" || value == "false" || value == "no" || value == "0";
    // An option such as SKIP_BENCHMARKS works the other way round.
    bool const disables = std::ranges::any_of(split(lower(name), '_'), [](std::string const& word) {
      return word == "no" || word == "skip" || word == "disable" || word == "without";
    });
    if (is_off == disables) continue;
    auto const hint = "cmake: [-D" + name + (disables ? "=OFF]" : "=ON]");
    if (sounds_like_benchmarks(name + help)) {
      likely.push_back(hint);
    } else if (lower(name).find("test") != std::string::npos) {
      possible.push_back(hint);
    }
  }
  constexpr std::size_t max_of_each = 6;
  for (auto* const hints : {&likely, &possible})
    hints->resize(std::min(hints->size(), max_of_each));
  return concatenate({likely, possible});
}

}  // namespace

CMakeOutcome build_with_cmake(Path const& source, Path const& build, Recipe const& recipe,
                              Environment const& variables, BuildLog& log) {
  auto const api = build / ".cmake/api/v1";
  create_directories(api / "query");
  write_file(api / "query/codemodel-v2", "");
  log.run(configure_command(source, build, recipe), source, variables);

  CMakeOutcome outcome;
  std::set<std::string> names{"all"};
  Named<Path> executables;
  for (auto const& target : read_targets(api / "reply")) {
    names.insert(target.at("name").get<std::string>());
    if (target.at("type") != "MODULE_LIBRARY" && target.at("type") != "SHARED_LIBRARY" &&
        target.at("type") != "EXECUTABLE")
      continue;
    if (target.at("type") == "EXECUTABLE" && sounds_like_benchmarks(target.at("name")))
      executables.emplace_back(target.at("name"),
                               build / target.at("artifacts").at(0).at("path").get<std::string>());
    for (auto const& artifact : target.at("artifacts"))
      outcome.files.push_back((build / artifact.at("path").get<std::string>()).lexically_normal());
  }

  std::vector<std::string> words{"cmake", "--build", build, "--config", "Release"};
  if (variable_or_empty("CMAKE_BUILD_PARALLEL_LEVEL").empty())
    words.insert(words.end(), {"--parallel", std::to_string(usable_cpu_count())});
  for (auto const& target : recipe.targets) {
    if (names.contains(target)) {
      words.insert(words.end(), {"--target", target});
    } else {
      outcome.missing_targets.push_back(target);
    }
  }
  if (recipe.targets.empty() || outcome.missing_targets.size() < recipe.targets.size())
    log.run(words, source, variables);
  for (auto const& [name, file] : executables) {
    if (!exists(file)) outcome.hints.push_back("targets: [" + name + "]");
  }
  outcome.hints = concatenate({outcome.hints, options_for_benchmarks(build)});
  return outcome;
}

}  // namespace benchdock::host

// Warnings that say what to do next.
#include "engine/measure/advice.hpp"

#include <fmt/format.h>

#include <benchdock/keep.hpp>
#include <thread>

#include "stats/estimate.hpp"
#include "support/escape.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// The least of a few tries, in nanoseconds.
template <class Step>
double cost_of(int count, Step const& step) {
  double min_ns = std::numeric_limits<double>::infinity();
  for (int tries = 0; tries < 5; ++tries) {
    auto const began = Clock::now();
    for (auto left = count; left != 0; --left) step();
    min_ns = std::min(min_ns, Nanoseconds(Clock::now() - began).count() / count);
  }
  return min_ns;
}

/// The fourth field of /proc/loadavg counts the tasks that could run now, this one among them.
long other_running_tasks() {
  auto const fields = split(read_if_present("/proc/loadavg"), ' ');
  return fields.size() < 4 ? 0 : std::strtol(fields[3].c_str(), nullptr, 10) - 1;
}

}  // namespace

void warn_of_doubtful_time(Samples& samples) {
  auto const& totals = samples.totals;
  if (!samples.is_ok() || samples.clock != ClockKind::wall || totals.iterations == 0) return;
  static double const empty_loop_ns = cost_of(100'000, [] { asm volatile("" : : : "memory"); });
  static double const clock_ns = cost_of(200, [] { keep(Clock::now()); });
  if (estimate_mean(worker_means(samples.series)).value < 1.5 * empty_loop_ns) {
    samples.warnings.emplace_back(
        "it takes about as long as an empty loop, so it may have been optimised away; return the "
        "result from the body, and pass its inputs to benchdock::keep");
  } else if (auto const share = (totals.pauses + samples.slices) * clock_ns / totals.time_ns;
             share > 0.1) {
    samples.warnings.push_back(
        fmt::format("reading the clock is about {} of this time; give the body more work for each "
                    "input, or raise `iterations`",
                    format_percent(std::min(share, 1.0))));
  }
}

std::optional<std::string> busy_machine_warning() {
  auto const cpus = static_cast<long>(std::max(1U, std::thread::hardware_concurrency()));
  auto others = other_running_tasks();
  for (int looks = 0; looks < 8 && 2 * others >= cpus; ++looks) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    others = std::min(others, other_running_tasks());
  }
  if (2 * others < cpus) return std::nullopt;
  return fmt::format(
      "the machine is busy, with {} running on {}; verdicts hold, but take longer, and times may "
      "be high. Stop other work, or choose free CPUs with --cpus",
      count_of(others, "other task"), count_of(cpus, "CPU"));
}

std::string repeat_command(Instance const& instance, Settings const& settings, Side const& side) {
  std::vector<std::string> words;
  auto const add = [&](std::string const& flag, std::string const& value) {
    words.push_back(flag + " " + shell_word(value));
  };
  words.emplace_back("gdb --args");
  // The loader reads some variables only when a process starts.
  auto const variables = environment_for(side, settings);
  if (!variables.empty()) words.emplace_back("env");
  for (auto const& [name, value] : variables)
    words.push_back(shell_word(std::string(name).append("=").append(value)));
  words.push_back(shell_word(own_executable().string()) + " run --in-process");

  auto const plugin = plugin_of(instance.case_name);
  for (auto const& [name, path] : side.sources.files) {
    if (name == plugin || name == instance.impl_plugin) add("--plugin", path);
  }
  for (std::size_t i = 0; i + 1 < side.sources.folders.size(); ++i)
    add("--plugin-path", side.sources.folders[i]);
  add("--filter", instance.case_name);
  for (auto const& [name, value] : task_for(instance, settings).params) {
    add("--set", name + "=" + flag_item(to_text(value)));
  }
  for (auto const& [name, text] : changed_settings(settings)) {
    if (name != "env") add("--" + flag_of(name), text);
  }
  return join(words, " ");
}

}  // namespace benchdock::host

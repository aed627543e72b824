// What the parts of the engine share while they serve one request.
#pragma once

#include <stop_token>

#include "builds/making/build_log.hpp"
#include "engine/observer.hpp"
#include "supervisor/process_runner.hpp"

namespace benchdock::host {

struct Services {
  Runner& runner;
  Observer& observer;
  std::stop_token stop;
  std::optional<Clock::time_point> deadline;  // the end of the request's budget

  void warn_of_all(std::vector<std::string> const& warnings) const {
    for (auto const& warning : warnings) observer.on_warning(warning);
  }

  BuildEvents build_events() const {
    return {std::bind_front(&Observer::on_warning, &observer),
            std::bind_front(&Observer::on_notice, &observer),
            std::bind_front(&Observer::on_build_progress, &observer), stop};
  }
};

/// Returns the runner for the real machine, with what plugins print going to the observer.
inline std::unique_ptr<Runner> real_runner(Observer& observer, std::stop_token stop = {}) {
  return make_process_runner(
      [&observer](std::string_view lines) { observer.on_plugin_output(lines); }, std::move(stop));
}

}  // namespace benchdock::host

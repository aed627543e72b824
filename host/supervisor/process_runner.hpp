// The Runner for the real machine, whose workers are processes.
#pragma once

#include <stop_token>

#include "supervisor/runner.hpp"

namespace benchdock::host {

/// `on_output` receives what plugins print, in whole lines. Waiting for a worker ends with Stopped
/// once `stop` is set. Destroying the runner ends every process that its plugins have left behind.
/// Workers are killed if the thread that started them ends.
std::unique_ptr<Runner> make_process_runner(std::function<void(std::string_view)> on_output,
                                            std::stop_token stop);

}  // namespace benchdock::host

// The Runner for the real machine, whose workers are processes.
#pragma once

#include <stop_token>

#include "supervisor/runner.hpp"

namespace benchdock::host {

/// `on_output` receives what plugins print, in whole lines. Once a stop is requested through
/// `stop`, any wait for a worker throws Stopped. Destroying the runner ends every process that
/// plugins have left behind. Workers are killed if the thread that started them ends.
std::unique_ptr<Runner> make_process_runner(std::function<void(std::string_view)> on_output,
                                            std::stop_token stop);

}  // namespace benchdock::host

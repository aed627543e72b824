// Passes each of the engine's events to the console or the progress bar.
#include "cli/console_observer.hpp"

#include <unistd.h>

#include "cli/console.hpp"
#include "cli/signals.hpp"

namespace benchdock::host {

void ConsoleObserver::on_warning(std::string_view text) { print_warning(text); }

void ConsoleObserver::on_notice(std::string_view text) {
  print_to_stderr(std::string(text) + "\n");
}

void ConsoleObserver::on_plugin_output(std::string_view lines) { print_to_stderr(lines); }

void ConsoleObserver::on_build_progress(std::string const& line) {
  if (is_terminal(STDERR_FILENO)) show_status(line);
}

void ConsoleObserver::on_planned() {
  if (catches_signals_) catch_signals();
}

void ConsoleObserver::on_measuring(std::size_t instances) { progress_.emplace(instances); }

void ConsoleObserver::on_budget(Seconds left) {
  if (progress_) progress_->count_down(left);
}

void ConsoleObserver::on_group_progress(Group const& group, double share) {
  if (progress_) progress_->show(group, share);
}

void ConsoleObserver::on_waiting(Group const& group, Seconds waited) {
  if (progress_) progress_->show_wait(group, waited);
}

void ConsoleObserver::on_group_done(Group const& group, std::span<Result const> results) {
  if (progress_) progress_->finish(group, results);
}

void ConsoleObserver::on_job_progress(std::string const& line) {
  if (is_terminal(STDERR_FILENO)) {
    show_status(line);
  } else if (!line.empty()) {
    on_notice(line);
  }
}

}  // namespace benchdock::host

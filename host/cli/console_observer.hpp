// Shows the engine's progress and warnings on standard error.
#pragma once

#include "cli/progress.hpp"
#include "engine/observer.hpp"

namespace benchdock::host {

class ConsoleObserver final : public Observer {
 public:
  /// If `catches_signals` is true, signal handlers are installed when planning ends. Before that
  /// point there is nothing to save, so a signal may simply end the program.
  explicit ConsoleObserver(bool catches_signals = true) : catches_signals_(catches_signals) {}

  void on_warning(std::string_view text) override;
  void on_notice(std::string_view text) override;
  void on_plugin_output(std::string_view lines) override;
  void on_build_progress(std::string const& line) override;
  void on_planned() override;
  void on_measuring(std::size_t instances) override;
  void on_budget(Seconds left) override;
  void on_group_progress(Group const& group, double share) override;
  void on_waiting(Group const& group, Seconds waited) override;
  void on_group_done(Group const& group, std::span<Result const> results) override;
  void on_job_progress(std::string const& line) override;

 private:
  bool catches_signals_;
  std::optional<Progress> progress_;
};

}  // namespace benchdock::host

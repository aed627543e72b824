// Lets several threads report to an observer that expects one call at a time.
#pragma once

#include <mutex>

#include "engine/observer.hpp"

namespace benchdock::host {

class SerialObserver final : public Observer {
 public:
  explicit SerialObserver(Observer& inner) : inner_(inner) {}

  void on_warning(std::string_view text) override { pass(&Observer::on_warning, text); }
  void on_notice(std::string_view text) override { pass(&Observer::on_notice, text); }
  void on_plugin_output(std::string_view lines) override {
    pass(&Observer::on_plugin_output, lines);
  }
  void on_build_progress(std::string const& line) override {
    pass(&Observer::on_build_progress, line);
  }
  void on_planned() override { pass(&Observer::on_planned); }
  void on_measuring(std::size_t instances) override { pass(&Observer::on_measuring, instances); }
  void on_budget(Seconds left) override { pass(&Observer::on_budget, left); }
  void on_group_progress(Group const& group, double share) override {
    pass(&Observer::on_group_progress, group, share);
  }
  void on_waiting(Group const& group, Seconds waited) override {
    pass(&Observer::on_waiting, group, waited);
  }
  void on_group_done(Group const& group, std::span<Result const> results) override {
    pass(&Observer::on_group_done, group, results);
  }
  void on_job_progress(std::string const& line) override { pass(&Observer::on_job_progress, line); }

 private:
  void pass(auto event, auto const&... values) {
    std::scoped_lock const lock(mutex_);
    (inner_.*event)(values...);
  }

  Observer& inner_;
  std::mutex mutex_;
};

}  // namespace benchdock::host

// --in-process: no worker, so that a debugger or a profiler sees the case.
#include <cstdlib>

#include "engine/measure/calibration.hpp"
#include "engine/measure/group.hpp"
#include "support/machine.hpp"

namespace benchdock::host {
namespace {

class InProcessChannel final : public SupervisorChannel {
 public:
  InProcessChannel(Settings const& settings, Samples& samples, bool only_checks)
      : settings_(settings), samples_(samples), only_checks_(only_checks), calibrator_(settings) {}

  void enter(Phase /*phase*/) override {}

  Grant begin(Traits const& traits) override {
    calibrator_.begin_worker(traits, settings_.time, false, random_);
    return grant_ = calibrator_.next(random_);
  }

  Grant next(Slice const& finished) override {
    if (only_checks_) return {};
    if (calibrator_.is_warm()) samples_.add_slice(0, grant_, finished);
    calibrator_.record(grant_, finished);
    return grant_ = calibrator_.is_done() ? Grant{} : calibrator_.next(random_);
  }

 private:
  Settings const& settings_;
  Samples& samples_;
  bool only_checks_;
  IterationCalibrator calibrator_;
  Grant grant_;
  std::mt19937_64 random_{std::random_device()()};
};

}  // namespace

std::vector<Samples> measure_in_process(Group const& group, Launcher& launcher, bool only_checks) {
  auto const& settings = *group.settings;
  auto const cpus_before = allowed_cpus();
  if (!settings.cpus.empty()) set_affinity(settings.cpus);
  for (auto const& [name, value] : settings.env) ::setenv(name.c_str(), value.c_str(), 1);

  std::vector<Samples> all(group.members.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    auto const began = Clock::now();
    InProcessChannel channel(settings, all[i], only_checks);
    registry().set_sources(launcher.side(group.members[i]).sources);
    all[i].add_worker_result(run_task(task_for(group.members[i], settings), channel));
    all[i].wall_seconds = Seconds(Clock::now() - began).count();
  }
  set_affinity(cpus_before);
  return all;
}

}  // namespace benchdock::host

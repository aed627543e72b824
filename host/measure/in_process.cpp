// --in-process: no worker, so that a debugger or a profiler sees the case.
#include <cstdlib>

#include "base/machine.hpp"
#include "measure/group.hpp"
#include "measure/pace.hpp"

namespace benchdock::host {
namespace {

class OwnPacer final : public Pacer {
 public:
  OwnPacer(Settings const& settings, Samples& samples, bool only_checks)
      : settings_(settings), samples_(samples), only_checks_(only_checks), pace_(settings) {}

  void enter(Phase /*phase*/) override {}

  Grant begin(Traits const& traits) override {
    pace_.begin_worker(traits, settings_.time, false, random_);
    return grant_ = pace_.next(random_);
  }

  Grant next(Slice const& finished) override {
    if (only_checks_) return {};
    if (pace_.is_warm()) samples_.add_slice(0, grant_, finished);
    pace_.record(grant_, finished);
    return grant_ = pace_.is_done() ? Grant{} : pace_.next(random_);
  }

 private:
  Settings const& settings_;
  Samples& samples_;
  bool only_checks_;
  Pace pace_;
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
    OwnPacer pacer(settings, all[i], only_checks);
    registry().set_sources(launcher.side(group.members[i]).sources);
    all[i].add_ending(run_task(task_for(group.members[i], settings), pacer));
    all[i].wall_seconds = Seconds(Clock::now() - began).count();
  }
  set_affinity(cpus_before);
  return all;
}

}  // namespace benchdock::host

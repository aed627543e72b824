// A fixture for tests that call the engine as a front end does, on a simulated machine.
#pragma once

#include "engine/run.hpp"
#include "host/engine/simulated_machine.hpp"
#include "model/layouts.hpp"
#include "support/product.hpp"

namespace benchdock::host {

class EngineTest : public product::ProductTest, public Observer {
 protected:
  /// Installs the plugin `demo`, and returns a request to run all of its cases.
  RunRequest run_of(Named<SimulatedCase> cases) {
    machine.install(folder() / "demo.so", {"demo", std::move(cases)});
    return {.selection = {.plugins = {folder() / "demo.so"}}};
  }

  /// Installs two builds of the plugin `demo`, with layouts, and returns a request to compare them.
  RunRequest comparison_of(Named<SimulatedCase> before, Named<SimulatedCase> after) {
    machine.install(folder() / "old.so", {"demo", std::move(before), "01", default_layouts});
    machine.install(folder() / "new.so", {"demo", std::move(after), "02", default_layouts});
    return {.mode = Mode::compare, .sides = {folder() / "old.so", folder() / "new.so"}};
  }

  /// Returns `count` cases named case0, case1 and so on.
  static Named<SimulatedCase> copies(SimulatedCase const& behaviour, int count) {
    Named<SimulatedCase> cases;
    for (int i = 0; i < count; ++i) cases.emplace_back("case" + std::to_string(i), behaviour);
    return cases;
  }

  Results run(RunRequest const& request) {
    return host::run(request, *this, stop.get_token(), machine);
  }

  std::ptrdiff_t workers_of(std::string const& case_name) const {
    return std::ranges::count(machine.started(), case_name);
  }

  void on_notice(std::string_view text) override { events.emplace_back(text); }
  void on_measuring(std::size_t instances) override {
    events.push_back("measuring " + std::to_string(instances));
  }
  void on_group_done(Group const& group, std::span<Result const> /*results*/) override {
    events.push_back(group.name);
  }

  SimulatedMachine machine;
  std::stop_source stop;
  std::vector<std::string> events;
};

}  // namespace benchdock::host

// The state of one instance while its case's function runs.
#pragma once

#include <atomic>

#include "protocol/channel.hpp"
#include "worker/judge/judge.hpp"
#include "worker/runtime/fixtures.hpp"
#include "worker/runtime/meter.hpp"
#include "worker/runtime/single_times.hpp"

/// The object behind the ABI's bd_state handle. Its methods implement the bd_host functions of the
/// same names, and throw Error on failure.
struct bd_state {
  bd_state(benchdock::host::CaseTask const& task, std::string op,
           benchdock::host::SupervisorChannel& channel);

  bd_value const* parameter(std::string_view name);
  bd_value const* setting(std::string_view name);
  void set_option(std::string_view name, bd_value const& value);
  std::string_view fixture(std::string const& key, benchdock::host::Fixtures::Make const& make);
  void set_counter(std::string const& name, double value);
  void set_metric(std::string const& name, double value, std::int32_t better, std::string unit);
  void set_context(std::string const& name, bd_value const& value);
  void conclude(bd_status status, std::string const& message);

  std::int64_t next_slice();
  void pause_clock() { meter_.pause(); }
  void resume_clock();
  void report_time(std::int32_t clock, double nanoseconds, std::int64_t iterations);
  void measure_call(bd_call& call);

  benchdock::host::Judge& judge() { return judge_; }

  /// Returns the worker result. Call it after the case's function has returned `status`.
  benchdock::host::WorkerResult finish(bd_status status);

 private:
  enum class Stage { set_up, rewarming, timing, done };

  bd_plugin const& plugin() const;
  std::int64_t begin_measuring();
  std::int64_t begin_turn(benchdock::host::Grant const& grant);
  std::int64_t begin_run(Stage stage, std::int64_t count);
  std::int64_t end_run();
  void note_heap_use();
  double mean_ns() const { return timed_.iterations > 0 ? timed_.time_ns / timed_.iterations : 0; }
  void time_on_cpu(bd_call& call);
  void require_memory(double bytes) const;

  benchdock::host::CaseTask const& task_;
  benchdock::host::SupervisorChannel& channel_;
  benchdock::host::Judge judge_;
  benchdock::host::Named<benchdock::host::HeldValue> params_;
  std::map<std::string, benchdock::host::HeldValue, std::less<>> settings_;
  benchdock::host::Fixtures fixtures_;
  benchdock::host::Meter meter_;
  benchdock::host::Traits traits_;
  benchdock::host::Grant grant_;
  benchdock::host::Slice rewarm_;
  benchdock::host::Slice
      timed_;  // sums over the timed slices that ran on the wall clock throughout
  Stage stage_ = Stage::set_up;
  bool cold_cache_;
  std::int64_t single_iterations_left_ =
      0;  // in a slice whose iterations are handed out one by one
  std::optional<benchdock::host::SingleTimes> single_times_;
  HeapUse heap_use_{};
  double counted_iterations_ = 0;
  bool has_served_purpose_ = false;  // a worker that does not measure has done its job

  std::mutex mutex_;  // guards result_ and settings_
  benchdock::host::WorkerResult result_;
  std::atomic<bool> is_concluded_ = false;
};

// The State that a case is given: its parameters, the timed loop, and ways to report and check.
#pragma once

#include <benchdock/detail/input_batch.hpp>
#include <benchdock/fixture.hpp>
#include <benchdock/keep.hpp>
#include <benchdock/value.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

class Outcome;

/// Which way a metric improves.
enum class Better { lower = BD_BETTER_LOWER, higher = BD_BETTER_HIGHER };

/// One instance of a case, in one worker. A case must call a measuring function exactly once.
class State {
 public:
  explicit State(bd_state* state) : state_(state) {}

  /// Returns a parameter as bool, std::string, or any number type that can hold its value.
  template <class T>
  T get(Name name) const {
    auto const* const value = detail::host->parameter(state_, name.c_str());
    return detail::value_as<T>(value, "parameter", name.c_str());
  }

  /// Returns the seed for inputs, which is the same for all variants and both sides of a
  /// comparison.
  std::uint64_t seed() const { return setting<std::uint64_t>("seed"); }
  int threads() const { return setting<int>("threads"); }

  /// These set how many items or bytes one iteration handles. The reported rates come from them.
  void set_items(Value const& count) { set_option("items", count); }
  void set_bytes(Value const& count) { set_option("bytes", count); }
  /// Counts floating-point operations, of which a fused multiply-add is two.
  void set_flops(Value const& count) { set_option("flops", count); }

  template <class Number>
  void set_counter(Name name, Number value) {
    detail::host->set_counter(state_, name.c_str(), static_cast<double>(value));
  }

  /// Sets a counter that gets a verdict, as the time does. A unit of time or of bytes, such as "ms"
  /// or "B/s", is scaled in reports.
  template <class Number>
  void set_metric(Name name, Number value, Better better, Name unit = "") {
    detail::succeeded(detail::host->set_metric(state_, name.c_str(), static_cast<double>(value),
                                               static_cast<std::int32_t>(better), unit.c_str()));
  }

  /// Skips the instance if the machine has fewer than `bytes` of memory free.
  void need_memory(Value const& bytes) { set_option("memory", bytes); }

  /// Has an op timed on this one input, even if the branch predictor learns it.
  void one_input() { set_option("one_input", true); }

  /// Empties the CPU's caches, untimed, before each iteration.
  void cold_cache() { set_option("cold_cache", true); }

  /// Also reports the number and the bytes of an iteration's allocations. An extra, untimed worker
  /// counts them.
  void count_allocations() { set_option("count_allocations", true); }

  /// Returns a folder for caching files that are slow to make. All workers and runs of this build
  /// of the plugin share it, so write each file under a temporary name and rename it when complete.
  std::string cache_dir() const { return setting<std::string>("cache_dir"); }

  /// Returns the folder of the data that came with the plugin.
  std::string data_dir() const { return setting<std::string>("data_dir"); }

  /// Returns a read-only view of what `make()` returns: a std::string_view of a std::string, or a
  /// View of a std::vector. Only one worker of the run calls `make`, so the key must tell apart all
  /// that `make` depends on, such as a parameter. Each seed has fixtures of its own.
  template <class Make>
  auto fixture(Name key, Make&& make) const {
    return detail::obtain_fixture(state_, key.c_str(), [&]() -> decltype(auto) { return make(); });
  }

  /// Times `body()`, and stops the optimiser from removing its result or its writes. If `body` is
  /// an OpCall, times the call on its own device, and checks it by the op's rule before and after.
  template <class Body>
  void measure(Body&& body) {
    if constexpr (std::is_base_of_v<Outcome, std::decay_t<Body>>) {
      if (!failed()) detail::succeeded(detail::host->measure_call(state_, body.raw()));
    } else if constexpr (std::is_invocable_v<Body&>) {
      keep(&body);  // Stops the compiler from treating the body's captures as constants.
      while (auto count = next_slice()) {
        for (; count != 0; --count) detail::run_kept(body);
      }
    } else {
      static_assert(detail::never<Body>, "benchdock: measure(body) calls body with no argument");
    }
  }

  /// Times `body(input)` on a fresh input each time. Making and destroying inputs is untimed.
  template <class Make, class Body>
  void measure(Make&& make_input, Body&& body) {
    if constexpr (!std::is_invocable_v<Make&>) {
      static_assert(detail::never<Make>, "benchdock: make_input is called with no argument");
    } else if constexpr (std::is_void_v<std::invoke_result_t<Make&>>) {
      static_assert(detail::never<Make>, "benchdock: make_input must return the input");
    } else {
      using Input = std::decay_t<std::invoke_result_t<Make&>>;
      if constexpr (std::is_invocable_v<Body&, Input&&>) {
        measure_on_inputs<Input&&>(make_input, body);
      } else if constexpr (std::is_invocable_v<Body&, Input&>) {
        measure_on_inputs<Input&>(make_input, body);
      } else {
        static_assert(detail::never<Body>, "benchdock: body must take what make_input returns");
      }
    }
  }

  /// Times `body(count)`, which does `count` iterations itself.
  template <class Body>
  void measure_batch(Body&& body) {
    if constexpr (std::is_invocable_v<Body&, std::int64_t>) {
      keep(&body);
      while (auto count = next_slice()) detail::run_kept(body, count);
    } else {
      static_assert(detail::never<Body>, "benchdock: measure_batch calls body with a count");
    }
  }

  /// Measures with the body's own clock: `body()` returns its time as a std::chrono::duration.
  template <class Body>
  void measure_manual(Body&& body) {
    using Time = std::chrono::duration<double, std::nano>;
    if constexpr (std::is_invocable_r_v<Time, Body&>) {
      measure_batch([&](std::int64_t count) {
        Time total{};
        for (auto left = count; left != 0; --left) total += body();
        detail::host->report_time(state_, BD_CLOCK_MANUAL, total.count(), count);
      });
    } else {
      static_assert(detail::never<Body>,
                    "benchdock: measure_manual's body returns a std::chrono::duration");
    }
  }

  /// Records a fact about the machine or the build in the results, such as the instruction set.
  void set_fact(char const* name, Value const& value) const {
    detail::host->set_context(state_, name, &value.raw());
  }

  /// Ends the case as `wrong` unless `ok`. In a plugin without exceptions, the case must return
  /// when this returns false.
  bool require(bool ok, std::string_view what) {
    if (!ok) end(BD_WRONG, std::string(what));
    return ok;
  }

  /// Ends the case as `skipped`. In a plugin without exceptions, the case must then return.
  void skip(std::string_view why) { end(BD_SKIPPED, std::string(why)); }

  /// For plugins built without exceptions: true after a failure or a skip. The case should then
  /// return.
  bool failed() const { return detail::has_failed(); }

  bd_state* raw() const { return state_; }

 private:
  template <class T>
  T setting(char const* name) const {
    return detail::value_as<T>(detail::host->setting(state_, name), "setting", name);
  }

  [[gnu::noinline]] void set_option(char const* name, Value const& value) {
    detail::succeeded(detail::host->set_option(state_, name, &value.raw()));
  }

  // Tells the worker runtime before throwing, so that a `catch (...)` in the case cannot hide the
  // status.
  [[gnu::cold]] void end(bd_status status, std::string const& message) {
    if (failed()) return;
    detail::host->conclude(state_, status, message.c_str());
    detail::raise(status, message);
  }

  std::int64_t next_slice() { return failed() ? 0 : detail::host->next_slice(state_); }

  template <class Reference, class Make, class Body>
  void measure_on_inputs(Make& make_input, Body& body) {
    detail::InputBatch<std::decay_t<Reference>> batch;
    keep(&body);
    while (auto count = next_slice()) {
      for (; count != 0; count -= batch.size()) {
        detail::host->pause_clock(state_);
        batch.refill(make_input, count);
        keep(batch);
        detail::host->resume_clock(state_);
        for (auto& slot : batch) detail::run_kept(body, static_cast<Reference>(slot->input));
      }
    }
  }

  bd_state* state_;
};

}  // namespace benchdock
#pragma GCC visibility pop

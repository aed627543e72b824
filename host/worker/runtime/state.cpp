// The worker's side of measuring: it waits for a grant, has the case run a slice, and sends the
// slice to the supervisor.
#include "worker/runtime/state.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/metric_table.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"
#include "worker/judge/spot_check.hpp"
#include "worker/runtime/cache_folder.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/mapped_files.hpp"
#include "worker/runtime/peak_memory.hpp"

namespace host = benchdock::host;

bd_state::bd_state(host::CaseTask const& task, std::string op, host::SupervisorChannel& channel)
    : task_(task),
      channel_(channel),
      judge_(task, std::move(op), channel),
      cold_cache_(task.cold_cache) {
  for (auto const& [name, value] : task.params) params_.emplace_back(name, value);
  settings_.emplace("seed", host::Scalar(task.seed));
  settings_.emplace("threads", host::Scalar(std::int64_t{task.threads}));
  settings_.emplace("device", host::Scalar(std::int64_t{task.device}));
  settings_.emplace("gpu_cache", host::Scalar(task.gpu_cache));
}

bd_value const* bd_state::parameter(std::string_view name) {
  if (name == "impl") judge_.note_impl_read();
  auto const* const held = host::find_named(params_, name);
  return held != nullptr ? &held->raw() : nullptr;
}

bd_plugin const& bd_state::plugin() const {
  return host::registry().load(host::plugin_of(task_.case_name));
}

std::string_view bd_state::fixture(std::string const& key, host::Fixtures::Make const& make) {
  if (stage_ == Stage::rewarming || stage_ == Stage::timing)
    host::raise_error("ask for a fixture before measuring, and not in the timed body");
  // The audit runs a case with seeds of its own, so the seed is the task's.
  auto const scope =
      plugin().info.name + " " + task_.fixture_scope + " " + std::to_string(task_.seed);
  return fixtures_.obtain(plugin().fixture_prefix, scope, key, make);
}

bd_value const* bd_state::setting(std::string_view name) {
  std::lock_guard const lock(mutex_);
  if (name == "cache_dir" && !settings_.contains(name))
    settings_.emplace(name, host::Scalar(host::make_cache_folder(plugin().info).string()));
  if (name == "data_dir") {
    if (plugin().data_folder.empty())
      host::raise_error(
          "the plugin has no data. List that under DATA in benchdock_add_plugin, and keep the file "
          "NAME.suite beside each copy of NAME.so");
    settings_.emplace(name, host::Scalar(plugin().data_folder.string()));
  }
  auto const* const held = host::find_named(settings_, name);
  return held != nullptr ? &held->raw() : nullptr;
}

void bd_state::set_option(std::string_view name, bd_value const& value) {
  auto const amount = [&] {
    double number = 0;
    if (benchdock::detail::read(value, number) && std::isfinite(number) && number >= 0)
      return number;
    host::raise_error(fmt::format("{} must be a finite number, and not negative", name));
  };
  bool const is_true = value.kind == BD_BOOLEAN && value.as.integer != 0;
  std::lock_guard const lock(mutex_);
  if (name == "items") result_.items = amount();
  if (name == "bytes") result_.bytes = amount();
  if (name == "flops") result_.flops = amount();
  if (name == "one_input" && is_true) judge_.keep_one_input();
  if (name == "memory") require_memory(amount());
  if (name == "concurrency") result_.concurrency = std::llround(std::clamp(amount(), 1.0, 1e9));
  if (name == "original_name" && value.kind == BD_TEXT)
    result_.original_name = host::or_empty(value.as.text);
  if (name == "repeats_setup") traits_.repeats_setup = is_true;
  if (name == "count_allocations") traits_.counts_allocations = is_true;
  if (name == "cold_cache") cold_cache_ = is_true;
}

void bd_state::require_memory(double bytes) const {
  // Prefer the supervisor's limit to the memory that is free now. Other workers of the group may be
  // holding memory, but the supervisor runs fewer of them at once when it is short.
  auto const limit = task_.memory_limit > 0 ? task_.memory_limit : host::available_memory();
  if (bytes <= static_cast<double>(limit)) return;
  throw benchdock::Error(
      BD_SKIPPED, fmt::format("needs {} of memory, and there is {}", host::format_bytes(bytes),
                              host::format_bytes(limit)));
}

void bd_state::set_counter(std::string const& name, double value) {
  std::lock_guard const lock(mutex_);
  host::set_named(result_.counters, name, value);
}

void bd_state::set_metric(std::string const& name, double value, std::int32_t better,
                          std::string unit) {
  if (name.empty() || name.find('=') != std::string::npos)
    host::raise_error("a metric needs a name, which cannot hold =");
  if (host::find_builtin(name) != nullptr)
    host::raise_error("the metric " + name + " is built in; give the case's own another name");
  if (better != BD_BETTER_LOWER && better != BD_BETTER_HIGHER)
    host::raise_error("the metric " + name + " must say whether lower or higher is better");
  set_counter(name, value);
  std::lock_guard const lock(mutex_);
  if (host::find_by_name(result_.declared, name) == nullptr)
    result_.declared.push_back({name, std::move(unit), static_cast<host::Better>(better)});
}

void bd_state::set_context(std::string const& name, bd_value const& value) {
  std::lock_guard const lock(mutex_);
  if (auto const scalar = host::as_scalar(value)) host::set_named(result_.facts, name, *scalar);
}

void bd_state::conclude(bd_status status, std::string const& message) {
  std::lock_guard const lock(mutex_);
  if (status == BD_OK || is_concluded_.exchange(true)) return;
  result_.status = host::status_after(status);
  result_.message = message.substr(0, 4096);
}

std::int64_t bd_state::next_slice() {
  if (single_times_ && (stage_ == Stage::rewarming || stage_ == Stage::timing)) {
    pause_clock();
    single_times_->end_iteration(meter_);
  }
  if (single_iterations_left_ > 0 && !is_concluded_) {
    --single_iterations_left_;
    pause_clock();
    resume_clock();
    return 1;
  }
  if (stage_ == Stage::rewarming || stage_ == Stage::timing) return end_run();
  if (stage_ == Stage::done)
    host::raise_error("the case measures more than once; make each measure a case");
  return is_concluded_ ? 0 : begin_measuring();
}

void bd_state::resume_clock() {
  if (cold_cache_) host::evict_caches();
  meter_.resume();
}

void bd_state::report_time(std::int32_t clock, double nanoseconds, std::int64_t iterations) {
  if (clock < BD_CLOCK_WALL || clock > BD_CLOCK_MANUAL || !(nanoseconds >= 0) ||
      std::isinf(nanoseconds) || iterations < 0) {
    host::raise_error(
        fmt::format("the case reported {} ns for {} iterations; a time is finite and not negative",
                    nanoseconds, iterations));
  }
  meter_.report(clock, nanoseconds, iterations);
}

std::int64_t bd_state::begin_measuring() {
  if (task_.purpose == host::Purpose::collecting)
    throw benchdock::Error(BD_SKIPPED, "this worker measures nothing");
  judge_.before_body();
  if (task_.times_singly) single_times_.emplace();
  traits_.is_threaded = result_.concurrency > 1;
  traits_.holds_gpu =
      host::find_named(result_.facts, "gpu.name") != nullptr || host::has_cuda_driver();
  return begin_turn(channel_.begin(traits_));
}

std::int64_t bd_state::begin_turn(host::Grant const& grant) {
  grant_ = grant;
  rewarm_ = {};
  if (grant.count == 0) {
    stage_ = Stage::done;
    host::note_child_memory();
    judge_.after_body(mean_ns());
    return 0;
  }
  if (grant.rewarm > 0 && !cold_cache_) return begin_run(Stage::rewarming, grant.rewarm);
  return begin_run(Stage::timing, grant.count);
}

std::int64_t bd_state::begin_run(Stage stage, std::int64_t count) {
  stage_ = stage;
  meter_.start();
  bool const finds_heap_peak = task_.counts_allocations && grant_.is_warm_up != 0;
  if (!cold_cache_ && !single_times_ && !finds_heap_peak) return count;
  single_iterations_left_ = count - 1;
  if (cold_cache_) {
    pause_clock();
    resume_clock();
  }
  return 1;
}

/// The warm-up gives the peak of single iterations, and the slice after it gives the counts.
void bd_state::note_heap_use() {
  auto const use = meter_.heap().take();
  if (grant_.is_warm_up != 0) {
    heap_use_.peak_bytes = use.peak_bytes;
  } else {
    heap_use_ = {use.allocations, use.bytes, heap_use_.peak_bytes};
    counted_iterations_ = static_cast<double>(grant_.count);
  }
}

std::int64_t bd_state::end_run() {
  auto slice = meter_.stop();
  if (is_concluded_) return 0;
  if (task_.counts_allocations) note_heap_use();
  if (single_times_)
    single_times_->end_slice(slice, stage_ == Stage::timing && grant_.is_warm_up == 0);
  if (stage_ == Stage::rewarming) {
    rewarm_ = slice;
    return begin_run(Stage::timing, grant_.count);
  }
  if (!meter_.was_reported()) slice.iterations = static_cast<double>(grant_.count);
  if (grant_.is_warm_up == 0 && slice.pauses == 0 && clock_of(slice) == host::ClockKind::wall) {
    timed_.iterations += slice.iterations;
    timed_.time_ns += slice.time_ns;
  }
  slice.rewarm_elapsed_ns = rewarm_.elapsed_ns;
  slice.rewarm_cpu_ns = rewarm_.thread_cpu_ns;
  return begin_turn(channel_.next(slice));
}

void bd_state::time_on_cpu(bd_call& call) {
  std::optional<host::SpotCheck> check;
  if (judge_.audits(call) && !cold_cache_) check.emplace(call, task_.audit.value().seed);
  std::function<void(bool)> const set_clock = [this](bool runs) {
    runs ? resume_clock() : pause_clock();
  };
  while (auto count = next_slice()) {
    if (auto* const rotation = judge_.rotation()) {
      rotation->run(count, set_clock, check ? &*check : nullptr);
    } else if (check) {
      check->run(count, set_clock);
    } else {
      for (; count != 0; --count) call.run();
    }
  }
}

void bd_state::measure_call(bd_call& call) {
  has_served_purpose_ = judge_.serve_purpose(call);
  if (has_served_purpose_) throw benchdock::Error(BD_SKIPPED, "this worker measures nothing");
  std::unique_ptr<host::Judge, void (*)(host::Judge*)> const ends_rotation(
      &judge_, [](host::Judge* judge) { judge->end_rotation(); });
  judge_.before_call(call);
  result_.has_doubles = false;
  host::for_each_tensor(call.arguments().raw(), [&](benchdock::AnyTensor const& tensor) {
    if (tensor.dtype() == benchdock::dtype_of<double>()) result_.has_doubles = true;
  });
  if (auto const* const device = call.device()) {
    auto const launch = [](void* work) {
      return host::guarded([&] { static_cast<bd_call*>(work)->run(); });
    };
    host::require_ok(device->measure(device->user, this, launch, &call));
  } else {
    time_on_cpu(call);
  }
  if (!is_concluded_) judge_.after_call(call, mean_ns());
}

host::WorkerResult bd_state::finish(bd_status status) {
  if (has_served_purpose_) {
    host::WorkerResult served;
    judge_.report(served);
    return served;
  }
  if (status != BD_OK) {
    host::guarded([&] { host::raise_failure(status); });
    conclude(status, host::last_failure());
  } else if (stage_ == Stage::set_up) {
    conclude(BD_ERROR, "the case never measures; call state.measure, or state.skip");
  } else if (stage_ != Stage::done) {
    conclude(BD_ERROR, "the case left its measuring loop before the last slice");
  }
  std::lock_guard const lock(mutex_);
  if (single_times_) result_.latencies = single_times_->counts();
  if (counted_iterations_ > 0)
    host::report_heap_use(meter_.heap().totals(), heap_use_, counted_iterations_, true, result_);
  judge_.report(result_);
  return result_;
}

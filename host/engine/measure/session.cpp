// Sends a worker its requests, and records its result or its failure in the samples.
#include "engine/measure/session.hpp"

#include "engine/measure/layouts.hpp"
#include "engine/work/work.hpp"

namespace benchdock::host {

template <class T, class Request>
std::optional<T> Session::exchange(Request const& request) {
  if (!is_open()) return std::nullopt;
  auto const began = launcher_.runner().now();
  std::optional<T> answer;
  try {
    auto reply = request();
    if (auto* const done = std::get_if<JobResult>(&reply)) {
      close(std::move(*done));
    } else {
      answer = std::get<T>(reply);
    }
  } catch (WorkerFailure const& failure) {
    if (!is_failure(samples_.worker_result.status)) samples_.fault = failure.fault;
    samples_.fail(failure.status, failure.what());
    failed_in_reused_worker_ = is_reused_;
    worker_.reset();
  }
  samples_.wall_seconds += Seconds(launcher_.runner().now() - began).count();
  return answer;
}

std::optional<Traits> Session::start(Job const& job, Environment const& variables,
                                     FindPlugin const& find_plugin, Limits const& limits) {
  auto const began = launcher_.runner().now();
  worker_ = launcher_.take_idle(reuse_key_);
  is_reused_ = is_open();
  if (!is_reused_)
    worker_ = launcher_.runner().start_worker(launcher_.worker_program(instance_), variables,
                                              find_plugin);
  auto const traits = exchange<Traits>([&] { return worker_->start(job, limits); });
  samples_.last_start_seconds = Seconds(launcher_.runner().now() - began).count();
  holds_gpu_ = traits && traits->holds_gpu;
  return traits;
}

std::optional<Slice> Session::run_slice(Grant const& grant) {
  return exchange<Slice>([&] { return worker_->grant(grant); });
}

void Session::finish() {
  if (!run_slice({})) return;
  samples_.fail(Status::error, "the case went on measuring after its last slice");
  worker_.reset();
}

void Session::close(JobResult done) {
  auto& worker_result = done.worker_result;
  // A script's worker is reused, so it may hold a native plugin from before. Its code is not timed.
  if (launcher_.script_of(instance_).empty())
    note_unswept_files(worker_result.files, launcher_.layouts(), samples_.layouts);
  auto const& plugin = *launcher_.plugins_of(instance_).front();
  auto const& work = work_of(plugin);
  worker_result.files =
      work.files(plugin, launcher_.setup(instance_), std::move(worker_result.files));
  for (auto& file : worker_result.files) file.path = launcher_.layouts().original_of(file.path);
  if (auto const swapped = launcher_.find_swapped(instance_, worker_result.files)) {
    worker_result.status = Status::error;
    worker_result.message = *swapped +
                            " is another build than the plugin loaded at the start, and two builds "
                            "are never mixed; run again, or try --layouts 1";
  }
  if (auto const changed = launcher_.find_changed(worker_result.files)) {
    worker_result.status = Status::error;
    worker_result.message =
        *changed + " has changed during the run, and two builds are never mixed; run again";
  }
  // A worker is not reused after a failure, which may have left the process in any state.
  // Nor is one kept that holds a GPU, which the next worker may need whole.
  bool const is_reusable = !is_failure(worker_result.status) && !reuse_key_.empty() && !holds_gpu_;
  work.record(instance_, plugin, std::move(done), worker_->was_suspended(), samples_);
  auto worker = std::move(worker_);
  if (is_reusable) {
    launcher_.release(std::move(worker), instance_, reuse_key_,
                      work.abilities().runs_in_worker ? 0 : samples_.peak_memory_bytes);
  } else if (!is_failure(samples_.worker_result.status)) {
    worker->retire();
  }
}

}  // namespace benchdock::host

// Turns a worker's answers, or its death, into samples.
#include "measure/session.hpp"

namespace benchdock::host {

template <class T, class Request>
std::optional<T> Session::exchange(Request const& request) {
  if (!is_open()) return std::nullopt;
  auto const began = Clock::now();
  std::optional<T> answer;
  try {
    auto reply = request();
    if (auto* const done = std::get_if<Done>(&reply)) {
      close(std::move(done->ending));
    } else {
      answer = std::get<T>(reply);
    }
  } catch (Death const& death) {
    if (!is_failure(samples_.ending.status)) samples_.fault = death.fault;
    samples_.fail(death.status, death.what());
    died_in_spare_ = is_spare_;
    worker_.reset();
  }
  samples_.wall_seconds += Seconds(Clock::now() - began).count();
  return answer;
}

std::optional<Traits> Session::start(Job const& job, Environment const& variables,
                                     Limits const& limits) {
  auto const began = Clock::now();
  worker_ = launcher_.take_spare(spare_key_);
  is_spare_ = is_open();
  if (!is_spare_) worker_ = std::make_unique<Worker>(variables);
  auto const traits = exchange<Traits>([&] { return worker_->start(job, limits); });
  samples_.last_start_seconds = Seconds(Clock::now() - began).count();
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

void Session::close(Ending ending) {
  if (auto const changed = launcher_.find_changed(ending.files)) {
    ending.status = Status::error;
    ending.message =
        *changed + " has changed during the run, and two builds are never mixed; run again";
  }
  // A failure may have left the process in any state.
  bool const is_reusable = !is_failure(ending.status) && !spare_key_.empty();
  samples_.add_ending(std::move(ending));
  auto worker = std::move(worker_);
  if (is_reusable) {
    launcher_.release(std::move(worker), instance_, spare_key_);
  } else if (!is_failure(samples_.ending.status)) {
    worker->retire();
  }
}

}  // namespace benchdock::host

// Hands an action to all the lanes' threads, and waits until each has done it.
#include "engine/schedule/lanes.hpp"

namespace benchdock::host {

Lanes::Lanes(std::vector<int> const& cpus, Launcher const& launcher) {
  for (int const cpu : cpus) {
    threads_.emplace_back([this, cpu, own = launcher.for_lane(Lane{cpu, cpus.size()})](
                              std::stop_token const& stop) mutable {
      Bench bench(std::move(own));
      bench.launcher.runner().set_affinity({cpu});
      serve(stop, bench);
    });
  }
}

void Lanes::serve(std::stop_token const& stop, Bench& bench) {
  std::unique_lock lock(mutex_);
  for (std::size_t done = 0; changed_.wait(lock, stop, [&] { return actions_ > done; }); ++done) {
    lock.unlock();
    std::exception_ptr error;
    try {
      (*action_)(bench);
    } catch (...) {
      error = std::current_exception();
      has_failed_ = true;
    }
    lock.lock();
    if (!error_) error_ = std::move(error);
    if (--busy_ == 0) changed_.notify_all();
  }
}

void Lanes::on_each_lane(std::function<void(Bench&)> const& action) {
  std::unique_lock lock(mutex_);
  action_ = &action;
  ++actions_;
  busy_ = count();
  changed_.notify_all();
  changed_.wait(lock, [&] { return busy_ == 0; });
  if (has_failed_.exchange(false)) std::rethrow_exception(std::exchange(error_, {}));
}

void Lanes::for_each(std::size_t steps, Step const& step) {
  std::atomic<std::size_t> next = 0;
  on_each_lane([&](Bench& bench) {
    for (auto index = next++; index < steps && !has_failed_; index = next++) step(index, bench);
  });
}

}  // namespace benchdock::host

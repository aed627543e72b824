// Turns the failures of a program or a command into a worker result.
#include "worker/children/measurement.hpp"

#include "worker/runtime/failure.hpp"

namespace benchdock::host {

bool attempt_with_child(WorkerResult& result, std::function<void()> const& step) {
  auto const status = guarded([&] {
    try {
      step();
    } catch (ChildFailure const& failure) {
      result.status = failure.status;
      result.message = failure.what();
      result.output = failure.output;
    }
  });
  if (status != BD_OK) {
    result.status = status_after(status);
    result.message = last_failure();
  }
  if (result.status != Status::ok) result.observed.output_digest.clear();
  return result.status == Status::ok;
}

}  // namespace benchdock::host

// Each input is copied into the timed one's memory, so it is as warm in the caches as that would
// be.
#include "worker/judge/rotation.hpp"

#include "support/units.hpp"
#include "worker/judge/answers.hpp"
#include "worker/judge/unseen_inputs.hpp"
#include "worker/judge/value_file.hpp"

namespace benchdock::host {
namespace {

/// This is several times as many branches as a predictor has been seen to learn.
constexpr std::size_t elements_to_rotate = std::size_t{1} << 18U;
constexpr std::size_t max_rotated_inputs = 1024;

}  // namespace

bool InputCollection::add(bd_call const& call) {
  constexpr std::size_t max_misfits = 8;
  if (!can_copy_arguments(call)) return false;
  auto const arguments = call.arguments();
  if ((!inputs_.empty() && !are_alike(arguments.raw(), inputs_[0].raw(), Likeness::shapes)) ||
      !hashes_.insert(hash_contents(arguments.raw()).value()).second) {
    ++misfits_;
    return inputs_.size() > misfits_ || (inputs_.size() > 1 && misfits_ < max_misfits);
  }
  for_each_tensor(arguments.raw(), [&](AnyTensor const& tensor) { elements_ += tensor.size(); });
  if (inputs_.empty() && elements_ >= elements_to_rotate) return false;
  inputs_.emplace_back(arguments.raw(), Elements::copy);
  return elements_ < elements_to_rotate && inputs_.size() < max_rotated_inputs;
}

void InputCollection::save(Path const& file) const {
  if (inputs_.size() > 1) save_value(file, HeldValue::list(inputs_).raw());
}

Rotation::Rotation(bd_call& call, Path const& file) : call_(call), swapper_(call) {
  auto const saved = load_value(file);
  if (!saved || !are_alike(saved->item(0).raw(), swapper_.timed_input().raw(), Likeness::shapes))
    return;
  inputs_ = *saved;
  swapper_.load(inputs_.item(latest_));
}

void Rotation::run(std::int64_t count, std::function<void(bool)> const& set_clock,
                   SpotCheck* check) {
  for (auto left = count; left != 0; --left) {
    set_clock(false);
    latest_ = (latest_ + 1) % inputs();
    swapper_.load_alike(inputs_.item(latest_));
    bool const is_checked = check != nullptr && check->is_due(count);
    set_clock(true);
    is_checked ? check->run_checked(set_clock) : call_.run();
  }
}

void Rotation::check_latest() const {
  if (!have_equal_contents(call_.arguments().raw(), inputs_.item(latest_).raw()))
    throw Error(BD_WRONG, "it changed its input");
  if (call_.has_run()) verify(call_, {});
}

/// Returns the time of a call on the input. Another input is copied in first, so that the caches
/// see the same traffic whether or not the inputs take turns.
double Rotation::time_on(std::size_t input) {
  swapper_.load_alike(inputs_.item(passing_ = (passing_ + 1) % inputs()));
  swapper_.load_alike(inputs_.item(latest_ = input));
  auto const began = Clock::now();
  call_.run();
  return Nanoseconds(Clock::now() - began).count();
}

/// Inputs may differ in cost, so each is compared with itself. Each time is the lesser of two.
bool Rotation::seems_to_learn(std::size_t count) {
  constexpr double learning_ns = 5e5;
  constexpr double clock_step_ns = 10;
  constexpr double clear_gain = 1.1;
  constexpr std::size_t majority = 4;
  std::vector rotated(count, std::numeric_limits<double>::infinity());
  for (int pass = 0; pass < 2; ++pass) {
    for (std::size_t i = 0; i < count; ++i) rotated[i] = std::min(rotated[i], time_on(i));
  }
  std::size_t gains = 0;
  for (std::size_t i = 0; gains < majority && i - gains < majority; ++i) {
    auto const input = count - 1 - i % count;
    double spent = 0;
    for (int repeats = 0; repeats < 64 && (repeats < 8 || spent < learning_ns); ++repeats)
      spent += time_on(input);
    if (rotated[input] - clock_step_ns > clear_gain * std::min(time_on(input), time_on(input)))
      ++gains;
  }
  return gains == majority;
}

bool Rotation::changes_time() {
  constexpr double max_call_ns = 1e6;  // A longer call has more branches than can be learnt.
  constexpr double max_pass_ns = 1e7;
  if (inputs() == 0) return false;
  auto const call_ns = std::min(time_on(0), time_on(0));
  if (call_ns > max_call_ns) return false;
  auto const count = std::min(inputs(), static_cast<std::size_t>(max_pass_ns / (call_ns + 1)));
  // Any one of many variants decides for all, so a moment's noise must not be enough.
  constexpr int looks = 2;
  for (int look = 0; look < looks; ++look) {
    if (!seems_to_learn(count)) return false;
  }
  return true;
}

}  // namespace benchdock::host

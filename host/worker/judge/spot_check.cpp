// An element is spoiled by inverting its bits, so no value stands out as a poison would.
#include "worker/judge/spot_check.hpp"

#include <thread>

#include "worker/judge/answers.hpp"

namespace benchdock::host {
namespace {

std::uint64_t read_element(std::byte const volatile* element, std::size_t bytes) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes; ++i) bits = bits << 8U | static_cast<unsigned>(element[i]);
  return bits;
}

}  // namespace

SpotCheck::SpotCheck(bd_call& call, std::uint64_t seed) : call_(call), random_(seed) {
  for (auto const* const raw : call.tensors_written_in_place()) {
    if (AnyTensor const tensor(*raw); tensor.size() > 0 && raw->device_type == BD_CPU)
      spots_.push_back({raw, tensor.data(), tensor.size(), size_of(tensor.dtype())});
  }
}

std::uint64_t SpotCheck::draw(std::uint64_t bound) { return random_() % bound; }

void SpotCheck::run(std::int64_t count, std::function<void(bool)> const& set_clock) {
  auto const longest_stretch = 1 + 2 * count / checks_in_a_slice;
  while (count > 0) {
    auto const stretch = std::min(count, static_cast<std::int64_t>(draw(longest_stretch)) + 1);
    for (auto left = stretch - 1; left != 0; --left) call_.run();
    run_checked(set_clock);
    count -= stretch;
  }
}

void SpotCheck::run_checked(std::function<void(bool)> const& set_clock) {
  if (spots_.empty()) return call_.run();
  auto const& spot = spots_[draw(spots_.size())];
  // An output that has changed its size may lie elsewhere now.
  auto const is_in_place = [&] { return spot.tensor->data == spot.data; };
  if (!is_in_place()) return call_.run();
  auto* const element =
      static_cast<std::byte*>(spot.data) + draw(spot.elements) * spot.element_bytes;
  for (auto& byte : std::span(element, spot.element_bytes)) byte = ~byte;
  auto const spoiled = read_element(element, spot.element_bytes);
  call_.run();
  if (!is_in_place() || read_element(element, spot.element_bytes) != spoiled) return;

  set_clock(false);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  if (read_element(element, spot.element_bytes) != spoiled)
    throw Error(BD_WRONG, "a timed call returned before its output was written");
  try {
    verify(call_, {});
  } catch (Error const& error) {
    throw Error(error.status(),
                std::string("a timed call did not write all of its output: ") + error.what());
  }
  // The rule allows this, as for padding, or the new value is the spoiled one by chance.
  if (--pardons_left_ == 0) spots_.clear();
  set_clock(true);
}

}  // namespace benchdock::host

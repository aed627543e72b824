// A touch of a fence is noted, and the page is then opened, so that the call can run to its end on
// whichever thread it was.
#include "worker/judge/fences.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

std::atomic<std::byte*> touched_address;
struct sigaction usual_fault_action;

void on_fence_touched(int signal, siginfo_t* info, void* /*context*/) {
  auto* const address = static_cast<std::byte*>(info->si_addr);
  auto const page = static_cast<std::uintptr_t>(::getpagesize());
  if (info->si_code != SEGV_ACCERR ||
      ::mprotect(address - reinterpret_cast<std::uintptr_t>(address) % page, page,
                 PROT_READ | PROT_WRITE) != 0) {
    ::sigaction(signal, &usual_fault_action, nullptr);  // The fault then repeats, and is reported.
    return;
  }
  std::byte* none = nullptr;
  touched_address.compare_exchange_strong(none, address);
}

/// Returns the call's status, and leaves the first fenced address that it touched in
/// `touched_address`.
bd_status run_watched(bd_call& call) {
  touched_address = nullptr;
  struct sigaction action{};
  action.sa_sigaction = on_fence_touched;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  ::sigaction(SIGSEGV, &action, &usual_fault_action);
  auto const status = guarded([&] { call.run_poisoned(); });
  ::sigaction(SIGSEGV, &usual_fault_action, nullptr);
  return status;
}

/// Visits tensors that the caller owns, although a bd_value points to them as constants.
void for_each_raw_tensor(bd_value const& value, std::function<void(bd_tensor&)> const& visit) {
  if (value.kind == BD_TENSOR) visit(const_cast<bd_tensor&>(*value.as.tensor));
  for (auto const& item : list_items(value)) for_each_raw_tensor(item, visit);
}

struct FencedInput {
  std::string name;
  Buffer memory;
  std::size_t bytes;
};

/// Throws if the touched address lies in a fence beside these bytes.
void require_untouched(std::byte const* start, std::size_t bytes, std::string const& name) {
  auto const touched = reinterpret_cast<std::intptr_t>(touched_address.load());
  auto const offset = touched - reinterpret_cast<std::intptr_t>(start);
  auto const past = offset - static_cast<std::intptr_t>(bytes);
  constexpr auto reach = static_cast<std::intptr_t>(Buffer::fence_bytes);
  if (touched == 0 || offset < -reach || past >= reach) return;
  throw Error(BD_WRONG, fmt::format("it read or wrote {} of {}",
                                    offset < 0 ? "before the start" : "past the end", name));
}

}  // namespace

void run_between_fences(bd_call const& like, HeldValue const& arguments, Fence fence,
                        std::size_t alignment) {
  HeldValue const moved(arguments.raw(), Elements::borrow);
  std::map<std::pair<void*, std::size_t>, FencedInput> inputs;
  for (std::size_t i = 0; i < like.op().arguments.size(); ++i) {
    for_each_raw_tensor(moved.item(i).raw(), [&](bd_tensor& tensor) {
      auto const bytes = AnyTensor(tensor).bytes();
      if (bytes == 0) return;
      auto& input = inputs[{tensor.data, bytes}];
      if (input.memory.data() == nullptr) {
        input = {like.op().arguments[i].name, Buffer::fenced(bytes, fence, alignment), bytes};
        std::memset(input.memory.data(), guard_byte, input.memory.size());
        std::memcpy(input.memory.data(), tensor.data, bytes);
      }
      tensor.data = input.memory.data();
    });
  }

  bd_call call(like.op().name, like.impl().name.c_str());
  call.fence_outputs(fence);
  call.set_arguments(moved);
  auto const status = run_watched(call);
  for (auto const& [source, input] : inputs) {
    require_untouched(input.memory.data(), input.bytes, "its input " + input.name);
    auto const spare = std::span(input.memory.data(), input.memory.size()).subspan(input.bytes);
    if (std::ranges::count(spare, std::byte{guard_byte}) != std::ssize(spare))
      throw Error(BD_WRONG, "it wrote past the end of its input " + input.name);
  }
  for (auto const* const output : call.tensors_written_in_place())
    require_untouched(static_cast<std::byte*>(output->data), AnyTensor(*output).bytes(),
                      "an output");
  if (status == BD_WRONG) raise_failure(status);
}

}  // namespace benchdock::host

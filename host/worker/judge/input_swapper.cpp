// An input that may not be overwritten, such as a fixture, is replaced by a copy.
#include "worker/judge/input_swapper.hpp"

#include <unistd.h>

#include "support/mappings.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// Returns whether every tensor lies in writable memory that no file or other process shares.
bool may_overwrite(bd_value const& arguments) {
  auto forbidden = memory_maps_of(::getpid());
  std::erase_if(forbidden, [](MemoryMap const& map) { return map.is_writable && !map.is_shared; });
  bool may = !forbidden.empty();
  for_each_tensor(arguments, [&](AnyTensor const& tensor) {
    auto const start = reinterpret_cast<std::uintptr_t>(tensor.data());
    for (auto const& map : forbidden)
      may = may && (start >= map.end || start + tensor.bytes() <= map.start);
  });
  return may;
}

}  // namespace

InputSwapper::InputSwapper(bd_call& call)
    : call_(call),
      own_(call.arguments()),
      saved_(own_.raw(), Elements::copy),
      slots_(may_overwrite(own_.raw()) ? own_ : HeldValue(own_.raw(), Elements::copy)) {}

InputSwapper::~InputSwapper() {
  guarded([&] {
    load(saved_);
    call_.set_arguments(own_);
  });
}

void InputSwapper::load(HeldValue const& input) {
  std::vector<HeldValue> arguments;
  for (std::size_t i = 0; i < list_items(input.raw()).size(); ++i) {
    auto const slot = slots_.item(i);
    auto const item = input.item(i);
    bool const fits = are_alike(slot.raw(), item.raw(), Likeness::shapes);
    if (fits) copy_elements(item.raw(), slot.raw());
    arguments.push_back(fits ? slot : item);
  }
  auto const list = HeldValue::list(std::move(arguments));
  // Setting the arguments would validate them again, and so lengthen the pause before the call.
  if (call_.device() == nullptr &&
      are_alike(call_.arguments().raw(), list.raw(), Likeness::addresses))
    return;
  call_.set_arguments(list);
  call_.prepare();
}

}  // namespace benchdock::host

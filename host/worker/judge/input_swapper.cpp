// An input that may not be overwritten, such as a fixture, is replaced by a copy.
#include "worker/judge/input_swapper.hpp"

#include <fstream>

#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// Returns whether every tensor lies in writable memory that no file or other process shares.
bool may_overwrite(bd_value const& arguments) {
  std::vector<std::pair<std::uintptr_t, std::uintptr_t>> forbidden;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    auto const rights = line.substr(line.find(' ') + 1, 4);
    if (rights[1] == 'w' && rights[3] == 'p') continue;
    forbidden.emplace_back(std::stoull(line, nullptr, 16),
                           std::stoull(line.substr(line.find('-') + 1), nullptr, 16));
  }
  bool may = !forbidden.empty();
  for_each_tensor(arguments, [&](AnyTensor const& tensor) {
    auto const start = reinterpret_cast<std::uintptr_t>(tensor.data());
    for (auto const& [from, to] : forbidden)
      may = may && (start >= to || start + tensor.bytes() <= from);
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

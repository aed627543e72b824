// Moves arguments to a device, outside the timed part.
#include "worker/runtime/staging.hpp"

#include <cstring>
#include <set>

#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

HeldValue allocate_like(HeldValue const& value, Placement const& placement,
                        std::map<void*, HeldValue>& made) {
  if (value.kind() == BD_TENSOR) {
    AnyTensor const tensor(*value.raw().as.tensor);
    auto& staged = made[tensor.data()];
    if (!are_alike(staged.raw(), value.raw(), Likeness::shapes)) {
      staged = HeldValue::tensor(tensor.dtype(), tensor.shape(), placement.device, placement.id);
    }
    return staged;
  }
  if (value.kind() != BD_LIST) return value;
  std::vector<HeldValue> items(list_items(value.raw()).size());
  for (std::size_t i = 0; i < items.size(); ++i)
    items[i] = allocate_like(value.item(i), placement, made);
  return HeldValue::list(std::move(items));
}

template <class Visit>
void for_each_staged(bd_value const& value, bd_value const& staged, Visit const& visit) {
  std::set<void*> seen;
  for_each_pair(value, staged, [&](AnyTensor const& here, AnyTensor const& there) {
    if (here.bytes() > 0 && seen.insert(there.data()).second) visit(here, there);
  });
}

}  // namespace

HeldValue allocate_staged(HeldValue const& value, Placement const& placement) {
  std::map<void*, HeldValue> made;
  return allocate_like(value, placement, made);
}

void upload_staged(bd_value const& value, bd_value const& staged, bd_device const& device) {
  for_each_staged(value, staged, [&](AnyTensor const& here, AnyTensor const& there) {
    require_ok(device.upload(device.user, there.data(), here.data(), here.bytes()));
  });
}

bool matches_staged(bd_value const& value, bd_value const& staged, bd_device const& device) {
  bool matches = true;
  Buffer copy;
  for_each_staged(value, staged, [&](AnyTensor const& here, AnyTensor const& there) {
    if (copy.size() < here.bytes()) copy = Buffer(here.bytes());
    require_ok(device.download(device.user, copy.data(), there.data(), here.bytes()));
    matches = matches && std::memcmp(copy.data(), here.data(), here.bytes()) == 0;
  });
  return matches;
}

}  // namespace benchdock::host

// The C functions of bd_streams.
#include "worker/streams/extension.hpp"

#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

template <class Raw>
void hand_over(HeldValue const& value, Raw** to) {
  if (to == nullptr) raise_error("a null pointer was given to the worker runtime");
  auto* const object = value.raw().as.object;
  object->retain(object);
  *to = reinterpret_cast<Raw*>(object);
}

}  // namespace

bd_streams const& streams_table() {
  static constexpr bd_streams table{
      .size = sizeof(bd_streams),
      .slice =
          [](bd_value const* tensors, std::int64_t count, bd_stream** stream) {
            auto const size = static_cast<std::size_t>(tensors != nullptr && count > 0 ? count : 0);
            return guarded([&] { hand_over(slice_tensors({tensors, size}), stream); });
          },
      .op_function =
          [](char const* op, bd_function** function) {
            return guarded([&] { hand_over(op_as_function(or_empty(op)), function); });
          }};
  return table;
}

}  // namespace benchdock::host

// Tensors are dense, with their last axis innermost.
#include "worker/judge/reshaping.hpp"

#include "worker/judge/elements.hpp"
#include "worker/judge/input_text.hpp"

namespace benchdock::host {
namespace {

void copy_tiled(AnyTensor const& from, AnyTensor const& to) {
  auto const last_axis = [](AnyTensor const& tensor) {
    return tensor.shape().empty() ? 1 : static_cast<std::size_t>(tensor.shape().back());
  };
  for (std::size_t first = 0, count = 0; first < to.size(); first += count) {
    std::size_t source = 0;
    for (std::size_t axis = to.shape().size(), rest = first, stride = 1; axis-- > 0;) {
      source += rest % to.shape()[axis] % from.shape()[axis] * stride;
      rest /= to.shape()[axis];
      stride *= from.shape()[axis];
    }
    count = std::min(last_axis(from), last_axis(to) - first % last_axis(to));
    std::copy(element_at(from, source), element_at(from, source + count), element_at(to, first));
  }
}

bool is_permutation(AnyTensor const& tensor) {
  return tensor.shape().size() == 1 && is_distinct_on_purpose(tensor) &&
         range_of(tensor) == std::pair(0.0, static_cast<double>(tensor.size() - 1));
}

}  // namespace

HeldValue with_lengths(bd_value const& value, NewLengths const& lengths) {
  if (value.kind == BD_LIST) {
    std::vector<HeldValue> items;
    for (auto const& item : list_items(value)) items.push_back(with_lengths(item, lengths));
    return HeldValue::list(std::move(items));
  }
  if (value.kind != BD_TENSOR) return {value, Elements::copy};
  AnyTensor const from(*value.as.tensor);
  std::vector shape(from.shape().begin(), from.shape().end());
  for (auto& length : shape) length = lengths.contains(length) ? lengths.at(length) : length;
  auto copy = HeldValue::tensor(from.dtype(), shape);
  AnyTensor const to(*copy.raw().as.tensor);
  copy_tiled(from, to);
  if (to.size() < from.size() && is_permutation(from)) {
    auto kept = numbers_in(from);
    std::erase_if(kept, [&](double element) { return element >= static_cast<double>(to.size()); });
    for (std::size_t i = 0; i < std::min(kept.size(), to.size()); ++i)
      fill_elements(to, i, i + 1, kept[i]);
  }
  return copy;
}

}  // namespace benchdock::host

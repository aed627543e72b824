// Reads a stream's elements part by part: in blocks if their shapes are fixed, else one at a time.
#include "worker/streams/drain.hpp"

#include <benchdock/stream.hpp>

#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// The size of a block. A larger one is no faster, and wastes more memory after the last element.
constexpr std::size_t block_bytes = std::size_t{1} << 16U;

HeldValue stack(Part const& part, std::int64_t count, std::string const& bytes) {
  auto shape = part.shape;
  // An axis can be `varies` here only if the stream had no elements.
  std::ranges::replace(shape, varies, 0);
  shape.insert(shape.begin(), count);
  auto tensor = HeldValue::tensor(part.dtype, shape);
  AnyTensor const view(*tensor.raw().as.tensor);
  bytes.copy(static_cast<char*>(view.data()), view.bytes());
  return tensor;
}

std::vector<HeldValue> read_fixed(Cursor& cursor, Parts const& parts, std::int64_t max_count) {
  auto const bytes_of = [](Part const& part) {
    return Shape(part.shape).count() * size_of(part.dtype);
  };
  auto const widest = bytes_of(std::ranges::max(parts, {}, bytes_of));
  auto const block = static_cast<std::int64_t>(block_bytes / std::max<std::size_t>(widest, 1)) + 1;
  std::vector<std::string> bytes(parts.size());
  std::vector<void*> columns(parts.size());
  std::int64_t count = 0;
  for (auto written = block; written == block; count += written) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      bytes[i].resize((count + block) * bytes_of(parts[i]));
      columns[i] = bytes[i].data() + count * bytes_of(parts[i]);
    }
    cursor.next_block(columns.data(), std::min(block, max_count - count), written);
  }
  std::vector<HeldValue> tensors;
  tensors.reserve(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    tensors.push_back(stack(parts[i], count, std::exchange(bytes[i], {})));
  return tensors;
}

std::vector<HeldValue> read_varying(Cursor& cursor, Parts const& parts, std::int64_t max_count) {
  std::vector<std::vector<HeldValue>> items(parts.size());
  for (std::optional<Element> element; max_count > 0 && (element = cursor.next()); --max_count) {
    for (std::size_t i = 0; i < parts.size(); ++i)
      items[i].emplace_back(element->begin()[i], Elements::copy);
  }
  std::vector<HeldValue> lists;
  lists.reserve(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    lists.push_back(items[i].empty() ? stack(parts[i], 0, {})
                                     : HeldValue::list(std::move(items[i])));
  }
  return lists;
}

}  // namespace

Named<HeldValue> drain_stream(std::string const& name, bd_value const& value,
                              std::optional<std::int64_t> take) {
  Stream const stream(value);
  if (stream.length() == endless && !take) {
    throw InputError("the output " + name +
                     " is an endless stream; say how many elements with --take N");
  }
  auto const parts = stream.parts();
  if (parts.empty()) return {};
  bool const is_fixed = std::ranges::all_of(
      parts, [](Part const& part) { return Shape(part.shape).fits(part.dtype); });
  auto cursor = stream.open({.optimize = true});
  auto const values =
      (is_fixed ? read_fixed : read_varying)(cursor, parts, take.value_or(INT64_MAX));

  Named<HeldValue> named;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    auto const numbered = parts.size() == 1 ? name : name + "." + std::to_string(i);
    named.emplace_back(parts[i].name.empty() ? numbered : parts[i].name, values[i]);
  }
  return named;
}

}  // namespace benchdock::host

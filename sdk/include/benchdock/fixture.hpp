// Data that is slow to make, and that all the workers of a run share.
#pragma once

#include <benchdock/error.hpp>
#include <benchdock/types.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// A read-only view of a fixture's elements, which last as long as the process.
template <class T>
class View {
 public:
  using value_type = T;

  View() = default;
  View(T const* data, std::size_t size) : data_(data), size_(size) {}

  T const* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T const* begin() const { return data_; }
  T const* end() const { return data_ + size_; }
  T const& operator[](std::size_t index) const { return data_[index]; }
  T const& front() const { return data_[0]; }
  T const& back() const { return data_[size_ - 1]; }

 private:
  T const* data_ = nullptr;
  std::size_t size_ = 0;
};

namespace detail {

template <class Make>
auto obtain_fixture(bd_state* state, char const* key, Make make) {
  using Made = std::decay_t<std::invoke_result_t<Make&>>;
  using T = typename Made::value_type;
  // std::pair is not trivially copyable, only because it has an assignment of its own.
  static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T> &&
                    !std::is_pointer_v<T> && !std::is_same_v<T, std::string_view>,
                "benchdock: other processes map a fixture, so its elements must be plain values "
                "that point to nothing");
  auto const write = [](void* user, bd_fixture* fixture) {
    return guard([&] {
      auto const& made = (*static_cast<Make*>(user))();
      if (!has_failed())
        succeeded(host->write_fixture(fixture, made.data(), made.size() * sizeof(T)));
    });
  };
  bd_bytes bytes{};
  // One key with two types makes two fixtures, so that no bytes are ever read as another type.
  auto const typed_key = key + (" of " + type_name<T>());
  if (!has_failed()) succeeded(host->fixture(state, typed_key.c_str(), write, &make, &bytes));
  using Result = std::conditional_t<std::is_same_v<Made, std::string>, std::string_view, View<T>>;
  return Result(static_cast<T const*>(bytes.data), bytes.size / sizeof(T));
}

}  // namespace detail
}  // namespace benchdock
#pragma GCC visibility pop

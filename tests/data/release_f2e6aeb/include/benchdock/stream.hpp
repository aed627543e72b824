// Streams as values: make a stream from a lambda or from tensors, or open another plugin's stream.
#pragma once

#include <benchdock/detail/readers.hpp>
#include <benchdock/detail/stream_object.hpp>
#include <benchdock/function.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// A source of elements. Copies share one stream.
class Stream : public detail::Reference<bd_stream, BD_STREAM> {
 public:
  using Reference::Reference;

  /// Makes a stream from custom readers. `open(Opening)` returns a reader: a lambda, or an object
  /// with `next()`. The reader returns a std::optional of anything that a Function's lambda may
  /// return, which is empty at the end. An object may also have save, restore, next_block and
  /// counter, like Cursor. Whatever `open` captures outlives the readers.
  template <class Open>
  Stream(Parts declared, std::int64_t length, Open open)
      : Reference(new detail::StreamObject<Open>(std::move(declared), length, std::move(open))) {}

  /// Makes a stream of `at(0)`, `at(1)` and so on. `length` is a count, or `endless`.
  template <class At>
  static Stream generate(Parts declared, std::int64_t length, At at) {
    if (length < 0 && length != endless) {
      detail::raise(BD_ERROR,
                    "generate: expected a count or endless, got " + std::to_string(length));
    }
    return {std::move(declared), length, [length, at = std::move(at)](Opening /*opening*/) {
              return detail::Generator<At>(length, at);
            }};
  }

  /// This overload deduces the parts, for an `at` that returns a scalar or a tuple of scalars.
  template <class At>
  static Stream generate(std::int64_t length, At at) {
    return generate(detail::parts_of<decltype(at(length))>(), length, std::move(at));
  }

  /// Copies the tensors, and makes a stream of their slices along the first axis. Each element has
  /// one part for each tensor.
  template <class... Tensors>
  static Stream slice(Tensors const&... tensors) {
    detail::Row row;
    auto const values = row.view(std::tie(tensors...));
    bd_stream* raw = nullptr;
    if (auto const* table = detail::streams()) {
      detail::succeeded(
          table->slice(values.begin(), static_cast<std::int64_t>(values.size()), &raw));
    }
    return Stream(raw);
  }

  /// Returns the number of elements, `endless` or `unknown_length`.
  std::int64_t length() const { return raw() != nullptr ? raw()->length : 0; }

  Parts parts() const {
    Parts declared;
    for (std::int64_t i = 0; raw() != nullptr && i < raw()->part_count; ++i) {
      auto const& p = raw()->parts[i];
      declared.push_back({p.dtype, {p.shape, p.shape + p.ndim}, p.name != nullptr ? p.name : ""});
    }
    return declared;
  }

  Cursor open(Opening opening = {}) const {
    bd_opening const how{sizeof how, opening.pass,
                         opening.optimize ? std::uint32_t{BD_OPEN_OPTIMIZE} : 0};
    bd_cursor* cursor = nullptr;
    if (!detail::has_failed()) detail::succeeded(raw()->open(raw(), &how, &cursor));
    return {cursor, parts()};
  }

  /// Calls a lambda on each element. Its parameters follow the rules of Function.
  template <class Lambda>
  void for_each(Lambda lambda) const {
    auto cursor = open();
    while (auto const element = cursor.next()) detail::invoke(lambda, *element);
  }

  /// Returns a stream of the lambda's results for each element, whose types are `declared`. The
  /// lambda follows the rules of Function.
  template <class Lambda>
  Stream map(Parts declared, Lambda lambda) const {
    return follow(std::move(declared), length(), [lambda = std::move(lambda)](Cursor& input) {
      auto const element = input.next();
      return element ? std::optional(detail::invoke(lambda, *element)) : std::nullopt;
    });
  }

  template <class Lambda>
  Stream map(Lambda lambda) const {
    return map(detail::parts_of<decltype(detail::invoke(lambda, {}))>(), std::move(lambda));
  }

  /// Returns a stream of the elements for which `keeps` returns true.
  template <class Lambda>
  Stream filter(Lambda keeps) const {
    return follow(parts(), unknown_length, [keeps = std::move(keeps)](Cursor& input) {
      auto element = input.next();
      while (element && !detail::invoke(keeps, *element)) element = input.next();
      return element;
    });
  }

 private:
  template <class Step>
  Stream follow(Parts declared, std::int64_t count, Step step) const {
    return {std::move(declared), count, [input = *this, step = std::move(step)](Opening opening) {
              return detail::Follower(input.open(opening), std::cref(step));
            }};
  }
};

}  // namespace benchdock
#pragma GCC visibility pop

// Reads a stream: element by element or in blocks, with checkpoints.
#pragma once

#include <benchdock/element.hpp>
#include <optional>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// How a stream is opened.
struct Opening {
  /// A stream that draws random numbers draws different numbers in each pass.
  std::uint64_t pass = 0;
  /// Lets the stream fuse its stages and work in blocks.
  bool optimize = false;
};

/// A position in a stream. A cursor can be moved, not copied. After an error it can only be
/// destroyed.
class Cursor {
 public:
  Cursor() = default;
  Cursor(bd_cursor* raw, Parts parts) : raw_(raw), parts_(std::move(parts)) {}

  /// Returns the next element, or nothing at the end. The element is checked against the stream's
  /// declared parts, and is valid until the cursor is next used.
  std::optional<Element> next() {
    if (detail::has_failed()) return std::nullopt;
    bd_value const* values = nullptr;
    auto const status = raw_->next(raw(), &values);
    if (status == BD_END || !detail::succeeded(status)) return std::nullopt;
    Element const element(values, parts_.size());
    return element.check(parts_) ? std::optional(element) : std::nullopt;
  }

  /// Reads `wanted` elements into `columns`, one buffer for each part. No axis of the stream may
  /// vary. `written` is set even on failure, and is less than `wanted` only after a failure or at
  /// the end of the stream.
  void next_block(void* const* columns, std::int64_t wanted, std::int64_t& written) {
    written = 0;
    for (auto const& declared : parts_) {
      if (!Shape(declared.shape).fits(declared.dtype)) {
        return detail::raise(BD_ERROR, "a stream whose shapes vary cannot be read in blocks");
      }
    }
    if (detail::has_failed()) return;
    if (raw_->next_block != nullptr) {
      detail::succeeded(raw_->next_block(raw(), columns, wanted, &written));
      return;
    }
    for (std::optional<Element> element; written < wanted && (element = next()); ++written) {
      for (std::size_t i = 0; i < parts_.size(); ++i) {
        auto const tensor = (*element)[i];
        std::copy_n(static_cast<char const*>(tensor.data()), tensor.bytes(),
                    static_cast<char*>(columns[i]) + written * tensor.bytes());
      }
    }
  }

  /// Returns a checkpoint, from which a cursor of the same stream can continue, in any process.
  std::string save() {
    void const* checkpoint = nullptr;
    std::size_t bytes = 0;
    if (!can_save() || !detail::succeeded(raw_->save(raw(), &checkpoint, &bytes))) return {};
    return {static_cast<char const*>(checkpoint), bytes};
  }

  /// Moves to a position that `save` returned. Call this before reading anything.
  void restore(std::string_view checkpoint) {
    if (can_save()) detail::succeeded(raw_->restore(raw(), checkpoint.data(), checkpoint.size()));
  }

  /// Returns a counter of the cursor, such as "chosen_branch", or nothing if it has no such
  /// counter.
  std::optional<double> counter(Name name) const {
    if (detail::has_failed() || raw_->counter == nullptr) return std::nullopt;
    double value = 0;
    auto const status = raw_->counter(raw(), name.c_str(), &value);
    return status != BD_END && detail::succeeded(status) ? std::optional(value) : std::nullopt;
  }

  bd_cursor* raw() const { return raw_.get(); }

 private:
  struct Close {
    void operator()(bd_cursor* cursor) const { cursor->close(cursor); }
  };

  bool can_save() const {
    if (detail::has_failed()) return false;
    bool const can = raw_->save != nullptr && raw_->restore != nullptr;
    if (!can) detail::raise(BD_ERROR, "this stream cannot be saved or restored");
    return can;
  }

  std::unique_ptr<bd_cursor, Close> raw_;
  Parts parts_;
};

}  // namespace benchdock
#pragma GCC visibility pop

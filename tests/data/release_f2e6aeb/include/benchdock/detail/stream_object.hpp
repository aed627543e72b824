// Adapts C++ objects to the C boundary: a reader with next() becomes a bd_cursor, and a function
// that opens readers becomes a bd_stream.
#pragma once

#include <benchdock/cursor.hpp>
#include <benchdock/detail/lambda.hpp>
#include <benchdock/detail/object.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

template <class Reader, class = void>
inline constexpr bool can_save = false;
template <class Reader>
inline constexpr bool can_save<Reader, std::void_t<decltype(&Reader::save)>> = true;

template <class Reader, class = void>
inline constexpr bool reads_blocks = false;
template <class Reader>
inline constexpr bool reads_blocks<Reader, std::void_t<decltype(&Reader::next_block)>> = true;

template <class Reader, class = void>
inline constexpr bool has_counters = false;
template <class Reader>
inline constexpr bool has_counters<Reader, std::void_t<decltype(&Reader::counter)>> = true;

template <class Reader>
auto read_next(Reader& reader) {
  if constexpr (std::is_invocable_v<Reader&>) {
    return reader();
  } else {
    return reader.next();
  }
}

template <class Reader>
class CursorObject : public bd_cursor {
 public:
  template <class Open>
  CursorObject(bd_value const& stream, Parts const& parts, Open const& open, Opening opening)
      : bd_cursor{}, stream_(stream), parts_(parts), reader_(open(opening)) {
    size = sizeof(bd_cursor);
    close = [](bd_cursor* self) { delete &of(self); };
    next = [](bd_cursor* self, bd_value const** values) {
      auto const status = guard([&] { of(self).advance(values); });
      return status == BD_OK && of(self).ended_ ? bd_status{BD_END} : status;
    };
    if constexpr (reads_blocks<Reader>) next_block = read_block;
    if constexpr (has_counters<Reader>) counter = read_counter;
    if constexpr (can_save<Reader>) {
      save = write_checkpoint;
      restore = read_checkpoint;
    }
  }

 private:
  static CursorObject& of(bd_cursor* self) { return *static_cast<CursorObject*>(self); }

  void advance(bd_value const** values) {
    if (ended_) return;
    used_ = true;
    current_.reset();  // Frees the previous element first, so that only one is alive at a time.
    auto result = read_next(reader_);
    ended_ = !result;
    if (ended_ || has_failed()) return;
    auto const element = row_.view(current_.emplace(std::move(*result)));
    if (element.check(parts_)) *values = element.begin();
  }

  static bd_status read_block(bd_cursor* self, void* const* columns, std::int64_t wanted,
                              std::int64_t* written) {
    *written = 0;
    of(self).used_ = true;
    return guard([&] { of(self).reader_.next_block(columns, wanted, *written); });
  }

  static bd_status read_counter(bd_cursor* self, char const* name, double* value) {
    std::optional<double> found;
    auto const status = guard([&] { found = of(self).reader_.counter(name); });
    *value = found.value_or(0);
    return status == BD_OK && !found ? bd_status{BD_END} : status;
  }

  static bd_status write_checkpoint(bd_cursor* self, void const** checkpoint, std::size_t* bytes) {
    return guard([&] {
      auto const& saved = of(self).checkpoint_ = of(self).reader_.save();
      *checkpoint = saved.data();
      *bytes = saved.size();
    });
  }

  static bd_status read_checkpoint(bd_cursor* self, void const* checkpoint, std::size_t bytes) {
    if (std::exchange(of(self).used_, true)) {
      return host->fail(BD_ERROR, "only a cursor that has just been opened can be restored");
    }
    return guard([&] {
      of(self).reader_.restore(std::string_view(static_cast<char const*>(checkpoint), bytes));
    });
  }

  Reference<bd_stream, BD_STREAM> stream_;  // keeps alive what the reader refers to
  Parts const& parts_;
  Reader reader_;
  decltype(read_next(std::declval<Reader&>())) current_;
  Row row_;
  std::string checkpoint_;
  bool used_ = false;
  bool ended_ = false;
};

template <class Open>
class StreamObject : public Counted<bd_stream, StreamObject<Open>> {
 public:
  StreamObject(Parts declared, std::int64_t count, Open function)
      : declared_(std::move(declared)), open_(std::move(function)) {
    for (auto const& p : declared_) {
      raw_parts_.push_back({p.name.empty() ? nullptr : p.name.c_str(), p.dtype,
                            static_cast<std::int32_t>(p.shape.size()), p.shape.data()});
    }
    this->length = count;
    this->part_count = static_cast<std::int64_t>(raw_parts_.size());
    this->parts = raw_parts_.data();
    this->open = open_cursor;
  }

 private:
  static bd_status open_cursor(bd_stream* raw, bd_opening const* opening, bd_cursor** cursor) {
    auto const& self = *static_cast<StreamObject*>(raw);
    bd_value value{BD_STREAM, 0, 0, {}};
    value.as.object = &raw->object;
    return guard([&] {
      auto opened = std::make_unique<CursorObject<std::invoke_result_t<Open const&, Opening>>>(
          value, self.declared_, self.open_,
          Opening{opening->pass, (opening->flags & BD_OPEN_OPTIMIZE) != 0});
      if (!has_failed()) *cursor = opened.release();
    });
  }

  Parts declared_;
  std::vector<bd_part> raw_parts_;
  Open open_;
};

}  // namespace benchdock::detail
#pragma GCC visibility pop

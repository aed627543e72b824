// Converts streams between the SDK and the pipeline library. Block reads, checkpoints, passes and
// counters work in both directions.
#include "common/bridge/bridge.hpp"
#include "common/pipeline/columns.hpp"

namespace bridge {
namespace {

namespace bd = benchdock;

static_assert(pipeline::endless == bd::endless && pipeline::unknown == bd::unknown_length &&
              pipeline::varies == bd::varies);

class Imported final : public pipeline::Cursor {
 public:
  Imported(pipeline::Stream const& stream, pipeline::Options const& options, bd::Stream const& from)
      : Cursor(stream, options), cursor_(from.open({options.pass, options.optimize})) {}

  bool next(pipeline::Tensor* parts) override {
    auto const element = cursor_.next();
    for (std::size_t i = 0; element && i < element->size(); ++i) assign(parts[i], (*element)[i]);
    return element.has_value();
  }

  void save(pipeline::Writer& writer) override { writer.text(cursor_.save()); }
  void restore(pipeline::Reader& reader) override { cursor_.restore(reader.text()); }

  std::optional<double> counter(std::string_view name) const override {
    return cursor_.counter(std::string(name));
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    if (!layout_) layout_.emplace(stream().spec());
    std::int64_t written = 0;
    auto const error = pipeline::attempt(
        [&] { cursor_.next_block(layout_->from(columns, filled), wanted - filled, written); });
    filled += written;
    if (error) std::rethrow_exception(error);
  }

  bd::Cursor cursor_;
  std::optional<pipeline::Layout> layout_;
};

class Exported {
 public:
  Exported(pipeline::Stream const& stream, bd::Opening opening)
      : stream_(stream),
        options_{opening.optimize, opening.pass},
        parts_(stream.width()),
        tensors_(stream.width()),
        values_(stream.width(), {.kind = BD_TENSOR}) {}

  std::optional<bd::Element> next() {
    if (!cursor().next(parts_.data())) return std::nullopt;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      tensors_[i] = to_sdk(parts_[i]).raw();
      values_[i].as.tensor = &tensors_[i];
    }
    return bd::Element(values_.data(), values_.size());
  }

  void next_block(void* const* columns, std::int64_t wanted, std::int64_t& written) {
    if (!is_fixed(stream_.spec())) pipeline::fail("a stream whose shapes vary has no blocks");
    cursor().pull(columns, written, wanted);
  }

  std::string save() { return checkpoint(cursor()); }
  void restore(std::string_view bytes) { cursor_ = resume(stream_, bytes, options_); }
  std::optional<double> counter(std::string_view name) { return cursor().counter(name); }

 private:
  // The cursor is opened on first use, so that `restore` does not open the stream a second time.
  pipeline::Cursor& cursor() {
    if (!cursor_) cursor_ = stream_.open(options_);
    return *cursor_;
  }

  pipeline::Stream const& stream_;
  pipeline::Options options_;
  std::unique_ptr<pipeline::Cursor> cursor_;
  pipeline::Tuple parts_;
  std::vector<bd_tensor> tensors_;
  std::vector<bd_value> values_;
};

}  // namespace

pipeline::Stream from_sdk(bd::Stream const& stream) {
  pipeline::Spec spec;
  for (auto const& part : stream.parts()) spec.push_back({from_sdk(part.dtype), part.shape});
  return pipeline::make_stream<Imported>(
      {fmt::format("stream({}){}", stream.length(), to_string(spec)), spec, stream.length()},
      stream);
}

bd::Stream to_sdk(pipeline::Stream const& stream, std::vector<std::string> const& names) {
  bd::Parts parts;
  for (auto const& type : stream.spec()) {
    parts.push_back(
        {to_sdk(type.dtype), type.shape, parts.size() < names.size() ? names[parts.size()] : ""});
  }
  return {std::move(parts), stream.length(),
          [stream](bd::Opening opening) { return Exported(stream, opening); }};
}

}  // namespace bridge

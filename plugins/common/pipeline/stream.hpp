// Streams, which describe elements, and cursors, which pull them.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "common/pipeline/checkpoint.hpp"
#include "common/pipeline/error.hpp"

namespace pipeline {

class Cursor;
class Stats;
struct MapChain;

/// Lengths that are no count.
inline constexpr std::int64_t endless = -1;
inline constexpr std::int64_t unknown = -2;

/// Tells the stages that run on a dropped cursor's thread to give up.
struct Stop {
  Stop const* outer = nullptr;
  std::atomic<bool> requested = false;
};

struct Options {
  /// Fuse maps, compile functions and pull in blocks. The elements and checkpoints are the same.
  bool optimize = false;
  /// Stages that draw random numbers draw other ones in each pass.
  std::uint64_t pass = 0;
  /// Where each stage counts its elements and their latency.
  Stats* stats = nullptr;
  Stop const* stop = nullptr;

  /// For the `index`th of several openings of an input, which should not draw the same numbers.
  Options in_pass(std::int64_t index) const;

  /// For a loop that may run long without giving an element.
  void throw_if_stopped() const {
    for (auto const* s = stop; s != nullptr; s = s->outer) {
      if (s->requested.load(std::memory_order_relaxed)) fail("the stream was dropped");
    }
  }
};

/// A source of elements. It never changes, copies share it, and any thread may open it.
class Stream {
 public:
  using Open = std::function<std::unique_ptr<Cursor>(Stream const&, Options const&)>;

  struct Definition {
    std::string name;  ///< with the settings that its checkpoints depend on: "batch(10)"
    Spec spec;
    std::int64_t length = unknown;
    std::vector<Stream> inputs = {};
    std::shared_ptr<MapChain> map_chain = {};  ///< of a map, for the next one to fuse with
  };

  Stream() = default;
  Stream(Definition definition, Open open);

  Definition const& definition() const { return shared_->first; }
  Spec const& spec() const { return definition().spec; }
  std::size_t width() const { return spec().size(); }
  /// A count, `endless` or `unknown`. It is advice: only a cursor knows that it has ended.
  std::int64_t length() const { return definition().length; }

  std::unique_ptr<Cursor> open(Options const& options = {}) const;

 private:
  std::shared_ptr<std::pair<Definition, Open> const> shared_;
};

/// Such as "batch(10) <- range(0, 5, 1)".
std::string describe(Stream const& stream);

/// A position in a stream, for one thread at a time. After an error it can only be dropped.
class Cursor {
 public:
  Cursor(Stream stream, Options const& options) : stream_(std::move(stream)), options_(options) {}
  Cursor(Cursor const&) = delete;
  Cursor& operator=(Cursor const&) = delete;
  virtual ~Cursor() = default;

  /// Assigns the next element's parts, and may reuse their memory. False from the end on.
  virtual bool next(Tensor* parts) = 0;

  /// For a stream with fixed shapes: writes elements into one column for each part, at index
  /// `filled` and on, until that is `wanted`, the stream ends or it fails. It never reads ahead.
  void pull(void* const* columns, std::int64_t& filled, std::int64_t wanted) {
    options_.optimize ? pull_block(columns, filled, wanted) : pull_each(columns, filled, wanted);
  }

  /// The state alone; see `checkpoint` and `resume`. Only a new cursor is restored.
  virtual void save(Writer& writer) = 0;
  virtual void restore(Reader& reader) = 0;

  /// A figure that the stage keeps.
  virtual std::optional<double> counter(std::string_view /*name*/) const { return std::nullopt; }

  Stream const& stream() const { return stream_; }
  Options const& options() const { return options_; }

 protected:
  /// `pull` with `optimize`, and without. Both call `next` unless a stage has a better way.
  virtual void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted);
  virtual void pull_each(void* const* columns, std::int64_t& filled, std::int64_t wanted);

  Stream const& input_stream() const { return stream_.definition().inputs[0]; }

 private:
  Stream stream_;
  Options options_;
  Tuple element_;
};

/// A cursor over one input, which is all of its state unless it says otherwise.
class Stage : public Cursor {
 public:
  Stage(Stream const& stream, Options const& options)
      : Cursor(stream, options), input_(input_stream().open(options)) {}
  Stage(Stream const& stream, Options const& options, std::unique_ptr<Cursor> input)
      : Cursor(stream, options), input_(std::move(input)) {}

  void save(Writer& writer) override { input_->save(writer); }
  void restore(Reader& reader) override { input_->restore(reader); }
  std::optional<double> counter(std::string_view name) const override {
    return input_->counter(name);
  }

 protected:
  std::unique_ptr<Cursor> input_;
};

/// A stream whose cursors are `Kind(stream, options, settings...)`. The settings outlive them.
template <class Kind, class... Settings>
Stream make_stream(Stream::Definition definition, Settings... settings) {
  return {std::move(definition),
          [... settings = std::move(settings)](Stream const& stream,
                                               Options const& options) -> std::unique_ptr<Cursor> {
            return std::make_unique<Kind>(stream, options, settings...);
          }};
}

/// Bytes from which `resume` gives the remaining elements, in any process.
std::string checkpoint(Cursor& cursor);

/// An error if the checkpoint is damaged, or is of another pipeline or pass.
std::unique_ptr<Cursor> resume(Stream const& stream, std::string_view checkpoint,
                               Options const& options = {});

/// What a checkpoint says of its pipeline.
std::string identity(Stream const& stream, Options const& options);

}  // namespace pipeline

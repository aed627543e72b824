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

/// Special stream lengths, for a stream that never ends and for one whose length is not known.
inline constexpr std::int64_t endless = -1;
inline constexpr std::int64_t unknown = -2;

/// A cancellation flag. A cursor that owns a thread sets it when destroyed, so that the stages
/// running on that thread give up. `outer` is the flag of the next such cursor downstream.
struct Stop {
  Stop const* outer = nullptr;
  std::atomic<bool> requested = false;
};

struct Options {
  /// Whether to fuse maps, compile functions and pull in blocks. This changes neither the elements
  /// nor the checkpoints.
  bool optimize = false;
  /// A stage that draws random numbers draws different numbers in each pass.
  std::uint64_t pass = 0;
  /// If not null, each stage records its element count and latency here.
  Stats* stats = nullptr;
  Stop const* stop = nullptr;

  /// Returns the options for the `index`th opening of an input. Each opening gets its own pass, so
  /// that it draws different random numbers.
  Options in_pass(std::int64_t index) const;

  /// Throws if a stop was requested. Call it in any loop that may run long without yielding an
  /// element.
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
    std::string name;  ///< includes the settings that checkpoints depend on: "batch(10)"
    Spec spec;
    std::int64_t length = unknown;
    std::vector<Stream> inputs = {};
    /// set for a map, so that the next map can fuse with it
    std::shared_ptr<MapChain> map_chain = {};
  };

  Stream() = default;
  Stream(Definition definition, Open open);

  Definition const& definition() const { return shared_->first; }
  Spec const& spec() const { return definition().spec; }
  std::size_t width() const { return spec().size(); }
  /// Returns a count, `endless` or `unknown`. This is a hint: only a cursor can tell that the
  /// stream has ended.
  std::int64_t length() const { return definition().length; }

  std::unique_ptr<Cursor> open(Options const& options = {}) const;

 private:
  std::shared_ptr<std::pair<Definition, Open> const> shared_;
};

/// Describes the whole pipeline, as in "batch(10) <- range(0, 5, 1)".
std::string describe(Stream const& stream);

/// A position in a stream, for one thread at a time. After an error it can only be destroyed.
class Cursor {
 public:
  Cursor(Stream stream, Options const& options) : stream_(std::move(stream)), options_(options) {}
  Cursor(Cursor const&) = delete;
  Cursor& operator=(Cursor const&) = delete;
  virtual ~Cursor() = default;

  /// Assigns the next element's parts, and may reuse their memory. Returns false once the stream
  /// has ended.
  virtual bool next(Tensor* parts) = 0;

  /// Reads elements into one column for each part, for a stream with fixed shapes. It writes from
  /// row `filled` on, and advances `filled` until it equals `wanted`, or the stream ends or fails.
  /// It never reads ahead.
  void pull(void* const* columns, std::int64_t& filled, std::int64_t wanted) {
    options_.optimize ? pull_block(columns, filled, wanted) : pull_each(columns, filled, wanted);
  }

  /// These save and restore the bare state; `checkpoint` and `resume` add the envelope. Only a
  /// newly opened cursor may be restored.
  virtual void save(Writer& writer) = 0;
  virtual void restore(Reader& reader) = 0;

  /// Returns the stage's counter of that name, if it has one.
  virtual std::optional<double> counter(std::string_view /*name*/) const { return std::nullopt; }

  Stream const& stream() const { return stream_; }
  Options const& options() const { return options_; }

 protected:
  /// These implement `pull` with `optimize` and without it. By default both loop over `next`.
  virtual void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted);
  virtual void pull_each(void* const* columns, std::int64_t& filled, std::int64_t wanted);

  Stream const& input_stream() const { return stream_.definition().inputs[0]; }

 private:
  Stream stream_;
  Options options_;
  Tuple element_;
};

/// The base class of a cursor that reads one input. By default, its saved state is just the
/// input's.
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

/// Makes a stream whose cursors are `Kind(stream, options, settings...)`. The settings outlive the
/// cursors.
template <class Kind, class... Settings>
Stream make_stream(Stream::Definition definition, Settings... settings) {
  return {std::move(definition),
          [... settings = std::move(settings)](Stream const& stream,
                                               Options const& options) -> std::unique_ptr<Cursor> {
            return std::make_unique<Kind>(stream, options, settings...);
          }};
}

/// Returns bytes from which `resume` can yield the remaining elements, in any process.
std::string checkpoint(Cursor& cursor);

/// Opens a cursor at a checkpoint. Throws if the checkpoint is damaged, or is from another pipeline
/// or pass.
std::unique_ptr<Cursor> resume(Stream const& stream, std::string_view checkpoint,
                               Options const& options = {});

/// Returns the description of the pipeline and pass that a checkpoint stores, and `resume`
/// compares.
std::string identity(Stream const& stream, Options const& options);

}  // namespace pipeline

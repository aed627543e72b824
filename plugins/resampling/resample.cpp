// Implements rejection resampling, with one cursor class for each mode.
#include "resampling/resample.hpp"

#include <bit>
#include <boost/crc.hpp>

#include "common/pipeline/columns.hpp"
#include "resampling/draws.hpp"
#include "resampling/odds.hpp"

namespace resampling {
namespace {

using namespace pipeline;

/// Reads an integer label. A uint64 too large for int64 becomes negative, so it is still out of
/// range.
std::int64_t read_label(DType dtype, void const* data) {
  std::int64_t label = 0;
  visit_integer(dtype, [&](auto value) {
    std::memcpy(&value, data, sizeof value);
    label = +value;
  });
  return label;
}

class Resampler : public Cursor {
 public:
  Resampler(Stream const& stream, Options const& options, Settings const& settings,
            Weights const& weights)
      : Cursor(stream, options),
        settings_(settings),
        odds_(weights),
        classes_(odds_.classes()),
        draws_(settings.seed, options.pass),
        filtered_(input_stream().open(options)) {}

  void save(Writer& writer) override {
    writer.integer(inputs_);
    writer.integer(outputs_);
    writer.integer(rejections_);
    odds_.save(writer);
    draws_.save(writer);
    filtered_->save(writer);
  }

  void restore(Reader& reader) override {
    inputs_ = reader.integer();
    outputs_ = reader.integer(0, inputs_);
    rejections_ = reader.integer(0, std::min(inputs_, settings_.max_rejections));
    odds_.restore(reader);
    draws_.restore(reader);
    filtered_->restore(reader);
  }

  std::optional<double> counter(std::string_view name) const final {
    auto const inputs = static_cast<double>(inputs_);
    auto const outputs = static_cast<double>(outputs_);
    if (name == "inputs") return inputs;
    if (name == "outputs") return outputs;
    if (name == "acceptance_rate" && inputs > 0) return outputs / inputs;
    return std::nullopt;
  }

 protected:
  /// Reads an element into parts[1] and on, and stores its class in parts[0].
  [[gnu::always_inline]] bool read(Cursor& input, Tensor* parts) {
    if (!input.next(parts + 1)) return false;
    auto const label = is_plain_ ? parts[1].scalar<std::int64_t>() : classify(parts + 1);
    if (!is_class(label)) refuse_label(label, inputs_);
    if (odds_.is_estimated()) odds_.observe(label);
    ++inputs_;
    parts->set(label);
    return true;
  }

  template <auto Keeps>
  bool read_until_kept(Tensor* parts) {
    while (read(*filtered_, parts)) {
      if ((odds_.*Keeps)(parts->scalar<std::int64_t>(), draws_.next())) return accept();
      if (++rejections_ > settings_.max_rejections) refuse_rejections();
      options().throw_if_stopped();
    }
    return false;
  }

  bool accept() {
    rejections_ = 0;
    ++outputs_;
    return true;
  }

  bool is_class(std::int64_t label) const { return label >= 0 && label < classes_; }

  [[noreturn]] void refuse_label(std::int64_t label, std::int64_t index) const {
    fail("input element {}: expected a class from 0 to {}, got {}", +index, classes_ - 1, +label);
  }

  [[noreturn]] void refuse_rejections() const {
    fail(
        "max_rejections: more than {} elements in a row were rejected; does the input hold "
        "every class that target wants?",
        settings_.max_rejections);
  }

  Settings const& settings_;
  Odds odds_;
  std::int64_t classes_;
  Draws draws_;
  std::unique_ptr<Cursor> filtered_;
  std::int64_t inputs_ = 0;
  std::int64_t outputs_ = 0;
  std::int64_t rejections_ = 0;

 private:
  [[gnu::noinline]] std::int64_t classify(Tensor const* element) {
    if (!settings_.class_of) return read_label(element->dtype(), element->data());
    settings_.class_of({element, input_stream().width()}, results_);
    if (results_.size() != 1 || !results_[0].is_scalar() || !is_integer(results_[0].dtype())) {
      fail("class_of: input element {}: expected one integer scalar, got {}", inputs_,
           to_string(spec_of(results_)));
    }
    return read_label(results_[0].dtype(), results_[0].data());
  }

  bool is_plain_ = !settings_.class_of && stream().spec()[1].dtype == DType::int64;
  Tuple results_;
};

class Single final : public Resampler {
 public:
  using Resampler::Resampler;

  bool next(Tensor* parts) override { return read_until_kept<&Odds::keeps>(parts); }

 private:
  // Filters in place in the caller's columns. It asks the input only for as many rows as are still
  // missing, so it never reads ahead.
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    if (settings_.class_of) return pull_each(columns, filled, wanted);
    if (!layout_) layout_.emplace(stream().spec());
    for (std::int32_t kept[block_rows]; filled < wanted; options().throw_if_stopped()) {
      auto const asked = std::min(wanted, filled + block_rows);
      auto end = filled;
      auto const error = attempt([&] { filtered_->pull(columns + 1, end, asked); });
      auto const rows = static_cast<std::int32_t>(end - filled);
      auto* const labels = static_cast<std::int64_t*>(columns[0]) + filled;
      visit_integer(stream().spec()[1].dtype, [&]<class T>(T) {
        std::copy_n(static_cast<T const*>(columns[1]) + filled, rows, labels);
      });
      auto const [decided, count] = odds_.is_estimated() ? decide<true>(labels, rows, kept)
                                                         : decide<false>(labels, rows, kept);
      auto const stopped_at = decided < rows ? labels[decided] : 0;
      layout_->compact(columns, filled, {kept, static_cast<std::size_t>(count)});
      filled += count;
      if (rejections_ > settings_.max_rejections) refuse_rejections();
      if (decided < rows) refuse_label(stopped_at, inputs_);
      if (error) std::rethrow_exception(error);
      if (end < asked) return;
    }
  }

  /// Writes the indices of the rows to keep to `kept`, stopping at an invalid label or after too
  /// many rejections. Returns the number of rows decided, and the number kept.
  template <bool IsEstimated>
  std::pair<std::int32_t, std::int32_t> decide(std::int64_t const* labels, std::int32_t rows,
                                               std::int32_t* kept) {
    std::int32_t count = 0;
    std::int32_t row = 0;
    auto last_kept = -1 - rejections_;
    auto const is_too_long = [&](std::int32_t end) {
      return end - 1 - last_kept > settings_.max_rejections;
    };
    for (bool is_valid = true; row < rows && is_valid && !is_too_long(row);) {
      // The decisions are random and would defeat branch prediction, so they are collected in a bit
      // mask, with no branch and no store.
      auto const first = row;
      std::uint64_t mask = 0;
      for (auto const word : draws_.take(std::min(rows - row, 64))) {
        if (is_valid = is_class(labels[row]); !is_valid) break;
        if constexpr (IsEstimated) odds_.observe(labels[row]);
        mask |= std::uint64_t{odds_.keeps(labels[row], Draws::uniform(word))} << (row - first);
        ++row;
      }
      for (; mask != 0 && !is_too_long(first + std::countr_zero(mask)); mask &= mask - 1) {
        last_kept = kept[count++] = first + std::countr_zero(mask);
      }
    }
    rejections_ = row - 1 - last_kept;
    inputs_ += row;
    outputs_ += count;
    return {row, count};
  }

  std::optional<Layout> layout_;
};

class Mixed final : public Resampler {
 public:
  using Resampler::Resampler;

  bool next(Tensor* parts) override {
    if (ended_) return false;
    ended_ = odds_.takes_unfiltered(coins_.next()) ? !(read(*unfiltered_, parts) && accept())
                                                   : !read_until_kept<&Odds::keeps_excess>(parts);
    return !ended_;
  }

  void save(Writer& writer) override {
    Resampler::save(writer);
    writer.integer(ended_ ? 1 : 0);
    coins_.save(writer);
    unfiltered_->save(writer);
  }

  void restore(Reader& reader) override {
    Resampler::restore(reader);
    ended_ = reader.flag();
    coins_.restore(reader);
    unfiltered_->restore(reader);
  }

 private:
  Draws coins_{settings_.seed, options().pass, std::uint64_t{1} << 63U};
  std::unique_ptr<Cursor> unfiltered_ = input_stream().open(options());
  bool ended_ = false;
};

std::string name_of(Settings const& settings, Weights const& weights) {
  boost::crc_32_type crc;
  crc.process_bytes(weights.ratios.data(), weights.ratios.size() * sizeof(double));
  return fmt::format("rejection_resample({}, {} ratios {:08x}, seed {})",
                     settings.mode == Mode::single ? "single" : "mixed",
                     weights.is_estimated ? "estimated" : "known", crc.checksum(), settings.seed);
}

}  // namespace

Stream rejection_resample(Stream const& input, Settings settings) {
  Weights weights(settings.target, settings.initial);
  check_setting("max_rejections", settings.max_rejections, 0);
  auto const& first = input.spec()[0];
  if (!settings.class_of && (!first.is_scalar() || !is_integer(first.dtype))) {
    fail("input: expected an integer scalar as the class, got {}; class_of can compute one",
         to_string(first));
  }
  Stream::Definition definition{name_of(settings, weights), input.spec(), unknown, {input}};
  definition.spec.insert(definition.spec.begin(), type_of<std::int64_t>());
  if (input.length() == 0 || input.length() == endless) definition.length = input.length();
  auto const make = settings.mode == Mode::single ? make_stream<Single, Settings, Weights>
                                                  : make_stream<Mixed, Settings, Weights>;
  return make(std::move(definition), std::move(settings), std::move(weights));
}

}  // namespace resampling

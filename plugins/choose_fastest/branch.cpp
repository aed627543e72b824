// Implements `branch`: a cursor that lets the branches take turns on one shared input.
#include <algorithm>

#include "choose_fastest/chooser.hpp"
#include "choose_fastest/shared_input.hpp"

namespace choose_fastest {
namespace {

using namespace pipeline;

/// How many times a run of the winner reads the clock. More readings end the run closer to its
/// deadline, but cost more.
constexpr std::int64_t looks_in_a_run = 16;

/// The checked settings. A share is the work of one trial: `share_inputs` inputs, which a branch
/// turns into `share_outputs` outputs.
struct Plan {
  std::vector<Branch> branches;
  Settings settings;
  std::int64_t share_outputs;
  std::int64_t share_inputs;
};

Stream apply(Plan const& plan, std::size_t index, Stream const& view) {
  try {
    return plan.branches[index](view);
  } catch (std::runtime_error const& error) {
    fail("branches[{}]: {}", index, error.what());
  }
}

class Branching final : public Cursor {
 public:
  Branching(Stream const& stream, Options const& options, Plan const& plan)
      : Cursor(stream, options),
        plan_(plan),
        chooser_(plan.settings.policy == Policy::once
                     ? make_once(std::ssize(plan.branches))
                     : make_adaptive(std::ssize(plan.branches), plan.settings.ratio_denominator,
                                     options.pass)),
        input_(std::make_shared<SharedInput>(input_stream(), options, plan.share_inputs)) {
    auto const view = SharedInput::view(input_stream().spec(), input_);
    for (std::size_t i = 0; i < plan.branches.size(); ++i) {
      if (fits(branches_.emplace_back(apply(plan, i, view)).spec(), stream.spec())) continue;
      fail("branches[{}]: expected {} as before, got {}", i, to_string(stream.spec()),
           to_string(branches_[i].spec()));
    }
  }

  ~Branching() override { input_->stop(); }

  bool next(Tensor* parts) override {
    if (outputs_ < unwatched_until_) [[likely]] {
      if (branch_->next(parts)) [[likely]]
        return ++outputs_, true;
      end_turn();
    }
    return watch([&] { return branch_->next(parts); });
  }

  void save(Writer& writer) override {
    chooser_->save(writer);
    for (auto const number : {turns_, trials_, outputs_, turn_.branch, turn_.outputs})
      writer.integer(number);
    for (auto const flag : {ended_, turn_.is_trial, branch_ != nullptr})
      writer.integer(flag ? 1 : 0);
    writer.real(turn_.outputs == 0 ? 0 : std::max(Duration(), deadline_ - now()).count());
    choose_fastest::save(writer, timings_);
    input_->save(writer, branch_.get());
  }

  void restore(Reader& reader) override {
    chooser_->restore(reader);
    turns_ = reader.integer();
    trials_ = reader.integer();
    outputs_ = reader.integer();
    turn_.branch = reader.integer(0, std::ssize(branches_) - 1);
    turn_.outputs = reader.integer();
    ended_ = reader.flag();
    turn_.is_trial = reader.flag();
    bool const is_open = reader.flag();
    deadline_ = now() + Duration(reader.real());
    timings_ = restore_timings(reader, plan_.share_outputs);
    Reader::require(!turn_.is_trial ||
                    std::ssize(timings_) == std::min(outputs_, plan_.share_outputs));
    input_->restore(reader, [&] { return is_open ? open_branch() : nullptr; });
  }

  std::optional<double> counter(std::string_view name) const override {
    if (name == "trials") return trials_;
    if (name == "chosen_branch") return chooser_->chosen();
    return std::nullopt;
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    auto const pull_from_branch = [&](std::int64_t count) {
      auto const before = filled;
      branch_->pull(columns, filled, filled + count);
      return filled - before;
    };
    while (filled < wanted) {
      if (auto const count = std::min(wanted - filled, unwatched_until_ - outputs_); count > 0) {
        auto const pulled = pull_from_branch(count);
        outputs_ += pulled;
        if (pulled < count) end_turn();
      } else if (!watch([&] { return pull_from_branch(1) == 1; })) {
        return;
      }
    }
  }

  Duration now() const { return plan_.settings.clock(); }
  Duration since(Duration start) const { return std::max(Duration(), now() - start); }

  /// The slow path, which reads the clock. Reads one output, starting new turns until a branch
  /// yields one. Returns false at the end of the input.
  template <class Read>
  [[gnu::noinline]] bool watch(Read read) {
    while (!ended_) {
      auto const start = now();
      if (!branch_) begin_turn(start);
      if (!read()) {
        if (end_turn() && turn_.is_trial) {
          chooser_->record(turn_.branch, timings_, since(start));
          ++trials_;
        }
        continue;
      }
      ++outputs_;
      if (turn_.is_trial) {
        if (outputs_ <= plan_.share_outputs) timings_.push_back(since(start));
      } else if (turn_.outputs == 0) {
        unwatched_until_ = INT64_MAX;
      } else {
        if (start >= deadline_) input_->close_soon();
        unwatched_until_ = outputs_ + turn_.outputs / looks_in_a_run;
      }
      return true;
    }
    return false;
  }

  void begin_turn(Duration start) {
    turn_ = chooser_->next_turn();
    deadline_ = start + turn_.duration;
    ++turns_;
    outputs_ = 0;
    timings_.clear();
    input_->begin_turn(turn_.is_trial);
    open_branch();
  }

  Cursor* open_branch() {
    return (branch_ = branches_[turn_.branch].open(options().in_pass(turns_))).get();
  }

  /// Closes the branch. Returns false if the input has ended, and throws if the branch stopped
  /// short while the input still had elements.
  bool end_turn() {
    branch_.reset();
    unwatched_until_ = 0;
    auto const shares = input_->taken() / plan_.share_inputs;
    bool const is_whole =
        outputs_ / plan_.share_outputs >= std::max<std::int64_t>(shares, turn_.is_trial ? 1 : 0);
    if (is_whole && input_->was_spent()) return true;
    if (input_->has_more()) refuse_turn();
    ended_ = true;
    return false;
  }

  [[noreturn]] void refuse_turn() const {
    fail(
        "branches[{}] gave {} outputs for {} inputs, and ended before the input did: "
        "the ratio {}/{} is wrong, or the branch drops elements "
        "(ratio_numerator / ratio_denominator is the inputs for each output)",
        turn_.branch, outputs_, input_->taken(), plan_.settings.ratio_numerator,
        plan_.settings.ratio_denominator);
  }

  Plan const& plan_;
  std::unique_ptr<Chooser> chooser_;
  std::shared_ptr<SharedInput> input_;
  std::vector<Stream> branches_;
  std::int64_t turns_ = 0;
  std::int64_t trials_ = 0;
  bool ended_ = false;

  Turn turn_;
  std::unique_ptr<Cursor> branch_;
  std::int64_t outputs_ = 0;
  std::int64_t unwatched_until_ = 0;
  Duration deadline_{};
  Timings timings_;
};

Plan make_plan(std::vector<Branch> branches, Settings const& settings) {
  if (branches.empty()) fail("branches: expected at least one, got none");
  auto const denominator = settings.ratio_denominator;
  constexpr auto max_ratio_term = std::int64_t{1} << 40U;
  check_setting("ratio_numerator", settings.ratio_numerator, 1, max_ratio_term);
  check_setting("ratio_denominator", denominator, 1, max_ratio_term);
  auto const outputs = settings.elements_per_branch.value_or(10 * denominator);
  check_setting("elements_per_branch", outputs, 1, Reader::max_count / settings.ratio_numerator);
  if (outputs % denominator != 0) {
    fail("elements_per_branch: {} is not divisible by the denominator of the ratio, {}", outputs,
         denominator);
  }
  return {std::move(branches), settings, outputs, outputs / denominator * settings.ratio_numerator};
}

/// Returns the output's length for an input's length, rounded up because the last batch may be
/// short.
std::int64_t divide_length(std::int64_t length, Settings const& settings) {
  if (length <= 0) return length;
  if (__builtin_mul_overflow(length, settings.ratio_denominator, &length)) return unknown;
  return (length - 1) / settings.ratio_numerator + 1;
}

}  // namespace

Stream branch(Stream const& input, std::vector<Branch> branches, Settings const& settings) {
  auto plan = make_plan(std::move(branches), settings);
  auto const view = SharedInput::view(input.spec());
  Spec spec;
  std::string described;
  for (std::size_t i = 0; i < plan.branches.size(); ++i) {
    auto const output = apply(plan, i, view);
    if (i == 0) spec = output.spec();
    if (!unify(spec, output.spec())) {
      fail("branches[{}]: expected elements of {} like the first branch's, got {}", i,
           to_string(spec), to_string(output.spec()));
    }
    described += ", {" + describe(output) + "}";
  }
  auto name =
      fmt::format("branch({}, {} for {}{})", settings.policy == Policy::once ? "once" : "adaptive",
                  plan.share_inputs, plan.share_outputs, described);
  return make_stream<Branching>(
      {std::move(name), spec, divide_length(input.length(), settings), {input}}, std::move(plan));
}

}  // namespace choose_fastest

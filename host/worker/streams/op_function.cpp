// Wraps an op as a function value, which can also map the op over a stream.
#include <fmt/format.h>

#include <benchdock/stream.hpp>

#include "support/text.hpp"
#include "worker/runtime/call.hpp"
#include "worker/runtime/convert.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/streams/extension.hpp"

namespace benchdock::host {
namespace {

/// Calls an op with positional arguments. A list argument takes all the remaining values, and a
/// list output gives one result for each of its items.
class PositionalCall {
 public:
  explicit PositionalCall(Op const& op) : call_(op.name, nullptr) {}

  /// Runs the op. The results are valid until the next call.
  Element operator()(Element arguments) {
    auto const& op = call_.op();
    auto const* next = arguments.begin();
    call_.begin_arguments();
    for (auto const& slot : op.arguments) {
      if (next == arguments.end()) break;
      auto const count = slot.is_list ? arguments.end() - next : 1;
      call_.set_argument(slot.name,
                         slot.is_list ? bd_value{BD_LIST, 0, count, {.items = next}} : *next);
      next += count;
    }
    if (next != arguments.end()) {
      raise_error(fmt::format("{} takes {}, and was given {}", op.name,
                              count_of(op.arguments.size(), "argument"), arguments.size()));
    }
    call_.end_arguments();
    call_.run();

    results_.clear();
    converted_.clear();
    for (auto const& slot : op.outputs) {
      auto const& output = call_.output(slot.name);
      for (auto const& value : output.kind == BD_LIST ? list_items(output) : std::span(&output, 1))
        add_result(slot, value);
    }
    return {results_.data(), results_.size()};
  }

 private:
  void add_result(Slot const& slot, bd_value const& value) {
    if (value.kind == BD_TENSOR || value.kind == BD_STREAM) {
      results_.push_back(value);
    } else if (value.kind != BD_NONE) {
      results_.push_back(
          converted_.emplace_back(convert({value, Elements::borrow}, {slot.name, BD_TENSOR}))
              .raw());
    }
  }

  bd_call call_;
  std::vector<bd_value> results_;
  std::vector<HeldValue> converted_;
};

/// Returns the types and shapes of an op's results, which only a call can reveal. The op is called
/// on zeros twice, with different lengths for the axes that vary, to see which result axes vary
/// too.
Parts probe_results(Op const& op, Parts const& inputs) {
  Parts results;
  PositionalCall call(op);
  for (std::int64_t const length : {1, 2}) {
    std::vector<HeldValue> zeros;
    for (auto [dtype, shape, name] : inputs) {
      std::ranges::replace(shape, varies, length);
      AnyTensor const tensor(*zeros.emplace_back(HeldValue::tensor(dtype, shape)).raw().as.tensor);
      std::memset(tensor.data(), 0, tensor.bytes());
    }
    auto const list = HeldValue::list(std::move(zeros));
    auto const found = call({list.raw().as.items, inputs.size()});
    for (std::size_t i = 0; i < found.size(); ++i) {
      auto const shape = found[i].shape();
      if (i == results.size()) results.push_back({found[i].dtype(), {shape.begin(), shape.end()}});
      for (std::size_t axis = 0; axis < std::min(shape.size(), results[i].shape.size()); ++axis) {
        if (results[i].shape[axis] != shape[axis]) results[i].shape[axis] = varies;
      }
    }
  }
  return results;
}

Stream map_op(Op const& op, Stream const& input) {
  return {probe_results(op, input.parts()), input.length(), [&op, input](Opening opening) {
            auto step = [call = std::make_shared<PositionalCall>(op)](Cursor& cursor) {
              auto const element = cursor.next();
              return element ? std::optional((*call)(*element)) : std::nullopt;
            };
            return detail::Follower(input.open(opening), std::move(step));
          }};
}

class OpFunction : public detail::Counted<bd_function, OpFunction> {
 public:
  explicit OpFunction(Op const& op) : op_(op) {
    call = [](bd_function* self, bd_value const* arguments, std::int64_t count, bd_receiver receive,
              void* user) {
      return guarded([&] {
        static_cast<OpFunction*>(self)->apply({arguments, static_cast<std::size_t>(count)}, receive,
                                              user);
      });
    };
  }

 private:
  void apply(Element arguments, bd_receiver receive, void* user) {
    if (arguments.size() == 1 && arguments.begin()->kind == BD_STREAM && !op_.arguments.empty() &&
        op_.arguments[0].kind == BD_TENSOR) {
      auto const mapped = map_op(op_, arguments.get<Stream>(0));
      auto const value = mapped.to_value();
      return require_ok(receive(user, &value, 1));
    }
    auto leased = lease();
    auto const results = (*leased)(arguments);
    require_ok(receive(user, results.begin(), static_cast<std::int64_t>(results.size())));
    std::scoped_lock const lock(mutex_);
    idle_.push_back(std::move(leased));
  }

  /// Takes an idle call, or makes a new one, so that concurrent threads never share a call.
  std::unique_ptr<PositionalCall> lease() {
    std::scoped_lock const lock(mutex_);
    if (idle_.empty()) return std::make_unique<PositionalCall>(op_);
    auto leased = std::move(idle_.back());
    idle_.pop_back();
    return leased;
  }

  Op const& op_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<PositionalCall>> idle_;
};

}  // namespace

HeldValue op_as_function(std::string const& op) {
  return HeldValue::adopt(BD_FUNCTION, &(new OpFunction(registry().op(op)))->object);
}

}  // namespace benchdock::host

// Declares an op: its signature, the inputs to check implementations on, and the rule to judge by.
#pragma once

#include <benchdock/check.hpp>
#include <benchdock/op_call.hpp>
#include <benchdock/random.hpp>
#include <functional>
#include <optional>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// What an argument or an output holds.
struct Kind {
  std::int32_t kind;
  std::uint32_t flags = 0;

  /// A list of them.
  constexpr Kind list() const { return {kind, flags | BD_SLOT_LIST}; }
  /// A list of tensors that is mostly one: [[1, 2], [3, 4]] is one matrix, not two vectors.
  constexpr Kind tuple() const { return {kind, flags | BD_SLOT_LIST | BD_SLOT_TUPLE}; }
  /// May be left out, and has no default.
  constexpr Kind optional() const { return {kind, flags | BD_SLOT_OPTIONAL}; }
};

namespace kind {
inline constexpr Kind boolean{BD_BOOLEAN};
inline constexpr Kind integer{BD_INTEGER};
inline constexpr Kind real{BD_REAL};
inline constexpr Kind text{BD_TEXT};
inline constexpr Kind tensor{BD_TENSOR};
inline constexpr Kind stream{BD_STREAM};
inline constexpr Kind function{BD_FUNCTION};
inline constexpr Kind any{BD_NONE};
}  // namespace kind

/// One set of inputs for a check. Each is tried with several seeds, in the same memory as long as
/// its shapes stay the same, which exposes an implementation that remembers an answer.
class Trial {
 public:
  Trial(bd_trial const& trial, std::int64_t index)
      : trial_(trial), index_(index), random_(trial.seed) {}

  /// Which of the trials that were declared together this is, from 0.
  std::int64_t index() const { return index_; }
  Random& random() { return random_; }

  /// The arguments that are being timed, if any are.
  std::optional<Arguments> like() const {
    return trial_.like != nullptr ? std::optional(Arguments(trial_.like)) : std::nullopt;
  }

  /// Copies the value, with the elements of its tensors. A trial that sets nothing is passed over.
  Trial& set(Name name, Value const& value) {
    detail::succeeded(detail::host->set_argument(trial_.call, name.c_str(), &value.raw()));
    return *this;
  }

  template <class T>
  Trial& set(Name name, std::initializer_list<T> items) {
    return set(name, Value(items));
  }

 private:
  bd_trial const& trial_;
  std::int64_t index_;
  Random random_;
};

/// What Plugin::add_op returns. An op needs an implementation named "reference", at least one
/// trial, and a tolerance or a rule.
class Op {
 public:
  Op& argument(std::string name, Kind kind, std::string doc, Value fallback = {}) {
    arguments_.push_back({std::move(name), std::move(doc), kind, std::move(fallback)});
    return *this;
  }

  Op& output(std::string name, Kind kind, std::string doc) {
    outputs_.push_back({std::move(name), std::move(doc), kind, {}});
    return *this;
  }

  /// The implementation for callers that name none; "reference" unless set.
  Op& default_impl(std::string name) {
    default_impl_ = std::move(name);
    return *this;
  }

  /// Runs untimed before any implementation, and calls `refuse` on arguments that are not valid.
  Op& validate(std::function<void(Arguments const&)> function) {
    validate_ = std::move(function);
    return *this;
  }

  /// Adds `count` sets of inputs for the check. Include the hard ones.
  Op& trials(std::int64_t count, std::function<void(Trial&)> make) {
    trials_.push_back({count, std::move(make)});
    return *this;
  }

  Op& trial(std::function<void(Trial&)> make) { return trials(1, std::move(make)); }

  /// Judges by the reference: outputs that are numbers, tensors or lists of them must be close.
  Op& tolerance(double relative, double absolute = 0) {
    return rule([this, allowed = Tolerance{relative, absolute}](Outcome const& outcome) {
      compare_with_reference(outcome, allowed);
    });
  }

  /// Judges by a rule of the op's own, which calls `require`.
  Op& rule(std::function<void(Outcome const&)> function) {
    rule_ = std::move(function);
    return *this;
  }

 private:
  friend class Plugin;

  struct Slot {
    std::string name;
    std::string doc;
    Kind kind;
    Value fallback;
  };

  struct Trials {
    std::int64_t count;
    std::function<void(Trial&)> make;
  };

  static std::string find_difference(std::string const& name, bd_value const& expected,
                                     bd_value const& found, Tolerance allowed) {
    if (expected.kind != found.kind || expected.count != found.count) {
      return name + ": its kind or length is not the reference's";
    }
    switch (expected.kind) {
      case BD_NONE:
        return {};
      case BD_BOOLEAN:
      case BD_INTEGER:
        return find_mismatch(name, Tensor<std::int64_t const>(&expected.as.integer, {}),
                             Tensor<std::int64_t const>(&found.as.integer, {}));
      case BD_REAL:
        return find_mismatch(name, Tensor<double const>(&expected.as.real, {}),
                             Tensor<double const>(&found.as.real, {}), allowed);
      case BD_TEXT:
        if (std::strcmp(expected.as.text, found.as.text) == 0) return {};
        return name + ": expected \"" + expected.as.text + "\", found \"" + found.as.text + "\"";
      case BD_TENSOR:
        return find_mismatch(name, *expected.as.tensor, *found.as.tensor, allowed);
      case BD_LIST:
        for (std::int64_t i = 0; i < expected.count; ++i) {
          auto difference = find_difference(name + " " + std::to_string(i), expected.as.items[i],
                                            found.as.items[i], allowed);
          if (!difference.empty()) return difference;
        }
        return {};
      default:
        return name + ": a tolerance cannot judge " + detail::kind_name(expected.kind);
    }
  }

  void compare_with_reference(Outcome const& outcome, Tolerance allowed) const {
    OpCall reference(full_name_, "reference");
    for (auto const& slot : arguments_) {
      reference.set(slot.name, *detail::host->argument(outcome.raw(), slot.name.c_str()));
    }
    if (reference.run().failed()) return;
    for (auto const& slot : outputs_) {
      auto const* const expected = detail::host->get_output(reference.raw(), slot.name.c_str());
      auto const* const found = detail::host->get_output(outcome.raw(), slot.name.c_str());
      if (!detail::succeeded(expected != nullptr && found != nullptr ? BD_OK : BD_ERROR)) return;
      auto const difference = find_difference(slot.name, *expected, *found, allowed);
      outcome.require(difference.empty(), difference);
    }
  }

  static bd_status make_trial(void* user, bd_trial const* raw) {
    std::int64_t index = raw->index;
    for (auto const& trials : static_cast<Op*>(user)->trials_) {
      Trial trial(*raw, index);
      if (index < trials.count) return detail::guard([&] { trials.make(trial); });
      index -= trials.count;
    }
    return BD_END;
  }

  template <class View, auto Member>
  static bd_status forward(void* user, bd_call* call) {
    return detail::guard([&] { (static_cast<Op*>(user)->*Member)(View(call)); });
  }

  void register_with(bd_plugin* plugin) {
    std::vector<bd_slot> slots;
    std::vector<bd_slot const*> pointers;
    slots.reserve(arguments_.size() + outputs_.size());
    for (auto const* group : {&arguments_, &outputs_}) {
      for (auto const& s : *group) {
        slots.push_back({sizeof(bd_slot), s.name.c_str(), s.doc.c_str(), s.kind.kind, s.kind.flags,
                         s.fallback.raw()});
        pointers.push_back(&slots.back());
      }
    }
    bd_op const definition{sizeof(bd_op),
                           name_.c_str(),
                           doc_.c_str(),
                           pointers.data(),
                           arguments_.size(),
                           pointers.data() + arguments_.size(),
                           outputs_.size(),
                           default_impl_.c_str(),
                           validate_ ? forward<Arguments, &Op::validate_> : nullptr,
                           trials_.empty() ? nullptr : make_trial,
                           rule_ ? forward<Outcome, &Op::rule_> : nullptr,
                           this};
    detail::succeeded(detail::host->add_op(plugin, &definition));
  }

  std::string name_;
  std::string full_name_;
  std::string doc_;
  std::string default_impl_ = "reference";
  std::vector<Slot> arguments_;
  std::vector<Slot> outputs_;
  std::vector<Trials> trials_;
  std::function<void(Arguments const&)> validate_;
  std::function<void(Outcome const&)> rule_;
};

}  // namespace benchdock
#pragma GCC visibility pop

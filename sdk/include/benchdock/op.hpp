// Declares an op: its signature, the inputs to check implementations on, and the rule that judges
// their outputs.
#pragma once

#include <benchdock/check.hpp>
#include <benchdock/detail/redrawn.hpp>
#include <benchdock/op_call.hpp>
#include <benchdock/random.hpp>
#include <functional>
#include <optional>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// The kind of value that an argument or an output holds.
struct Kind {
  std::int32_t kind;
  std::uint32_t flags = 0;

  /// Returns the kind for a list of such values.
  constexpr Kind list() const { return {kind, flags | BD_SLOT_LIST}; }
  /// Returns the kind for a list of tensors that usually holds just one, so that [[1, 2], [3, 4]]
  /// is read as one matrix, not as two vectors.
  constexpr Kind tuple() const { return {kind, flags | BD_SLOT_LIST | BD_SLOT_TUPLE}; }
  /// Returns the kind for an argument that may be left out, and has no default.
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

/// One set of inputs for checking an implementation. Each trial runs with several seeds, in the
/// same memory as long as its shapes stay the same. That exposes an implementation that caches its
/// answer.
class Trial {
 public:
  Trial(bd_trial const& trial, std::int64_t index)
      : trial_(trial), index_(index), random_(trial.seed) {}

  /// This trial's index, from 0, among those that one call of Op::trials declared.
  std::int64_t index() const { return index_; }
  Random& random() { return random_; }

  /// Returns the arguments of the call being timed, if there is one, so that a trial can match
  /// them.
  std::optional<Arguments> like() const {
    return trial_.like != nullptr ? std::optional(Arguments(trial_.like)) : std::nullopt;
  }

  /// Sets an argument to a copy of the value, including the elements of tensors. A trial that sets
  /// no argument is skipped.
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

/// Declares an op; Plugin::add_op returns it. An op needs an implementation named "reference", at
/// least one trial, and a tolerance or a rule.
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

  /// Sets the implementation for callers that name none. The default is "reference".
  Op& default_impl(std::string name) {
    default_impl_ = std::move(name);
    return *this;
  }

  /// Sets a function that runs untimed before any implementation. It should call `refuse` on
  /// arguments that are not valid.
  Op& validate(std::function<void(Arguments const&)> function) {
    validate_ = std::move(function);
    return *this;
  }

  /// Adds `count` sets of inputs to check implementations on. Include inputs that are hard to get
  /// right.
  Op& trials(std::int64_t count, std::function<void(Trial&)> make) {
    trials_.push_back({count, std::move(make)});
    return *this;
  }

  Op& trial(std::function<void(Trial&)> make) { return trials(1, std::move(make)); }

  /// Declares that values between `low` and `high` are fair for a tensor argument, or for several
  /// at once. This adds a trial at each timed shape, whose other arguments are the timed ones.
  Op& values(std::initializer_list<std::string> arguments, double low, double high) {
    return trial_of_values(arguments, [=](Random& random, bool is_real) {
      if (is_real || std::max(-low, high) >= 0x1p63) return random.uniform(low, high);
      return static_cast<double>(
          random.integer(static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)));
    });
  }
  Op& values(std::string const& argument, double low, double high) {
    return values({argument}, low, high);
  }

  /// Like `values`, for a mix of both signs and of every order of magnitude between two positive
  /// numbers.
  Op& magnitudes(std::initializer_list<std::string> arguments, double smallest, double largest) {
    return trial_of_values(arguments, [=](Random& random, bool /*is_real*/) {
      double const sign = random.uniform() < 0.5 ? -1 : 1;
      return sign * std::exp(random.uniform(std::log(smallest), std::log(largest)));
    });
  }
  Op& magnitudes(std::string const& argument, double smallest, double largest) {
    return magnitudes({argument}, smallest, largest);
  }

  /// Requires each implementation to give the same bits whenever it gets the same arguments.
  Op& deterministic() {
    is_deterministic_ = true;
    return *this;
  }

  /// Judges an implementation by comparing its outputs with the reference's. Reals, also in tensors
  /// and lists, must be within the tolerance; integers and text must be equal.
  Op& tolerance(double relative, double absolute = 0) {
    return rule([this, allowed = Tolerance{relative, absolute}](Outcome const& outcome) {
      compare_with_reference(outcome, allowed);
    });
  }

  /// Judges an implementation with a function, which calls `require` on what must hold.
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

  Op& trial_of_values(std::vector<std::string> names, detail::DrawElement draw) {
    return trial([this, names = std::move(names), draw = std::move(draw)](Trial& trial) {
      auto const like = trial.like();
      if (!like) return;
      for (auto const& slot : arguments_) {
        trial.set(slot.name, *detail::host->argument(like->raw(), slot.name.c_str()));
      }
      for (auto const& name : names) {
        auto const* const timed = detail::host->argument(like->raw(), name.c_str());
        if (timed == nullptr) return like->refuse("values are declared for no argument: " + name);
        detail::Redrawn const drawn(*timed, trial.random(), draw);
        trial.set(name, drawn.value());
      }
    });
  }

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
    if (is_deterministic_)
      detail::host->set_plugin_option(plugin, "deterministic", &Value(name_).raw());
  }

  std::string name_;
  std::string full_name_;
  std::string doc_;
  std::string default_impl_ = "reference";
  bool is_deterministic_ = false;
  std::vector<Slot> arguments_;
  std::vector<Slot> outputs_;
  std::vector<Trials> trials_;
  std::function<void(Arguments const&)> validate_;
  std::function<void(Outcome const&)> rule_;
};

}  // namespace benchdock
#pragma GCC visibility pop

// The main header for plugins: all of cases.hpp, and ops, their implementations and tensors.
#pragma once

#include <benchdock/cases.hpp>
#include <benchdock/op.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// An implementation of an op, as Plugin::add_impl returns it.
class Impl {
 public:
  /// Runs the implementation on an accelerator: its tensors are in the device's memory, and
  /// Call::stream gives the device's stream.
  Impl& on(bd_device const* device) {
    definition_.device = device;
    return *this;
  }

 private:
  friend class Plugin;

  void register_with(bd_plugin* plugin) {
    definition_.size = sizeof definition_;
    definition_.op = op_.c_str();
    definition_.name = name_.c_str();
    detail::succeeded(detail::host->add_impl(plugin, &definition_));
  }

  std::string op_;
  std::string name_;
  bd_impl definition_{};
};

inline Impl& Plugin::new_impl(std::string const& op, std::string name) {
  Impl& added = declare<Impl>();
  added.op_ = op;
  added.name_ = std::move(name);
  return added;
}

inline Op& Plugin::add_op(std::string const& name, std::string doc) {
  Op& added = declare<Op>();
  added.full_name_ = detail::in_full(name);
  added.name_ = name;
  added.doc_ = std::move(doc);
  return added;
}

template <class Run>
Impl& Plugin::add_impl(std::string const& op, std::string name, Run run) {
  Impl& added = new_impl(op, std::move(name));
  if constexpr (std::is_invocable_v<Run&, Call&>) {
    added.definition_.user = own(std::move(run));
    added.definition_.run = [](void* user, bd_call* raw, void* /*prepared*/) {
      Call call(raw);
      return detail::guard([&] { (*static_cast<Run*>(user))(call); });
    };
  } else {
    static_assert(detail::never<Run>, "benchdock: an implementation takes a benchdock::Call&");
  }
  return added;
}

template <class Prepare, class Run>
Impl& Plugin::add_impl(std::string const& op, std::string name, Prepare prepare, Run run) {
  Impl& added = new_impl(op, std::move(name));
  if constexpr (!std::is_invocable_v<Prepare&, Call&>) {
    static_assert(detail::never<Prepare>, "benchdock: prepare takes a benchdock::Call&");
  } else if constexpr (!std::is_invocable_v<
                           Run&, Call&,
                           std::add_lvalue_reference_t<std::invoke_result_t<Prepare&, Call&>>>) {
    static_assert(detail::never<Run>, "benchdock: run takes a Call& and what prepare returns");
  } else {
    using Steps = std::pair<Prepare, Run>;
    using Plan = std::decay_t<std::invoke_result_t<Prepare&, Call&>>;
    added.definition_.user = own(Steps(std::move(prepare), std::move(run)));
    added.definition_.prepare = [](void* user, bd_call* raw, void** plan) {
      Call call(raw);
      return detail::guard([&] { *plan = new Plan(static_cast<Steps*>(user)->first(call)); });
    };
    added.definition_.run = [](void* user, bd_call* raw, void* plan) {
      Call call(raw);
      return detail::guard(
          [&] { static_cast<Steps*>(user)->second(call, *static_cast<Plan*>(plan)); });
    };
    added.definition_.release = [](void*, void* plan) { delete static_cast<Plan*>(plan); };
  }
  return added;
}

}  // namespace benchdock
#pragma GCC visibility pop

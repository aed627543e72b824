// The main header for plugins: the BENCHDOCK_PLUGIN macro, and the Plugin class that registers
// cases and ops.
#pragma once

#include <benchdock/case.hpp>
#include <benchdock/op.hpp>
#include <benchdock/types.hpp>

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

/// Collects a plugin's cases, ops and implementations. It keeps copies of the functions that it
/// is given, for the life of the process.
class Plugin {
 public:
  /// Adds a case. `function(State&)` sets up, measures and checks, once in each worker.
  template <class Function>
  Case& add_case(std::string name, std::string doc, Function function) {
    Case& added = declare<Case>();
    added.name_ = std::move(name);
    added.doc_ = std::move(doc);
    if constexpr (std::is_invocable_v<Function&, State&>) {
      added.user_ = own(std::move(function));
      added.run_ = [](void* user, bd_state* raw) {
        State state(raw);
        return detail::guard([&] { (*static_cast<Function*>(user))(state); });
      };
    } else {
      static_assert(detail::never<Function>, "benchdock: a case takes a benchdock::State&");
    }
    return added;
  }

  /// Adds a case that runs `function(State&, Type<T>)` for each T in `types`. The type is the
  /// case's first parameter, named `type`.
  template <class... Ts, class Function>
  Case& add_case(std::string name, std::string doc, Types<Ts...> const& types, Function function) {
    auto const run = [types, function](State& state) {
      if constexpr ((std::is_invocable_v<Function const&, State&, Type<Ts>> && ...)) {
        types.visit(state.get<std::string>("type"), [&](auto type) { function(state, type); });
      } else {
        static_assert(detail::never<Function>, "benchdock: a case over types takes (State&, auto)");
      }
    };
    return add_case(std::move(name), std::move(doc), run).param("type", types.names);
  }

  /// Declares the op "this_plugin.name".
  Op& add_op(std::string name, std::string doc) {
    Op& added = declare<Op>();
    added.full_name_ = name_ + "." + name;
    added.name_ = std::move(name);
    added.doc_ = std::move(doc);
    return added;
  }

  /// Adds the implementation `run(Call&)` to an op of any plugin. An `op` without a dot names an op
  /// of this plugin.
  template <class Run>
  Impl& add_impl(std::string const& op, std::string name, Run run) {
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

  /// Adds an implementation that has an untimed set-up: `run(Call&, Plan&)` gets the plan that
  /// `prepare(Call&)` returned. The elements of tensors may change between runs without a new
  /// `prepare`.
  template <class Prepare, class Run>
  Impl& add_impl(std::string const& op, std::string name, Prepare prepare, Run run) {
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

  /// Sets the description of the plugin that `benchdock describe` prints.
  void set_doc(std::string const& doc) { set_option("doc", doc); }

  /// Lets one worker run many instances, one after another, so that what a case keeps in a static
  /// variable is made once for all of them. Each instance still gets several workers.
  void reuse_workers() { set_option("reuse_workers", true); }

  /// The body of the entry point that BENCHDOCK_PLUGIN defines.
  [[gnu::cold]] static bd_status enter(bd_host const* host, bd_plugin* raw, char const* name,
                                       void (*fill)(Plugin&)) {
    detail::host = host;
    return detail::guard([&] {
      // Never freed, because plugins are never unloaded.
      static auto* const plugin = new Plugin(raw, name);
      plugin->set_option("compiler", compiler);
      fill(*plugin);
      for (auto const& declared : plugin->declared_) declared.register_with(declared.object, raw);
    });
  }

 private:
#if defined(__clang__) || !defined(__GNUC__)
  static constexpr char const* compiler = __VERSION__;
#else
  static constexpr char const* compiler = "GCC " __VERSION__;
#endif

  Plugin(bd_plugin* raw, char const* name) : raw_(raw), name_(name) {}

  void set_option(char const* name, Value const& value) {
    detail::host->set_plugin_option(raw_, name, &value.raw());
  }

  /// A case, op or implementation that waits to be registered. Its type is erased and it is never
  /// freed, so that a plugin compiles no code for the kinds that it does not use.
  struct Declared {
    void* object;
    void (*register_with)(void* object, bd_plugin* plugin);
  };

  template <class T>
  [[gnu::cold]] T& declare() {
    declared_.push_back({new T, [](void* object, bd_plugin* plugin) {
                           static_cast<T*>(object)->register_with(plugin);
                         }});
    return *static_cast<T*>(declared_.back().object);
  }

  template <class Function>
  static void* own(Function function) {
    return new Function(std::move(function));
  }

  Impl& new_impl(std::string const& op, std::string name) {
    Impl& added = declare<Impl>();
    added.op_ = op.find('.') == std::string::npos ? name_ + "." + op : op;
    added.name_ = std::move(name);
    return added;
  }

  bd_plugin* raw_;
  std::string name_;
  std::vector<Declared> declared_;
};

}  // namespace benchdock
#pragma GCC visibility pop

/// Starts the function that declares the plugin's contents. Use it once in each plugin, at file
/// scope.
// NOLINTBEGIN(bugprone-macro-parentheses): `plugin` is a name to declare
#define BENCHDOCK_PLUGIN(name, version, plugin)                                         \
  static_assert(sizeof(name) <= 64 && sizeof(version) <= 64,                            \
                "benchdock: a plugin's name and version have at most 63 characters");   \
  BENCHDOCK_PLUGIN_NOTE(name, version);                                                 \
  [[gnu::cold]] static void benchdock_declare(::benchdock::Plugin&);                    \
  extern "C" bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) { \
    return ::benchdock::Plugin::enter(host, plugin, name, benchdock_declare);           \
  }                                                                                     \
  static void benchdock_declare([[maybe_unused]] ::benchdock::Plugin& plugin)
// NOLINTEND(bugprone-macro-parentheses)

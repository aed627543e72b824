// The BENCHDOCK_PLUGIN macro, and the Plugin class. This header is enough for a plugin that has
// only cases, and compiles more quickly than plugin.hpp, which adds ops and tensors.
#pragma once

#include <benchdock/case.hpp>
#include <benchdock/types.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

class Impl;
class Op;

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

  /// Adds a case that runs for each T in `types`. The type is the case's first parameter, named
  /// `type`. `function` is such as `[]<class T>(State&)`, or else takes `(State&, Type<T>)`.
  template <class... Ts, class Function>
  Case& add_case(std::string name, std::string doc, Types<Ts...> const& types, Function function) {
    auto const run = [types, function](State& state) {
      auto const chosen = state.get<std::string>("type");
      if constexpr ((std::is_invocable_v<Function const&, State&, Type<Ts>> && ...)) {
        types.visit(chosen, [&](auto type) { function(state, type); });
      } else if constexpr ((detail::takes_type<Function, Ts, State&> && ...)) {
        types.visit(chosen, [&](auto type) {
          function.template operator()<typename decltype(type)::type>(state);
        });
      } else {
        static_assert(
            detail::never<Function>,
            "benchdock: a case over types takes (State&, auto), or is []<class T>(State&)");
      }
    };
    return add_case(std::move(name), std::move(doc), run).param("type", types.names);
  }

  // The next three are defined in plugin.hpp. They name an op as "plugin.op", or as "op" if it is
  // one of this plugin.

  inline Op& add_op(std::string const& name, std::string doc);

  /// Adds the implementation `run(Call&)` to an op of any plugin.
  template <class Run>
  Impl& add_impl(std::string const& op, std::string name, Run run);

  /// Adds an implementation that has an untimed set-up: `run(Call&, Plan&)` gets the plan that
  /// `prepare(Call&)` returned. The elements of tensors may change between runs without a new
  /// `prepare`.
  template <class Prepare, class Run>
  Impl& add_impl(std::string const& op, std::string name, Prepare prepare, Run run);

  /// Sets the description of the plugin that `benchdock describe` prints.
  void set_doc(std::string const& doc) { set_option("doc", doc); }

  /// Lets one worker run many instances, one after another. A static variable is then set up once
  /// in each worker, and a run still has a worker for each layout, variant and side. To make data
  /// only once, use State::fixture.
  void reuse_workers() { set_option("reuse_workers", true); }

  /// The body of the entry point that BENCHDOCK_PLUGIN defines.
  [[gnu::cold]] static bd_status enter(bd_host const* host, bd_plugin* raw, char const* name,
                                       void (*fill)(Plugin&)) {
    detail::host = host;
    detail::plugin_name = name;
    return detail::guard([&] {
      // Never freed, because plugins are never unloaded.
      static auto* const plugin = new Plugin(raw);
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

  explicit Plugin(bd_plugin* raw) : raw_(raw) {}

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

  inline Impl& new_impl(std::string const& op, std::string name);

  bd_plugin* raw_;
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

// Registers what a plugin in Python declares, and serves its cases. benchdock/plugin.py is the part
// that authors see.
#include <pybind11/stl.h>

#include <atomic>
#include <deque>

#include "calls.hpp"

namespace benchdock::python {
namespace {

struct StateHandle {
  bd_state* raw;
};

struct Registrar {
  bd_plugin* raw;
};

/// Plugins are never unloaded, so the reference is never given back.
void* as_user(py::object object) { return object.release().ptr(); }
py::handle from_user(void* user) { return static_cast<PyObject*>(user); }

/// Objects that outputs borrow, until the worker runtime lets go of them.
struct Lent : bd_object {
  Lent() : bd_object{[](bd_object* self) { ++static_cast<Lent*>(self)->references; }, drop} {}

  static void drop(bd_object* self) {
    if (--static_cast<Lent*>(self)->references > 0) return;
    py::gil_scoped_acquire const lock;
    delete static_cast<Lent*>(self);
  }

  std::atomic<int> references = 1;
  Values values;
};

/// An implementation with its arguments bound.
struct Plan {
  py::object run;
  std::vector<bd_slot> outputs;
};

bd_status lend(bd_call* call, bd_slot const& slot, py::handle result) {
  if (result.is_none()) return BD_OK;  // The worker runtime reports it if the output is needed.
  auto lent = std::make_unique<Lent>();
  auto const value = lent->values.from(result);
  // A caller may keep the output, while the implementation writes to the same array again.
  if (!is_worker) return host->set_output(call, slot.name, &value);
  return loaders->lend_output(call, slot.name, &value, lent.release());
}

bd_status run_plan(Plan const& plan, bd_call* call) {
  auto const result = plan.run();
  bool const is_named = PyDict_Check(result.ptr());
  if (plan.outputs.size() == 1 && !is_named) return lend(call, plan.outputs[0], result);
  if (!is_named && (!PyTuple_Check(result.ptr()) || py::len(result) != plan.outputs.size()))
    throw py::type_error("the op has " + std::to_string(plan.outputs.size()) +
                         " outputs; return a tuple or a dict of them");
  for (std::size_t i = 0; i < plan.outputs.size(); ++i) {
    py::object const item =
        is_named ? result.attr("get")(plan.outputs[i].name) : result[py::int_(i)];
    if (auto const status = lend(call, plan.outputs[i], item); status != BD_OK) return status;
  }
  return BD_OK;
}

void add_impl(Registrar const& plugin, std::string const& op, std::string const& name,
              py::object prepare) {
  bd_impl const impl{
      .size = sizeof impl,
      .op = op.c_str(),
      .name = name.c_str(),
      .run =
          [](void*, bd_call* call, void* plan) {
            return guarded([&] { return run_plan(*static_cast<Plan*>(plan), call); });
          },
      .prepare =
          [](void* user, bd_call* call, void** plan) {
            return guarded([&] {
              *plan = new Plan{from_user(user)(CallView{call}), slots_of(call, true)};
              return BD_OK;
            });
          },
      .release =
          [](void*, void* plan) {
            py::gil_scoped_acquire const lock;
            delete static_cast<Plan*>(plan);
          },
      .user = as_user(std::move(prepare))};
  require_ok(host->add_impl(plugin.raw, &impl));
}

/// Reads the attributes of the records in benchdock/_declarations.py.
class Reader {
 public:
  bd_value value(py::handle record, char const* name) { return values_.from(record.attr(name)); }
  char const* text(py::handle record, char const* name) {
    auto const read = value(record, name);
    return read.kind == BD_TEXT ? read.as.text : nullptr;
  }

  std::vector<bd_slot const*> slots(py::handle records) {
    std::vector<bd_slot const*> all;
    for (auto const record : records) {
      all.push_back(&slots_.emplace_back(
          bd_slot{sizeof(bd_slot), text(record, "name"), text(record, "doc"),
                  record.attr("kind").cast<std::int32_t>(),
                  record.attr("flags").cast<std::uint32_t>(), value(record, "default")}));
    }
    return all;
  }

  std::vector<bd_param const*> params(py::handle records) {
    std::vector<bd_param const*> all;
    for (auto const record : records) {
      all.push_back(&params_.emplace_back(bd_param{sizeof(bd_param), text(record, "name"), "",
                                                   record.attr("flags").cast<std::uint32_t>(),
                                                   value(record, "values")}));
    }
    return all;
  }

 private:
  Values values_;
  std::deque<bd_slot> slots_;
  std::deque<bd_param> params_;
};

void add_case(Registrar const& plugin, py::object const& record) {
  Reader reader;
  auto const params = reader.params(record.attr("params"));
  bd_case const definition{sizeof definition,
                           reader.text(record, "name"),
                           reader.text(record, "doc"),
                           params.data(),
                           params.size(),
                           reader.text(record, "op"),
                           [](void* user, bd_state* state) {
                             return guarded([&] {
                               from_user(user)(StateHandle{state});
                               return BD_OK;
                             });
                           },
                           as_user(record.attr("run")),
                           reader.value(record, "points"),
                           {},
                           reader.value(record, "tags")};
  require_ok(host->add_case(plugin.raw, &definition));
}

bd_status make_trial(void* user, bd_trial const* trial) {
  return guarded([&] {
    auto const like = trial->like != nullptr ? py::cast(CallView{trial->like}) : py::none();
    auto const arguments = from_user(user).attr("make_trial")(trial->index, trial->seed, like);
    if (arguments.is_none()) return BD_END;
    Values values;
    for (auto const& [name, object] : arguments.cast<py::dict>())
      set_argument(trial->call, name.cast<std::string>().c_str(), object, values);
    return BD_OK;
  });
}

bd_status call_method(void* user, char const* name, bd_call* call) {
  return guarded([&] {
    from_user(user).attr(name)(CallView{call});
    return BD_OK;
  });
}

void add_op(Registrar const& plugin, py::object const& record) {
  Reader reader;
  auto const arguments = reader.slots(record.attr("arguments"));
  auto const outputs = reader.slots(record.attr("outputs"));
  bd_op definition{sizeof definition,
                   reader.text(record, "name"),
                   reader.text(record, "doc"),
                   arguments.data(),
                   arguments.size(),
                   outputs.data(),
                   outputs.size()};
  if (!record.attr("validator").is_none())
    definition.validate = [](void* user, bd_call* call) {
      return call_method(user, "validate", call);
    };
  if (py::len(record.attr("trials")) > 0) definition.make_trial = make_trial;
  definition.verify = [](void* user, bd_call* call) { return call_method(user, "verify", call); };
  definition.user = as_user(record);
  require_ok(host->add_op(plugin.raw, &definition));
}

/// `make()` returns the pieces of the fixture, each a contiguous buffer.
py::memoryview obtain_fixture(StateHandle state, char const* key, py::handle make) {
  auto const write = [](void* user, bd_fixture* fixture) {
    return guarded([&] {
      for (auto const piece : from_user(user)()) {
        auto const bytes = piece.cast<py::buffer>().request();
        require_ok(host->write_fixture(fixture, bytes.ptr, bytes.size * bytes.itemsize));
      }
      return BD_OK;
    });
  };
  bd_bytes view{};
  require_ok(unlocked(host->fixture, state.raw, key, +write, make.ptr(), &view));
  return py::memoryview::from_memory(view.data, static_cast<py::ssize_t>(view.size));
}

void add_state(py::module_& module) {
  auto const read = [](bd_value const* value) {
    return value != nullptr ? to_python(*value, {}) : py::none();
  };
  py::class_<StateHandle>(module, "StateHandle")
      .def("parameter", [=](StateHandle state,
                            char const* name) { return read(host->parameter(state.raw, name)); })
      .def("setting",
           [=](StateHandle state, char const* name) {
             return read(unlocked(host->setting, state.raw, name));
           })
      .def("set_option",
           [](StateHandle state, char const* name, py::handle object) {
             Values values;
             auto const value = values.from(object);
             require_ok(host->set_option(state.raw, name, &value));
           })
      .def("fixture", obtain_fixture)
      .def("set_counter", [](StateHandle state, char const* name,
                             double value) { host->set_counter(state.raw, name, value); })
      .def("set_metric",
           [](StateHandle state, char const* name, double value, bool is_higher_better,
              char const* unit) {
             require_ok(host->set_metric(state.raw, name, value,
                                         is_higher_better ? BD_BETTER_HIGHER : BD_BETTER_LOWER,
                                         unit));
           })
      .def("conclude", [](StateHandle state, bd_status status,
                          char const* message) { host->conclude(state.raw, status, message); })
      .def("next_slice", [](StateHandle state) { return unlocked(host->next_slice, state.raw); })
      .def("pause_clock", [](StateHandle state) { host->pause_clock(state.raw); })
      .def("resume_clock", [](StateHandle state) { host->resume_clock(state.raw); })
      .def("report_time",
           [](StateHandle state, double nanoseconds, std::int64_t iterations) {
             host->report_time(state.raw, BD_CLOCK_MANUAL, nanoseconds, iterations);
           })
      .def("measure_call", [](StateHandle state, CallView const& call) {
        require_ok(unlocked(host->measure_call, state.raw, call.raw));
      });
}

/// `load(path, name, registrar)` imports a plugin, and `find(name)` returns a plugin's file as
/// bytes.
void install(py::object load, py::object find) {
  bd_loader const loader{sizeof loader, ".py",
                         [](void* user, char const* path, char const* name, bd_plugin* plugin) {
                           return guarded([&] {
                             from_user(user)(py::bytes(path), name, Registrar{plugin});
                             return BD_OK;
                           });
                         },
                         as_user(std::move(load))};
  require_ok(loaders->add_loader(&loader));
  loaders->set_finder(
      [](void* user, char const* name, char const** path) {
        return guarded([&] {
          thread_local std::string found;
          found = from_user(user)(name).cast<std::string>();
          *path = found.c_str();
          return BD_OK;
        });
      },
      as_user(std::move(find)));
}

}  // namespace

void add_plugins(py::module_& module) {
  add_state(module);
  py::class_<Registrar>(module, "Registrar")
      .def("add_case", add_case)
      .def("add_op", add_op)
      .def("add_impl", add_impl)
      .def("set_option", [](Registrar plugin, char const* name, py::handle object) {
        Values values;
        auto const value = values.from(object);
        host->set_plugin_option(plugin.raw, name, &value);
      });
  module.def("install", install);
  module.def("note_file", [](std::string const& path) {
    require_ok(unlocked(loaders->note_file, path.c_str()));
  });
  module.def("load_plugin", [](char const* name) {
    if (unlocked(loaders->load_plugin, name) != BD_OK) raise_status(bad_input, host->message());
  });
  module.def("serve", [](std::vector<std::string> const& words) {
    std::vector<char const*> arguments(words.size());
    std::ranges::transform(words, arguments.begin(), &std::string::c_str);
    is_worker = true;
    return unlocked(loaders->serve, arguments.data(), arguments.size());
  });
}

}  // namespace benchdock::python

// benchdock.call, and the calls that plugins open.
//
// An output's memory belongs to its call, so the arrays that are returned own the call. Once they
// are all gone, it is kept for the next use of that implementation.
#include "calls.hpp"

#include <pybind11/stl.h>

#include <benchdock/tensor.hpp>
#include <map>

namespace benchdock::python {
namespace {

/// A call with larger outputs is closed, so that their memory is given back.
constexpr std::size_t max_idle_bytes = std::size_t{64} << 20U;

struct CloseCall {
  void operator()(bd_call* call) const { host->close_call(call); }
};
using OwnedCall = std::unique_ptr<bd_call, CloseCall>;

OwnedCall open_call(std::string const& op, char const* impl) {
  bd_call* call = nullptr;
  if (unlocked(host->open_call, op.c_str(), impl, &call) != BD_OK)
    raise_status(bad_input, host->message());
  return OwnedCall(call);
}

struct KnownOp {
  std::vector<bd_slot> arguments;
  std::vector<bd_slot> outputs;
  std::map<std::string, OwnedCall, std::less<>> idle;  // by implementation; "" is the default
};

KnownOp& known_op(std::string_view name) {
  static auto* const known = new std::map<std::string, KnownOp, std::less<>>;
  if (auto const found = known->find(name); found != known->end()) return found->second;
  auto const call = open_call(std::string(name), "reference");
  return known->emplace(name, KnownOp{slots_of(call.get(), false), slots_of(call.get(), true)})
      .first->second;
}

/// A call for as long as its outputs are in use.
struct Lease {
  Lease(std::string_view op, KnownOp& known, std::string const& impl) : home(known.idle[impl]) {
    call =
        home ? std::move(home) : open_call(std::string(op), impl.empty() ? nullptr : impl.c_str());
  }
  Lease(Lease const&) = delete;
  Lease& operator=(Lease const&) = delete;
  ~Lease() {
    // In a worker, the default implementation changes from one instance to the next.
    if (bytes <= max_idle_bytes && !home && !is_worker) home = std::move(call);
  }

  OwnedCall& home;
  OwnedCall call;
  std::size_t bytes = max_idle_bytes + 1;  // until it has run well
};

struct Request {
  std::vector<bd_value> arguments;  // one for each of the op's
  std::string impl;
  std::int32_t threads = 0;
  std::int64_t take = -1;
};

Request read_request(std::string_view op, KnownOp const& known, py::args const& positional,
                     py::kwargs const& named, Values& values) {
  auto const refuse = [&](std::string const& why) {
    raise_status(bad_input, std::string(op) + why);
  };
  if (positional.size() > known.arguments.size())
    refuse(" takes at most " + std::to_string(known.arguments.size()) + " arguments");
  Request request{std::vector<bd_value>(known.arguments.size())};
  for (std::size_t i = 0; i < positional.size(); ++i)
    request.arguments[i] = values.from(positional[i]);
  for (auto const& [key, object] : named) {
    auto const name = key.cast<std::string_view>();
    auto const slot = std::ranges::find(known.arguments, name, &bd_slot::name);
    auto const index = static_cast<std::size_t>(slot - known.arguments.begin());
    if (index < positional.size())
      refuse(" was given the argument " + std::string(name) + " twice");
    if (slot != known.arguments.end()) {
      request.arguments[index] = values.from(object);
    } else if (object.is_none() && (name == "impl" || name == "threads" || name == "take")) {
      continue;
    } else if (name == "impl") {
      request.impl = py::str(object);
    } else if (name == "threads") {
      request.threads = py::int_(py::reinterpret_borrow<py::object>(object));
    } else if (name == "take") {
      request.take = py::int_(py::reinterpret_borrow<py::object>(object));
    } else {
      // The worker runtime words the error, with the nearest name.
      bd_value const none{};
      host->set_argument(open_call(std::string(op), "reference").get(), std::string(name).c_str(),
                         &none);
      raise_status(bad_input, host->message());
    }
  }
  return request;
}

std::size_t bytes_in(bd_value const& value) {
  if (value.kind == BD_TENSOR) return AnyTensor(*value.as.tensor).bytes();
  std::size_t bytes = value.kind >= BD_STREAM ? max_idle_bytes + 1 : 0;
  for (std::int64_t i = 0; value.kind == BD_LIST && i < value.count; ++i)
    bytes += bytes_in(value.as.items[i]);
  return bytes;
}

void drain_into(py::dict& outputs, bd_call* call, char const* name, std::int64_t take) {
  auto const visit = [](void* user, char const* part, bd_value const* value) {
    return guarded([&] {
      (*static_cast<py::dict*>(user))[part] = to_python(*value, {});
      return BD_OK;
    });
  };
  require_ok(
      unlocked(loaders->drain_output, call, name, take, +visit, static_cast<void*>(&outputs)));
}

py::object call_op(std::string_view op, py::args const& positional, py::kwargs const& named) {
  auto& known = known_op(op);
  Values values;
  auto const request = read_request(op, known, positional, named, values);
  auto* const lease = new Lease(op, known, request.impl);
  py::capsule const owner(lease, [](void* held) { delete static_cast<Lease*>(held); });
  auto* const call = lease->call.get();
  auto const status = unlocked([&] {
    loaders->set_threads(call, request.threads);
    for (std::size_t i = 0; i < known.arguments.size(); ++i) {
      if (auto const set = host->set_argument(call, known.arguments[i].name, &request.arguments[i]);
          set != BD_OK)
        return set;
    }
    return host->run_call(call);
  });
  if (status == BD_SKIPPED)
    raise_status(status,
                 (request.impl.empty() ? std::string(op) : "the implementation " + request.impl) +
                     " declines: " + host->message());
  require_ok(status);

  py::dict outputs;
  std::size_t bytes = 0;
  for (auto const& slot : known.outputs) {
    auto const* value = host->get_output(call, slot.name);
    if (value == nullptr) require_ok(BD_ERROR);
    bytes += bytes_in(*value);
    if ((slot.flags & BD_SLOT_TUPLE) != 0 && value->count == 1) value = value->as.items;
    if (value->kind == BD_STREAM) {
      drain_into(outputs, call, slot.name, request.take);
    } else {
      outputs[slot.name] = to_python(*value, owner, &values);
    }
  }
  lease->bytes = bytes;
  return outputs.size() == 1 ? py::reinterpret_borrow<py::object>(outputs.begin()->second)
                             : std::move(outputs);
}

/// A call that a plugin has opened, with the objects that its arguments borrow.
struct OpenCall : CallView {
  OpenCall(std::string const& op, std::optional<std::string> const& impl)
      : owned(open_call(op, impl ? impl->c_str() : nullptr)) {
    raw = owned.get();
  }

  std::map<std::string, Values> arguments;
  OwnedCall owned;
};

py::dict read_slots(py::object const& self, bool outputs) {
  auto* const call = self.cast<CallView&>().raw;
  py::dict all;
  for (auto const& slot : slots_of(call, outputs)) {
    auto const* const value =
        outputs ? host->get_output(call, slot.name) : host->argument(call, slot.name);
    if (value == nullptr) require_ok(BD_ERROR);
    all[slot.name] = to_python(*value, self);
  }
  return all;
}

}  // namespace

std::vector<bd_slot> slots_of(bd_call* call, bool outputs) {
  std::vector<bd_slot> slots;
  for (bd_slot slot{sizeof slot};
       loaders->describe_slot(call, outputs ? 1 : 0, slots.size(), &slot) == BD_OK;)
    slots.push_back(slot);
  return slots;
}

void set_argument(bd_call* call, char const* name, py::handle object, Values& values) {
  auto const value = values.from(object);
  require_ok(unlocked(host->set_argument, call, name, &value));
}

void add_calls(py::module_& module) {
  py::options options;
  options.disable_function_signatures();
  module.def("call", call_op,
             R"(call(op, /, *arguments, impl=None, threads=None, take=None, **named)

Runs an op in this process, and returns its output, or a dict if it has several.

A tensor may be a NumPy array, anything with DLPack, or nested lists. It is copied only if it is not
compact and aligned. Tensors come back as NumPy arrays. `impl` names the implementation, `threads`
limits its threads, and `take` limits the elements that are read from a stream. The GIL is released
while the op runs.)");
  py::class_<CallView>(module, "CallView")
      .def("arguments", [](py::object const& self) { return read_slots(self, false); })
      .def("outputs", [](py::object const& self) { return read_slots(self, true); })
      .def("threads", [](CallView const& call) { return host->call_threads(call.raw); });
  py::class_<OpenCall, CallView>(module, "OpenCall")
      .def(py::init<std::string const&, std::optional<std::string> const&>())
      .def("set",
           [](OpenCall& call, std::string const& name, py::handle object) {
             Values values;
             set_argument(call.raw, name.c_str(), object, values);
             call.arguments[name] = std::move(values);
           })
      .def("run", [](OpenCall const& call) { require_ok(unlocked(host->run_call, call.raw)); });
}

}  // namespace benchdock::python

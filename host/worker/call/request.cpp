// Reads the arguments, runs the op, and delivers its outputs.
#include "worker/call/request.hpp"

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "worker/call/npy.hpp"
#include "worker/call/printing.hpp"
#include "worker/runtime/call.hpp"
#include "worker/runtime/convert.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/streams/drain.hpp"

namespace benchdock::host {
namespace {

HeldValue value_of(CallArgument const& argument) {
  if (argument.scalar) return HeldValue(*argument.scalar);
  if (!argument.npy_path.empty()) return read_npy(argument.npy_path);
  std::vector<HeldValue> items(argument.items.size());
  std::ranges::transform(argument.items, items.begin(), value_of);
  return HeldValue::list(std::move(items));
}

/// Converts an output to the single tensor that a .npy file can hold. A number becomes a tensor
/// with no axes, and a list of tensors of one type and shape is stacked.
HeldValue as_one_tensor(std::string const& name, HeldValue const& value) {
  auto const items = list_items(value.raw());
  if (items.empty() || items[0].kind != BD_TENSOR) return convert(value, {name, BD_TENSOR});
  AnyTensor const first(*items[0].as.tensor);
  std::vector<std::int64_t> shape(first.shape().begin(), first.shape().end());
  shape.insert(shape.begin(), std::ssize(items));
  auto stacked = HeldValue::tensor(first.dtype(), shape);
  auto* to = static_cast<std::byte*>(stacked.raw().as.tensor->data);
  for (auto const& item : items) {
    if (!are_alike(item, items[0], Likeness::shapes)) {
      raise_error("the tensors of the output " + name + " differ in type or shape; save each as " +
                  name + ".N");
    }
    to = std::copy_n(static_cast<std::byte const*>(item.as.tensor->data), first.bytes(), to);
  }
  return stacked;
}

/// Returns the output that `selector` names: NAME for a whole output, or NAME.N for item N of a
/// list.
HeldValue select_output(Named<HeldValue> const& outputs, std::string const& selector) {
  if (auto const* const exact = find_named(outputs, selector)) return *exact;
  auto const dot = selector.find('.');
  auto const* const found = find_named(outputs, selector.substr(0, dot));
  if (found == nullptr) {
    std::vector<std::string> names;
    for (auto const& output : outputs) names.push_back(output.first);
    throw InputError("--out needs NAME=FILE.npy with one of " + join(names, ", ") + "; found " +
                     in_quotes(selector));
  }
  auto const& whole = *found;
  if (whole.kind() == BD_TENSOR && selector.substr(dot) == ".0") return whole;
  auto const count = list_items(whole.raw()).size();
  for (std::size_t i = 0; i < count; ++i) {
    if (selector.substr(dot + 1) == std::to_string(i)) return whole.item(i);
  }
  raise_error("there is no " + selector + ": the output has " + count_of(count, "part") +
              ", counted from 0");
}

/// Returns the call's outputs. An output that is a stream is read now, and is replaced by one
/// output for each of its parts.
Named<HeldValue> read_outputs(bd_call& call, std::optional<std::int64_t> take) {
  Named<HeldValue> outputs;
  for (auto const& slot : call.op().outputs) {
    HeldValue const value(call.output(slot.name), Elements::borrow);
    if (value.kind() != BD_STREAM) {
      outputs.emplace_back(slot.name,
                           slot.is_tuple && value.raw().count == 1 ? value.item(0) : value);
      continue;
    }
    try {
      std::ranges::move(drain_stream(slot.name, value.raw(), take), std::back_inserter(outputs));
    } catch (Error const& error) {
      throw Error(error.status(), call.op().name + ": " + error.what());
    }
  }
  return outputs;
}

std::string deliver(bd_call& call, CallRequest const& request) {
  auto const outputs = read_outputs(call, request.take);
  if (request.files.empty()) return outputs_as_json(outputs);
  // All the files' contents are prepared first, so that a bad output leaves every file unchanged.
  Named<std::string> contents;
  for (auto const& [selector, path] : request.files) {
    auto const tensor = as_one_tensor(selector, select_output(outputs, selector));
    contents.emplace_back(path, write_npy(*tensor.raw().as.tensor));
  }
  for (auto const& [path, bytes] : contents) replace_file(path, bytes);
  return {};
}

}  // namespace

CallReply perform_call(CallRequest const& request, SupervisorChannel& channel) {
  try {
    call_defaults() = {request.threads, request.device};
    bd_call call(request.op, request.impl.empty() ? nullptr : request.impl.c_str());
    channel.enter(Phase::setting_up);
    std::vector<HeldValue> arguments;
    for (auto const& [name, argument] : request.arguments) {
      arguments.push_back(value_of(argument));
      call.set_argument(name, arguments.back().raw());
    }
    call.run();
    return {CallStatus::ok, deliver(call, request)};
  } catch (InputError const& error) {
    return {CallStatus::bad_input, error.what()};
  } catch (Error const& error) {
    auto const who = request.impl.empty() ? request.op : "the implementation " + request.impl;
    return {CallStatus::failed,
            (error.status() == BD_SKIPPED ? who + " declines: " : "") + error.what()};
  } catch (std::bad_alloc const&) {
    return {CallStatus::failed, "out of memory"};
  } catch (std::exception const& error) {
    return {CallStatus::failed, error.what()};
  }
}

}  // namespace benchdock::host

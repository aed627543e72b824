// Validates the ABI's definitions of cases, ops and implementations, and copies them into the
// registry's types.
#include "worker/runtime/registration.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "support/escape.hpp"
#include "support/text.hpp"
#include "worker/runtime/convert.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

std::string full_op_name(char const* given, bd_plugin const& plugin) {
  auto name = in_full(or_empty(given), plugin.info.name);
  auto const parts = split(name, '.');
  if (parts.size() == 2 && is_plain_name(parts[0]) && is_plain_name(parts[1])) return name;
  raise_error("the op name " + in_quotes(or_empty(given)) +
              " is ill-formed; use letters, digits, _ and -, as in op or plugin.op");
}

std::vector<std::string> read_tags(bd_value const& list) {
  std::vector<std::string> tags;
  HeldValue const checked(list, Elements::borrow);
  for (auto const& tag : list_items(checked.raw())) {
    if (tag.kind != BD_TEXT) raise_error("a tag must be text");
    tags.push_back(plain_name(tag.as.text, "tag"));
  }
  return tags;
}

void claim_name(bd_plugin& plugin, std::string const& what) {
  if (!plugin.names.insert(what).second) raise_error(what + " is repeated; rename one of them");
}

/// Runs `step`. If it fails, prefixes the message with `what`, the definition that was being read.
template <class Step>
void within(std::string const& what, Step const& step) {
  if (auto const status = guarded(step); status != BD_OK) raise_failure(status, what + ": ");
}

std::vector<Scalar> read_scalars(bd_value const& list) {
  std::vector<Scalar> values;
  HeldValue const checked(list, Elements::borrow);
  for (auto const& item : list_items(checked.raw())) {
    auto const value = as_scalar(item);
    if (!value || (item.kind == BD_REAL && std::isnan(item.as.real))) {
      raise_error("a value must be a boolean, a number or text");
    }
    values.push_back(*value);
  }
  bool const has_real =
      std::ranges::any_of(values, [](auto const& v) { return std::holds_alternative<double>(v); });
  for (auto& value : values) {
    if (auto const* const integer = std::get_if<std::int64_t>(&value);
        integer != nullptr && has_real) {
      value = static_cast<double>(*integer);
    }
    if (value.index() != values[0].index()) raise_error("its values must be of one type");
  }
  return values;
}

std::optional<Scalar> read_bound(bd_value const& bound) {
  if (bound.kind != BD_NONE && bound.kind != BD_INTEGER && bound.kind != BD_REAL) {
    raise_error("a bound must be a number");
  }
  return as_scalar(bound);
}

std::vector<Scalar> read_point(bd_value const& point, std::vector<ParamInfo> const& params) {
  std::vector<Scalar> values;
  for (auto const& item : list_items(point)) {
    if (values.size() == params.size())
      raise_error("a point has more values than there are parameters");
    auto const& param = params[values.size()];
    auto value = as_scalar(item);
    if (item.kind == BD_INTEGER && std::holds_alternative<double>(param.values[0])) {
      value = static_cast<double>(item.as.integer);
    }
    if (std::ranges::count(param.values, value) == 0) {
      raise_error("a point has a value that is not among those of the parameter " + param.name);
    }
    values.push_back(*value);
  }
  return values;
}

ParamInfo read_param(bd_param const* definition) {
  auto const given = read_definition(definition, "bd_param");
  ParamInfo param{.name = plain_name(given.name, "parameter"),
                  .doc = or_empty(given.doc),
                  .is_variants = (given.flags & BD_PARAM_VARIANTS) != 0,
                  .is_open = (given.flags & (BD_PARAM_OPEN | BD_PARAM_PATH)) != 0,
                  .is_path = (given.flags & BD_PARAM_PATH) != 0};
  within("parameter " + param.name, [&] {
    param.values = read_scalars(given.values);
    param.others = read_scalars(given.others);
    param.minimum = read_bound(given.minimum);
    param.maximum = read_bound(given.maximum);
    if (param.values.empty()) raise_error("it needs at least one value");
    if (param.is_open && !std::holds_alternative<std::string>(param.values[0])) {
      raise_error("only text can be open or a path");
    }
  });
  return param;
}

void read_slots(bd_slot const* const* definitions, std::size_t count, std::vector<Slot>& slots,
                std::vector<SlotInfo>& infos) {
  for (std::size_t i = 0; i < count; ++i) {
    auto const given =
        read_definition(definitions != nullptr ? definitions[i] : nullptr, "bd_slot");
    Slot slot{plain_name(given.name, "argument or output"), given.kind,
              (given.flags & BD_SLOT_LIST) != 0, (given.flags & BD_SLOT_OPTIONAL) != 0};
    slot.is_tuple = (given.flags & BD_SLOT_TUPLE) != 0;
    if (find_by_name(slots, slot.name) != nullptr) raise_error(slot.name + " is repeated");
    if (slot.kind < BD_NONE || slot.kind > BD_FUNCTION)
      raise_error(slot.name + " is of an unknown kind");
    if (given.fallback.kind != BD_NONE)
      slot.fallback = convert({given.fallback, Elements::copy}, slot);
    auto const fallback = as_scalar(given.fallback);
    infos.push_back({slot.name, or_empty(given.doc), type_text(slot),
                     !slot.is_optional && given.fallback.kind == BD_NONE,
                     fallback ? to_text(*fallback) : "", slot.kind, slot.is_list});
    slots.push_back(std::move(slot));
  }
}

}  // namespace

std::string plain_name(char const* name, char const* role) {
  if (is_plain_name(or_empty(name))) return name;
  raise_error(fmt::format("the {} name {} is ill-formed; use letters, digits, _ and -", role,
                          in_quotes(or_empty(name))));
}

std::string in_full(std::string const& op, std::string const& own_plugin) {
  return own_plugin.empty() || op.find('.') != std::string::npos ? op : own_plugin + "." + op;
}

std::string checked_case_name(char const* given) {
  std::string name = or_empty(given);
  if (!name.empty() && name.find_first_of("/@* ") == std::string::npos && printable(name) == name)
    return name;
  raise_error("the case name " + in_quotes(name) +
              " is ill-formed; it must be printable, without spaces, / @ or * (benchdock::as_name "
              "makes one from any text)");
}

void register_case(bd_plugin& plugin, bd_case const* definition) {
  auto const given = read_definition(definition, "bd_case");
  if (!plugin.is_described && given.run != nullptr) {
    plugin.info.cases.push_back(
        {.name = plugin.info.name + "/" + or_empty(given.name),
         .op = given.op != nullptr ? in_full(given.op, plugin.info.name) : ""});
    plugin.cases.push_back(given);
    return;
  }
  CaseInfo info{plugin.info.name + "/" + checked_case_name(given.name), or_empty(given.doc)};
  auto const what = "the case " + info.name;
  claim_name(plugin, what);
  within(what, [&] {
    if (given.run == nullptr) raise_error("it has no function to run");
    if (given.op != nullptr) info.op = full_op_name(given.op, plugin);
    info.tags = read_tags(given.tags);
    for (std::size_t i = 0; i < given.param_count; ++i) {
      auto param = read_param(given.params != nullptr ? given.params[i] : nullptr);
      if (find_by_name(info.params, param.name) != nullptr ||
          (!info.op.empty() && param.name == "impl")) {
        raise_error("the parameter " + param.name + " is repeated; rename one of them");
      }
      info.params.push_back(std::move(param));
    }
    HeldValue const points(given.points, Elements::borrow);
    for (auto const& point : list_items(points.raw()))
      info.points.push_back(read_point(point, info.params));
    HeldValue const names(given.point_names, Elements::borrow);
    for (auto const& name : list_items(names.raw())) {
      if (name.kind != BD_TEXT) raise_error("a point's name must be text");
      info.point_names.emplace_back(or_empty(name.as.text));
    }
    if (!info.point_names.empty() && info.point_names.size() != info.points.size())
      raise_error("either every point has a name, or none");
    if (std::ranges::count_if(info.params, &ParamInfo::is_variants) + !info.op.empty() > 1) {
      raise_error("only one parameter can be the variants; declare the others with param()");
    }
  });
  plugin.info.cases.push_back(std::move(info));
  plugin.cases.push_back(given);
}

void register_op(bd_plugin& plugin, bd_op const* definition) {
  auto const given = read_definition(definition, "bd_op");
  Op op{.name = full_op_name(given.name, plugin),
        .default_impl = given.default_impl != nullptr ? given.default_impl : "reference",
        .callbacks = given};
  OpInfo info{.name = op.name, .doc = or_empty(given.doc), .default_impl = op.default_impl};
  if (plugin_of(op.name) != plugin.info.name)
    raise_error("the op " + op.name + " can be declared only by the plugin " + plugin_of(op.name));
  claim_name(plugin, "the op " + op.name);
  within("the op " + op.name, [&] {
    read_slots(given.arguments, given.argument_count, op.arguments, info.arguments);
    read_slots(given.outputs, given.output_count, op.outputs, info.outputs);
    if (given.make_trial == nullptr) raise_error("it has no inputs to be checked on; add a trial");
    if (given.verify == nullptr) raise_error("it has no check; give it a tolerance or a rule");
  });
  plugin.ops.push_back(std::move(op));
  plugin.info.ops.push_back(std::move(info));
}

void register_impl(bd_plugin& plugin, bd_impl const* definition) {
  auto const given = read_definition(definition, "bd_impl");
  Impl impl{full_op_name(given.op, plugin),
            plain_name(given.name, "implementation") + plugin.impl_suffix, given};
  auto const what = "the implementation " + impl.name + " of " + impl.op;
  claim_name(plugin, what);
  if (given.run == nullptr) raise_error(what + " has no function to run");
  if (given.device != nullptr) {
    auto const& device = impl.device.emplace(read_definition(given.device, "bd_device"));
    if (!device.open || !device.allocate || !device.free || !device.upload || !device.download ||
        !device.fill || !device.synchronize || !device.measure) {
      raise_error(what + " has a device that lacks a function");
    }
  }
  plugin.info.impls.push_back({impl.op, impl.name, plugin.info.name});
  plugin.impls.push_back(std::move(impl));
}

void set_plugin_option(bd_plugin& plugin, std::string_view name, bd_value const& value) {
  auto const scalar = as_scalar(value);
  if (!scalar) return;
  if (name == "doc") plugin.info.doc = to_text(*scalar);
  if (name == "compiler") plugin.info.compiler = to_text(*scalar);
  for (auto& op : plugin.ops) {
    if (name == "deterministic" && op.name == in_full(to_text(*scalar), plugin.info.name))
      op.is_deterministic = true;
  }
  if (name == "reuse_workers") plugin.info.reuses_workers = *scalar == Scalar(true);
}

void finish_registration(bd_plugin const& plugin) {
  for (auto const& op : plugin.ops) {
    for (std::string const& name : {std::string("reference"), op.default_impl}) {
      if (plugin.names.contains("the implementation " + name + " of " + op.name)) continue;
      raise_error("the op " + op.name + " has no implementation " + in_quotes(name) + "; add one");
    }
  }
}

}  // namespace benchdock::host

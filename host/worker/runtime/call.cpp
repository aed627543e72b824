// Sets up and runs op calls.
#include "worker/runtime/call.hpp"

#include <cstring>
#include <set>

#include "support/escape.hpp"
#include "support/text.hpp"
#include "worker/runtime/convert.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/staging.hpp"

namespace benchdock::host {
namespace {

std::string impl_to_use(Op const& op, char const* named) {
  if (named != nullptr) return named;
  return op.name == call_defaults().op ? call_defaults().impl : op.default_impl;
}

/// Returns whether `old` can be made equal to `fresh` by overwriting its tensors' elements. The
/// shapes must match, and a tensor that `old` lists twice cannot take two different tensors.
bool can_refill(bd_value const& old, bd_value const& fresh) {
  if (!are_alike(old, fresh, Likeness::shapes)) return false;
  std::map<void*, void*> sources;
  bool fits = true;
  for_each_pair(old, fresh, [&](AnyTensor const& to, AnyTensor const& from) {
    fits = fits && sources.try_emplace(to.data(), from.data()).first->second == from.data();
  });
  return fits;
}

struct OwnCalls {
  std::mutex mutex;
  std::set<bd_call*> open;
};

OwnCalls& own_calls() {
  static auto* const calls = new OwnCalls;
  return *calls;
}

}  // namespace

bd_call* only_own_call() {
  std::lock_guard const lock(own_calls().mutex);
  return own_calls().open.size() == 1 ? *own_calls().open.begin() : nullptr;
}

CallDefaults& call_defaults() {
  static auto* const defaults = new CallDefaults;
  return *defaults;
}

}  // namespace benchdock::host

namespace host = benchdock::host;

bd_call::bd_call(std::string const& op, char const* impl, Elements elements)
    : op_(host::registry().op(op)),
      impl_(host::registry().impl(op_, host::impl_to_use(op_, impl))),
      is_own_(op_.name == host::call_defaults().op && impl_.name == host::call_defaults().impl),
      elements_(elements),
      threads_(host::call_defaults().threads),
      outputs_(op_.outputs.begin(), op_.outputs.end()) {
  for (auto const& slot : op_.arguments) arguments_.push_back({.value = slot.fallback});
  if (impl_.device) {
    placement_ = {&*impl_.device, host::call_defaults().device};
    host::require_ok(device()->open(device()->user, placement_.id, &stream_));
  }
  if (!is_own_) return;
  std::lock_guard const lock(host::own_calls().mutex);
  host::own_calls().open.insert(this);
}

bd_call::~bd_call() {
  if (device() != nullptr && has_run_) device()->synchronize(device()->user);
  release_prepared();
  if (!is_own_) return;
  std::lock_guard const lock(host::own_calls().mutex);
  host::own_calls().open.erase(this);
}

void bd_call::set_threads(int threads) {
  if (std::exchange(threads_, threads) == threads) return;
  is_ready_ = false;
  release_prepared();
}

void bd_call::set_argument(std::string_view name, bd_value const& value) {
  auto const* const slot = host::find_by_name(op_.arguments, name);
  if (slot == nullptr) {
    host::raise_error(op_.name + " has no argument " + host::in_quotes(name) +
                      host::suggest(name, host::names_of(op_.arguments)));
  }
  auto const index = static_cast<std::size_t>(slot - op_.arguments.data());
  if (host::guarded([&] { assign(index, value); }) != BD_OK)
    host::raise_failure(BD_ERROR, op_.name + ": ");
  arguments_[index].is_fresh = true;
}

void bd_call::assign(std::size_t index, bd_value const& value) {
  auto const& slot = op_.arguments[index];
  auto& argument = arguments_[index];
  host::HeldValue given(value, Elements::borrow);
  if (elements_ == Elements::copy) {
    if (host::can_refill(argument.given.raw(), given.raw())) {
      host::copy_elements(given.raw(), argument.given.raw());
      given = argument.given;
    } else {
      given = {value, Elements::copy};
    }
  }
  auto converted = given.kind() == BD_NONE ? slot.fallback : host::convert(given, slot);
  replace(argument, std::move(given), std::move(converted));
}

void bd_call::replace(Argument& argument, host::HeldValue given, host::HeldValue converted) {
  ++changes_;
  is_ready_ = false;
  argument.is_uploaded = false;
  argument.given = std::move(given);
  // If the tensors' shapes and addresses are unchanged, keep the old value: the implementation's
  // `prepare` may hold pointers to its shapes and lists.
  if (host::are_alike(argument.value.raw(), converted.raw(), host::Likeness::addresses)) return;
  if (has_run_) synchronize();
  release_prepared();
  argument.value = std::move(converted);
  argument.staged = {};
}

host::HeldValue bd_call::arguments() const {
  std::vector<host::HeldValue> values(arguments_.size());
  std::ranges::transform(arguments_, values.begin(), &Argument::value);
  return host::HeldValue::list(std::move(values));
}

void bd_call::set_arguments(host::HeldValue const& list) {
  for (std::size_t i = 0; i < arguments_.size(); ++i)
    replace(arguments_[i], list.item(i), list.item(i));
}

void bd_call::begin_arguments() {
  for (auto& argument : arguments_) argument.is_fresh = false;
}

bool bd_call::end_arguments() {
  if (std::ranges::none_of(arguments_, &Argument::is_fresh)) return false;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (!arguments_[i].is_fresh) assign(i, {});
  }
  return true;
}

bd_value const* bd_call::argument(char const* name) const {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (std::strcmp(op_.arguments[i].name.c_str(), name) != 0) continue;
    return &(inside_impl_ && device() != nullptr ? arguments_[i].staged : arguments_[i].value)
                .raw();
  }
  return nullptr;
}

void bd_call::prepare() {
  if (is_ready_) return;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (arguments_[i].value.kind() == BD_NONE && !op_.arguments[i].is_optional) {
      host::raise_error(op_.name + ": the argument " + op_.arguments[i].name + " is missing");
    }
  }
  if (op_.callbacks.validate != nullptr) {
    auto const status = op_.callbacks.validate(op_.callbacks.user, this);
    if (status != BD_OK) host::raise_failure(status, op_.name + ": ");
  }
  if (device() != nullptr) stage_arguments();
  if (!is_prepared_ && impl_.callbacks.prepare != nullptr) {
    inside_impl_ = true;
    auto const status = impl_.callbacks.prepare(impl_.callbacks.user, this, &prepared_);
    inside_impl_ = false;
    if (status != BD_OK) raise_from_impl(status);
    is_prepared_ = true;
  }
  is_ready_ = true;
}

void bd_call::stage_arguments() {
  synchronize();
  for (auto& argument : arguments_) {
    if (argument.staged.kind() == BD_NONE)
      argument.staged = host::allocate_staged(argument.value, placement_);
    if (!argument.is_uploaded)
      host::upload_staged(argument.value.raw(), argument.staged.raw(), *device());
    argument.is_uploaded = true;
  }
}

void bd_call::release_prepared() {
  if (std::exchange(is_prepared_, false) && impl_.callbacks.release != nullptr) {
    impl_.callbacks.release(impl_.callbacks.user, prepared_);
  }
  prepared_ = nullptr;
}

void bd_call::synchronize() const {
  if (device() != nullptr) host::require_ok(device()->synchronize(device()->user));
}

void bd_call::raise_from_impl(bd_status status) const {
  host::raise_failure(status, status == BD_SKIPPED ? "" : op_.name + ": ");
}

void bd_call::run_poisoned(unsigned char poison) {
  poison_ = poison;
  auto const status = host::guarded([&] { run(); });
  poison_.reset();
  host::require_ok(status);
  synchronize();
  for (auto const& output : outputs_) output.require_guards();
}

host::Output& bd_call::find_output(std::string_view name) {
  auto const* const slot = host::find_by_name(op_.outputs, name);
  if (slot != nullptr) return outputs_[slot - op_.outputs.data()];
  host::raise_error(op_.name + ": there is no output " + host::in_quotes(name) +
                    host::suggest(name, host::names_of(op_.outputs)));
}

bd_value const& bd_call::output(std::string_view name) {
  if (!has_run_) host::raise_error(op_.name + ": the call has not run, so it has no outputs");
  synchronize();
  return find_output(name).read();
}

host::HeldValue bd_call::outputs() {
  std::vector<host::HeldValue> values;
  values.reserve(op_.outputs.size());
  for (auto const& slot : op_.outputs) values.emplace_back(output(slot.name), Elements::borrow);
  return host::HeldValue::list(std::move(values));
}

void bd_call::adopt_outputs(host::HeldValue const& list) {
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    outputs_[i].clear();
    if (auto const item = list.item(i); item.kind() != BD_NONE) outputs_[i].set(item);
  }
  has_run_ = true;
}

std::vector<bd_tensor const*> bd_call::tensors_written_in_place() const {
  std::vector<bd_tensor const*> tensors;
  for (auto const& output : outputs_) output.list_allocated(tensors);
  return tensors;
}

bd_tensor const* bd_call::allocate_output(char const* name, benchdock::DType dtype,
                                          benchdock::Shape shape) {
  return find_output(name).allocate(dtype, shape, placement_, poison_);
}

void bd_call::set_output(char const* name, host::HeldValue const& value) {
  find_output(name).set(value);
}

std::vector<std::size_t> bd_call::hash_arguments() const {
  std::vector<std::size_t> hashes;
  for (auto const& argument : arguments_) {
    // A stream cannot be hashed, so an argument that was converted to one is hashed as it was
    // given.
    auto const hash = host::hash_contents(argument.value.raw());
    hashes.push_back(hash ? *hash : host::hash_contents(argument.given.raw()).value_or(0));
  }
  return hashes;
}

void bd_call::require_arguments_intact(std::vector<std::size_t> const& hashes) const {
  auto const now = hash_arguments();
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    auto const& argument = arguments_[i];
    if (now[i] != hashes[i] ||
        (device() != nullptr &&
         !host::matches_staged(argument.value.raw(), argument.staged.raw(), *device()))) {
      throw benchdock::Error(BD_WRONG, "it changed its input " + op_.arguments[i].name);
    }
  }
}

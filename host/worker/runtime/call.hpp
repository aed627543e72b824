// An op call: an op, an implementation, arguments and outputs.
#pragma once

#include <benchdock/check.hpp>
#include "worker/runtime/output.hpp"

namespace benchdock::host {

/// The defaults for every op call in this process. They change only between instances.
struct CallDefaults {
  int threads = 1;
  std::int32_t device = 0;
  std::string op;  // the running instance's op and implementation, if it has them
  std::string impl;
  std::string plugin;  // that of the running case
};

CallDefaults& call_defaults();

/// Returns the open call of the running instance's own implementation, or null unless there is
/// exactly one.
bd_call* only_own_call();

}  // namespace benchdock::host

/// The object behind the ABI's bd_call handle. Its functions throw Error, with a message that
/// starts with the op's name.
struct bd_call {
  using Elements = benchdock::host::Elements;

  /// A null `impl` chooses the default implementation. With Elements::copy the call keeps its own
  /// copy of each tensor, and reuses that memory when the argument is set again.
  bd_call(std::string const& op, char const* impl, Elements elements = Elements::borrow);
  bd_call(bd_call const&) = delete;
  bd_call& operator=(bd_call const&) = delete;
  ~bd_call();

  benchdock::host::Op const& op() const { return op_; }
  benchdock::host::Impl const& impl() const { return impl_; }
  bool is_own() const { return is_own_; }
  bd_device const* device() const { return placement_.device; }
  int threads() const { return threads_; }
  void set_threads(int threads);
  void* stream() const { return stream_; }

  void set_argument(std::string_view name, bd_value const& value);

  /// Returns the values of all arguments as a list, in the order of the op's signature.
  /// set_arguments takes such a list, whose tensors it shares and does not copy.
  benchdock::host::HeldValue arguments() const;
  void set_arguments(benchdock::host::HeldValue const& list);
  /// Counts how often an argument has been set.
  std::size_t changes() const { return changes_; }

  /// Call these before and after setting a new set of arguments. end_arguments() resets each
  /// argument that was not set to its default. If none was set, it changes nothing and returns
  /// false.
  void begin_arguments();
  bool end_arguments();

  /// Returns the argument's value, or null if the op has no argument of that name.
  bd_value const* argument(char const* name) const;

  /// Validates the arguments, uploads them to any device, and lets the implementation prepare.
  void prepare();
  void run() {
    if (!is_ready_) prepare();
    for (auto& output : outputs_) output.clear();
    inside_impl_ = true;
    auto const status = impl_.callbacks.run(impl_.callbacks.user, this, prepared_);
    inside_impl_ = false;
    has_run_ = status == BD_OK;
    if (!has_run_) raise_from_impl(status);
    for (auto const& output : outputs_) output.require_given();
  }

  /// Fills the outputs with a poison byte, so that unwritten elements show, and runs the call.
  /// Throws if the implementation writes past the end of an output.
  void run_poisoned(unsigned char poison = benchdock::poison_byte);
  bool has_run() const { return has_run_; }
  /// Waits until any device has done its work.
  void synchronize() const;

  /// Puts the outputs next to a fence. Call it before the first run.
  void fence_outputs(benchdock::host::Fence fence) { placement_.fence = fence; }

  /// Returns all outputs as a list, whose tensors are valid until the next run. adopt_outputs takes
  /// such a list in place of running.
  benchdock::host::HeldValue outputs();
  void adopt_outputs(benchdock::host::HeldValue const& list);
  std::vector<bd_tensor const*> tensors_written_in_place() const;

  bd_value const& output(std::string_view name);
  bd_tensor const* allocate_output(char const* name, benchdock::DType dtype,
                                   benchdock::Shape shape);
  void set_output(char const* name, benchdock::host::HeldValue const& value);

  /// Returns a hash of each argument's contents, for require_arguments_intact.
  std::vector<std::size_t> hash_arguments() const;

  /// Throws Error with BD_WRONG if an argument has changed since `hashes` were taken.
  void require_arguments_intact(std::vector<std::size_t> const& hashes) const;

 private:
  struct Argument {
    benchdock::host::HeldValue given;
    benchdock::host::HeldValue value;   // converted to the kind in the op's signature
    benchdock::host::HeldValue staged;  // `value`, with its tensors in the device's memory
    bool is_fresh = false;              // set since begin_arguments
    bool is_uploaded = false;
  };

  void assign(std::size_t index, bd_value const& value);
  void replace(Argument& argument, benchdock::host::HeldValue given,
               benchdock::host::HeldValue converted);
  void stage_arguments();
  void release_prepared();
  benchdock::host::Output& find_output(std::string_view name);
  [[noreturn]] void raise_from_impl(bd_status status) const;

  benchdock::host::Op const& op_;
  benchdock::host::Impl const& impl_;
  bool is_own_;  // the implementation is the running instance's variant
  Elements elements_;
  int threads_;
  benchdock::host::Placement placement_;
  void* stream_ = nullptr;
  std::vector<Argument> arguments_;
  std::vector<benchdock::host::Output> outputs_;
  void* prepared_ = nullptr;
  bool is_prepared_ = false;
  bool is_ready_ = false;  // validated, uploaded and prepared
  bool has_run_ = false;
  bool inside_impl_ = false;
  std::optional<unsigned char> poison_;
  std::size_t changes_ = 0;
};

// An op call, as Python's plugins see it.
#pragma once

#include "values.hpp"

namespace benchdock::python {

/// A call that someone else owns. The arrays that it gives are valid only as long as that call is.
struct CallView {
  bd_call* raw = nullptr;
};

/// Returns the op's arguments or outputs.
std::vector<bd_slot> slots_of(bd_call* call, bool outputs);

/// Sets an argument from an object that `values` then holds.
void set_argument(bd_call* call, char const* name, py::handle object, Values& values);

}  // namespace benchdock::python

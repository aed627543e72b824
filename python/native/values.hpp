// Converts between Python's objects and the values of the C boundary. A tensor's elements are
// copied only if their layout does not suit the boundary.
#pragma once

#include <forward_list>
#include <vector>

#include "boundary.hpp"

namespace benchdock::python {

/// Holds all that its values point to. It must be destroyed with the GIL held.
class Values {
 public:
  bd_value from(py::handle object);

  /// Returns whether the address lies within one of its tensors.
  bool covers(void const* address) const;

 private:
  bd_value from_array(py::handle object);
  bd_value from_capsule(py::handle capsule);
  bd_value from_items(py::handle sequence);

  std::vector<py::object> kept_;
  std::forward_list<bd_tensor> tensors_;
  std::forward_list<std::vector<bd_value>> lists_;
};

/// A tensor becomes a NumPy array that shares its elements and keeps `owner` alive. With no owner,
/// or if `others` cover them, the elements are copied.
py::object to_python(bd_value const& value, py::handle owner, Values const* others = nullptr);

}  // namespace benchdock::python

// Declares a case and its parameters.
#pragma once

#include <benchdock/state.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// The values of a parameter: a braced list or a std::vector of booleans, numbers or text.
class Values {
 public:
  template <class T>
  Values(std::initializer_list<T> values) : list_(checked<T>(values)) {}
  template <class T>
  Values(std::vector<T> const& values) : list_(checked<T>(values)) {}
  /// Takes a list that mixes types, such as {1, 2.5}.
  Values(std::initializer_list<Value> values) : list_(values) {}

  Value const& list() const { return list_; }

 private:
  template <class T, class Range>
  [[gnu::cold]] static Value checked(Range const& values) {
    if constexpr (std::is_arithmetic_v<T> || std::is_convertible_v<T, std::string_view>) {
      return values;
    } else {
      static_assert(detail::never<T>, "benchdock: a parameter holds booleans, numbers or text");
      return {};
    }
  }

  Value list_;
};

/// Turns any text, such as a file's name, into a valid case name by percent-encoding the characters
/// that a name cannot hold.
inline std::string as_name(std::string_view text) {
  std::string name;
  for (unsigned char const c : text) {
    if (c > ' ' && c < 0x7F &&
        std::string_view("/@*%").find(static_cast<char>(c)) == std::string_view::npos) {
      name += static_cast<char>(c);
    } else {
      name += {'%', "0123456789ABCDEF"[c / 16], "0123456789ABCDEF"[c % 16]};
    }
  }
  return name;
}

/// Declares a case's parameters. Plugin::add_case returns it, and its calls can be chained.
class Case {
 public:
  /// Adds a parameter, with the values that run by default. If it is numeric, a manifest may give
  /// it other values too.
  [[gnu::cold]] Case& param(std::string name, Values const& values, std::string doc = {}) {
    params_.push_back({std::move(name), std::move(doc), 0, values.list(), {}, {}, {}});
    return *this;
  }

  /// Adds the parameter whose values do the same work in different ways. Each value is ranked
  /// against the first.
  [[gnu::cold]] Case& variants(std::string name, Values const& values, std::string doc = {}) {
    return param(std::move(name), values, std::move(doc)).flag(BD_PARAM_VARIANTS, "variants");
  }

  /// Makes the most recently added parameter the variants, such as the `type` of a case over types.
  Case& as_variants() { return flag(BD_PARAM_VARIANTS, "as_variants"); }

  /// Makes the implementations of an op the variants, as the last parameter `impl`.
  Case& implementations(std::string op) {
    op_ = std::move(op);
    return *this;
  }

  /// Sets the tags by which --tag and --exclude-tag select the case.
  Case& tags(Values const& names) {
    tags_ = names.list();
    return *this;
  }

  /// Adds a combination of values to run by default; once a case has points, only those run. A
  /// point has one value for each of the leading parameters, in order. Later parameters are swept.
  Case& point(Values const& values) {
    points_.push_back(values.list());
    return *this;
  }

  /// Adds a point that stands for a benchmark of another library, with one value for each
  /// parameter. Builds are matched by `original_name`. Either all of a case's points have one, or
  /// none.
  Case& point(Values const& values, std::string const& original_name) {
    point_names_.emplace_back(original_name);
    return point(values);
  }

  /// Sets the range of the most recently added parameter, a number. Both ends are included.
  Case& bounds(Value const& minimum, Value const& maximum = {}) {
    if (auto* const last = last_param("bounds")) {
      last->minimum = minimum;
      last->maximum = maximum;
    }
    return *this;
  }

  /// Gives the most recently added parameter more text values, which run only when asked for.
  Case& also(Values const& values) {
    if (auto* const last = last_param("also")) last->others = values.list();
    return *this;
  }

  /// Lets the most recently added parameter take any text.
  Case& open() { return flag(BD_PARAM_OPEN, "open"); }

  /// Lets the most recently added parameter take any path. A relative path is resolved from the
  /// manifest's folder.
  Case& path() { return flag(BD_PARAM_OPEN | BD_PARAM_PATH, "path"); }

 private:
  friend class Plugin;

  struct Param {
    std::string name;
    std::string doc;
    std::uint32_t flags;
    Value values;
    Value others;
    Value minimum;
    Value maximum;
  };

  Param* last_param(char const* call) {
    if (!params_.empty()) return &params_.back();
    detail::raise(BD_ERROR, "case \"" + name_ + "\": " + call + "() must follow param()");
    return nullptr;
  }

  [[gnu::cold]] Case& flag(std::uint32_t flags, char const* call) {
    if (auto* const last = last_param(call)) last->flags |= flags;
    return *this;
  }

  [[gnu::cold]] void register_with(bd_plugin* plugin) const {
    std::vector<bd_param> params;
    std::vector<bd_param const*> pointers;
    params.reserve(params_.size());
    for (auto const& p : params_) {
      params.push_back({sizeof(bd_param), p.name.c_str(), p.doc.c_str(), p.flags, p.values.raw(),
                        p.others.raw(), p.minimum.raw(), p.maximum.raw()});
      pointers.push_back(&params.back());
    }
    Value const points = points_.empty() ? Value() : Value(points_);
    Value const point_names = point_names_.empty() ? Value() : Value(point_names_);
    bd_case const definition{sizeof(bd_case),
                             name_.c_str(),
                             doc_.c_str(),
                             pointers.data(),
                             pointers.size(),
                             op_.empty() ? nullptr : op_.c_str(),
                             run_,
                             user_,
                             points.raw(),
                             point_names.raw(),
                             tags_.raw()};
    detail::succeeded(detail::host->add_case(plugin, &definition));
  }

  std::string name_;
  std::string doc_;
  std::string op_;
  std::vector<Param> params_;
  std::vector<Value> points_;
  std::vector<Value> point_names_;
  Value tags_;
  bd_status (*run_)(void*, bd_state*) = nullptr;
  void* user_ = nullptr;
};

}  // namespace benchdock
#pragma GCC visibility pop

// Converts plain structs to JSON and back. To be convertible, a struct needs a free function
// `fields(value, field)` that calls `field("name", value.member)` for each member.
#pragma once

#include <cmath>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>

#include "support/scalar.hpp"

namespace benchdock::host {

using Json = nlohmann::ordered_json;

/// Says when a field appears in JSON. A `usual` field is written, but may be missing when read. A
/// `required` field must be there when read. An `unless_empty` field is not written if it is empty
/// or false. An optional that has no value is never written.
enum class Presence { usual, required, unless_empty };

/// Thrown when JSON has the wrong shape. Its message gives the path, such as `results[3].status`.
class DecodeError : public std::exception {
 public:
  explicit DecodeError(std::string cause) : cause_(std::move(cause)), text_(cause_) {}

  void prepend(std::string const& step) {
    path_ = step + (path_.empty() || path_[0] == '[' ? "" : ".") + path_;
    text_ = path_ + ": " + cause_;
  }
  char const* what() const noexcept override { return text_.c_str(); }

 private:
  std::string path_;
  std::string cause_;
  std::string text_;
};

/// Always returns strict JSON: invalid UTF-8 is replaced, and NaN and infinity become null.
inline std::string dump(Json const& json, int indent = -1) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

namespace shape {
template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Object = requires(T value) { value.begin()->second; };
template <class T>
concept List = requires(T value) { value.begin(); };
}  // namespace shape

/// Converts a value to JSON. An enum needs a function `names(Enum)` that returns its values' names.
template <class T>
Json encode(T const& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    return value.string();
  } else if constexpr (std::is_enum_v<T>) {
    return names(value).at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_same_v<T, Scalar>) {
    return std::visit([](auto const& held) { return Json(held); }, value);
  } else if constexpr (shape::Optional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (shape::Object<T>) {
    Json object = Json::object();
    for (auto const& [name, item] : value) object[name] = encode(item);
    return object;
  } else if constexpr (shape::List<T>) {
    Json list = Json::array();
    for (auto const& item : value) list.push_back(encode(item));
    return list;
  } else {
    Json object = Json::object();
    fields(const_cast<T&>(value),
           [&]<class M>(char const* name, M const& member, Presence presence = Presence::usual) {
             if constexpr (shape::Optional<M>) {
               if (!member) return;
             } else if constexpr (shape::List<M>) {
               if (presence == Presence::unless_empty && member.empty()) return;
             } else if constexpr (std::is_same_v<M, bool>) {
               if (presence == Presence::unless_empty && !member) return;
             }
             object[name] = encode(member);
           });
    return object;
  }
}

inline void require_json(bool ok, char const* expected, Json const& found) {
  if (!ok) throw DecodeError(std::string("expected ") + expected + ", found " + found.type_name());
}

template <class T>
void decode(Json const& json, T& value);

/// Like decode, but puts the key or index that `step()` returns in front of an error's path. It
/// calls `step` only if there is an error.
template <class T, class Step>
void decode_at(Json const& json, T& value, Step const& step) {
  try {
    decode(json, value);
  } catch (DecodeError& error) {
    error.prepend(step());
    throw;
  }
}

/// Returns the integer that a JSON float equals, if any, because some tools rewrite 5 as 5.0.
inline std::optional<std::int64_t> whole_number(Json const& json) {
  if (!json.is_number_float()) return std::nullopt;
  auto const real = json.get<double>();
  return std::abs(real) <= 0x1p53 && real == std::floor(real) ? std::optional(std::llround(real))
                                                              : std::nullopt;
}

inline Scalar decode_scalar(Json const& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  require_json(json.is_string(), "a boolean, a number or text", json);
  return json.get<std::string>();
}

template <class T>
void decode(Json const& json, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    require_json(json.is_boolean(), "true or false", json);
    value = json.get<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    if (auto const whole = whole_number(json)) return decode(Json(*whole), value);
    require_json(json.is_number_unsigned()  ? std::in_range<T>(json.get<std::uint64_t>())
                 : json.is_number_integer() ? std::in_range<T>(json.get<std::int64_t>())
                                            : false,
                 "an integer in range", json);
    value = json.get<T>();
  } else if constexpr (std::is_floating_point_v<T>) {
    require_json(json.is_number() || json.is_null(), "a number", json);
    value = json.is_null() ? std::numeric_limits<T>::quiet_NaN() : json.get<T>();
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::filesystem::path>) {
    require_json(json.is_string(), "text", json);
    value = json.get<std::string>();
  } else if constexpr (std::is_enum_v<T>) {
    auto const all = names(T{});
    std::string name;
    decode(json, name);
    auto const found = std::find(all.begin(), all.end(), name);
    if (found == all.end()) throw DecodeError("unknown value \"" + name.substr(0, 80) + "\"");
    value = static_cast<T>(found - all.begin());
  } else if constexpr (std::is_same_v<T, Scalar>) {
    value = decode_scalar(json);
  } else if constexpr (shape::Optional<T>) {
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (shape::Object<T>) {
    require_json(json.is_object(), "an object", json);
    value.clear();
    for (auto const& item : json.items()) {
      decode_at(item.value(),
                value.emplace_back(item.key(), typename T::value_type::second_type{}).second,
                [&] { return item.key(); });
    }
  } else if constexpr (shape::List<T>) {
    require_json(json.is_array(), "a list", json);
    value = T(json.size());
    for (std::size_t i = 0; i < json.size(); ++i) {
      decode_at(json[i], value[i], [&] { return "[" + std::to_string(i) + "]"; });
    }
  } else {
    require_json(json.is_object(), "an object", json);
    fields(value, [&](char const* name, auto& member, Presence presence = Presence::usual) {
      if (auto const found = json.find(name); found != json.end()) {
        decode_at(*found, member, [&] { return std::string(name); });
      } else if (presence == Presence::required) {
        throw DecodeError(std::string("\"") + name + "\" is missing");
      }
    });
  }
}

template <class T>
T decode_as(Json const& json) {
  T value{};
  decode(json, value);
  return value;
}

}  // namespace benchdock::host

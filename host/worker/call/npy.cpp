// Parses and writes the format of numpy.lib.format: a magic string, a version, a header that is a
// Python dict, and the elements.
#include "worker/call/npy.hpp"

#include <fmt/format.h>

#include <charconv>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

constexpr std::pair<char, std::uint8_t> npy_kinds[] = {
    {'b', BD_BOOL}, {'i', BD_INT}, {'u', BD_UINT}, {'f', BD_FLOAT}};

struct NpyHeader {
  DType dtype{};
  bool is_big_endian = false;
  bool is_fortran = false;
  std::vector<std::int64_t> shape;
};

/// Returns the text of `dict` that follows `key` and its colon.
std::string_view after_key(std::string_view dict, std::string const& key) {
  for (auto const& quoted : {"'" + key + "'", '"' + key + '"'}) {
    auto const position = dict.find(quoted);
    auto const rest =
        position == std::string_view::npos ? "" : trim(dict.substr(position + quoted.size()));
    if (rest.starts_with(':')) return trim(rest.substr(1));
  }
  throw InputError("its header is damaged: it has no " + key);
}

void read_descr(std::string_view text, NpyHeader& header) {
  if (text.starts_with('['))
    throw InputError("it holds records, not numbers; save each field by itself");
  auto const descr = text.empty() ? text : text.substr(1, text.find(text[0], 1) - 1);
  header.is_big_endian = descr.starts_with('>');
  auto const type = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  for (auto const& [letter, code] : npy_kinds) {
    if (type.size() != 2 || type[0] != letter || type[1] < '1' || type[1] > '8') continue;
    header.dtype = {code, static_cast<std::uint8_t>(8 * (type[1] - '0')), 1};
    if (visit_dtype(header.dtype, [](auto) {})) return;
  }
  throw InputError("its type " + in_quotes(descr) +
                   " is not supported; use booleans, integers or reals of up to 64 bits");
}

std::vector<std::int64_t> read_shape(std::string_view text) {
  auto const end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos)
    throw InputError("its shape is damaged");
  auto parts = split(text.substr(1, end - 1), ',');
  if (!parts.empty() && trim(parts.back()).empty()) parts.pop_back();
  if (parts.size() > 64) throw InputError("it has more than 64 axes");
  std::vector<std::int64_t> shape;
  for (auto const& part : parts) {
    auto digits = trim(part);
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Python 2 wrote long integers as 3L.
    auto const* const last = digits.data() + digits.size();
    auto const [rest, error] = std::from_chars(digits.data(), last, shape.emplace_back());
    if (error != std::errc{} || rest != last) throw InputError("its shape is damaged");
  }
  return shape;
}

/// Parses the header and removes it from `bytes`, which then holds only the elements.
NpyHeader take_header(std::string_view& bytes) {
  if (bytes.starts_with("PK"))
    throw InputError("it is a zip archive (.npz); save one array with numpy.save");
  if (!bytes.starts_with(npy_magic)) throw InputError("it is not a .npy file");
  if (bytes.size() < 12) throw InputError("it is cut short in its header");
  int const version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3)
    throw InputError(fmt::format("it has version {}; 1 to 3 are known", version));
  std::size_t const start = version == 1 ? 10 : 12;
  std::size_t length = 0;
  for (auto at = start; at-- > 8;) length = 256 * length + static_cast<unsigned char>(bytes[at]);
  if (bytes.size() - start < length) throw InputError("it is cut short in its header");
  auto const dict = bytes.substr(start, length);
  bytes.remove_prefix(start + length);

  NpyHeader header;
  read_descr(after_key(dict, "descr"), header);
  auto const order = after_key(dict, "fortran_order");
  header.is_fortran = order.starts_with("True");
  if (!header.is_fortran && !order.starts_with("False"))
    throw InputError("its fortran_order is damaged");
  header.shape = read_shape(after_key(dict, "shape"));
  return header;
}

/// Copies elements from Fortran order, where the first axis varies fastest, into row-major order.
void copy_from_fortran(std::string_view from, char* to, Shape shape, std::size_t width) {
  std::vector<std::int64_t> index(shape.size());
  for (; !from.empty(); from.remove_prefix(width)) {
    std::size_t position = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      position = position * shape[axis] + index[axis];
    from.copy(to + position * width, width);
    for (std::size_t axis = 0; axis < shape.size() && ++index[axis] == shape[axis]; ++axis)
      index[axis] = 0;
  }
}

HeldValue take_tensor(std::string_view bytes) {
  auto const header = take_header(bytes);
  Shape const shape(header.shape);
  auto const width = size_of(header.dtype);
  if (!shape.fits(header.dtype))
    throw InputError("its shape " + to_string(shape) + " is impossible");
  if (bytes.size() != shape.count() * width) {
    throw InputError(fmt::format("it is {}: the shape {} needs {} bytes of data, and it has {}",
                                 bytes.size() < shape.count() * width ? "cut short" : "damaged",
                                 to_string(shape), shape.count() * width, bytes.size()));
  }
  auto tensor = HeldValue::tensor(header.dtype, shape);
  auto* const data = static_cast<char*>(tensor.raw().as.tensor->data);
  if (header.is_fortran) {
    copy_from_fortran(bytes, data, shape, width);
  } else {
    bytes.copy(data, bytes.size());
  }
  for (auto* element = data; element != data + bytes.size(); element += width) {
    if (header.is_big_endian) std::reverse(element, element + width);
    if (header.dtype.code == BD_BOOL) *element = static_cast<char>(*element != 0);
  }
  return tensor;
}

}  // namespace

HeldValue read_npy(Path const& path) { return parse_npy(read_file(path), path); }

HeldValue parse_npy(std::string_view bytes, std::string const& name) {
  try {
    return take_tensor(bytes);
  } catch (InputError const& error) {
    throw InputError("cannot read " + name + ": " + error.what());
  }
}

std::string write_npy(AnyTensor const& tensor) {
  if (tensor.holds<BFloat16>()) {
    Array<float> wide(tensor.shape());
    std::ranges::transform(tensor.as<BFloat16 const>(), wide.begin(), widen<BFloat16>);
    return write_npy(wide);
  }
  auto const width = size_of(tensor.dtype());
  auto shape = to_string(tensor.shape());
  if (tensor.shape().size() == 1) shape.insert(shape.size() - 1, ",");
  auto const letter = std::ranges::find(npy_kinds, tensor.dtype().code, [](auto kind) {
                        return kind.second;
                      })->first;
  auto dict = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}",
                          width == 1 ? '|' : '<', letter, width, shape);
  dict.append(63 - (10 + dict.size()) % 64, ' ').push_back('\n');

  std::string bytes(npy_magic);
  bytes += {'\1', '\0', static_cast<char>(dict.size() % 256), static_cast<char>(dict.size() / 256)};
  return bytes.append(dict).append(static_cast<char const*>(tensor.data()), tensor.bytes());
}

}  // namespace benchdock::host

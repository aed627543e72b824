// A value is written as its kind, and then its parts in order.
#include "worker/judge/value_file.hpp"

#include <unistd.h>

#include <fstream>

#include "support/digest.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

template <class T>
void put(std::ostream& out, T const* items, std::size_t count = 1) {
  out.write(reinterpret_cast<char const*>(items), static_cast<std::streamsize>(count * sizeof(T)));
}

template <class T>
void get(std::istream& in, T* items, std::size_t count = 1) {
  if (!in.read(reinterpret_cast<char*>(items), static_cast<std::streamsize>(count * sizeof(T))))
    raise_error("a file that another worker wrote is cut short");
}

void write_value(std::ostream& out, bd_value const& value) {
  put(out, &value);
  if (value.kind == BD_TEXT) put(out, value.as.text, std::strlen(value.as.text) + 1);
  if (value.kind == BD_TENSOR) {
    AnyTensor const tensor(*value.as.tensor);
    put(out, &tensor.raw());
    put(out, tensor.shape().data(), tensor.shape().size());
    put(out, static_cast<char const*>(tensor.data()), tensor.bytes());
  }
  for (auto const& item : list_items(value)) write_value(out, item);
}

HeldValue read_value(std::istream& in) {
  bd_value value{};
  get(in, &value);
  if (value.kind == BD_TEXT) {
    std::string text;
    std::getline(in, text, '\0');
    return HeldValue(Scalar(text));
  }
  if (value.kind == BD_LIST) {
    std::vector<HeldValue> items(value.count);
    for (auto& item : items) item = read_value(in);
    return HeldValue::list(std::move(items));
  }
  if (value.kind != BD_TENSOR) return {value, Elements::borrow};
  bd_tensor layout{};
  get(in, &layout);
  std::vector<std::int64_t> shape(layout.ndim);
  get(in, shape.data(), shape.size());
  auto held = HeldValue::tensor(layout.dtype, shape);
  AnyTensor const tensor(*held.raw().as.tensor);
  get(in, static_cast<char*>(tensor.data()), tensor.bytes());
  return held;
}

}  // namespace

void save_value(Path const& file, bd_value const& value) {
  auto const partial = Path(file) += "." + std::to_string(::getpid());
  std::ofstream out(partial, std::ios::binary);
  write_value(out, value);
  out.close();
  // A full disk must not fail the instance, as the reader can do without the file.
  std::error_code error;
  if (out) rename(partial, file, error);
  remove(partial, error);
}

std::optional<std::string> digest_of(bd_value const& value) {
  auto const contents = hash_contents(value);
  if (!contents) return std::nullopt;
  auto digest = Digest().add(*contents);
  for_each_tensor(value, [&](AnyTensor const& tensor) {
    digest.add(to_string(tensor.dtype())).add(to_string(tensor.shape()));
  });
  return digest.hex();
}

std::optional<HeldValue> load_value(Path const& file) {
  std::ifstream in(file, std::ios::binary);
  return in ? std::optional(read_value(in)) : std::nullopt;
}

}  // namespace benchdock::host

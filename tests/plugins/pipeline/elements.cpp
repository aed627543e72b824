// Reads a stream in every way, and compares.
#include "plugins/pipeline/elements.hpp"

#include <numeric>

namespace pipeline {

void PrintTo(Tensor const& tensor, std::ostream* out) {
  *out << to_string(tensor.type());
  auto const print = [&]<class T>(T) {
    for (T const number : std::span(tensor.data<T>(), tensor.size())) *out << ' ' << +number;
  };
  visit_among<int64_t, std::int32_t, float, double, bool>(tensor.dtype(), print);
}

Numbers iota(int64_t first, int64_t end) {
  Numbers values(end - first);
  std::iota(values.begin(), values.end(), first);
  return values;
}

Numbers numbers(std::vector<Tuple> const& elements, std::size_t part) {
  Numbers values;
  for (auto const& element : elements) {
    auto const* const data = element[part].data<int64_t>();
    values.insert(values.end(), data, data + element[part].size());
  }
  return values;
}

Numbers numbers(Stream const& stream, Options const& options) {
  return numbers(collect(stream, options));
}

FunctionPtr adding(int64_t number, Axes const& shape) {
  return elementwise<int64_t>(shape, [number](int64_t x) { return x + number; });
}

FunctionPtr calling(std::function<int64_t(int64_t)> const& code) {
  Spec const scalar{type_of<int64_t>()};
  return typed("code", scalar, scalar, [code](auto arguments, Tuple& results) {
    results = {code(arguments[0].template scalar<int64_t>())};
  });
}

void expect_same_every_way(Stream const& stream, int64_t limit, int64_t stride) {
  SCOPED_TRACE(describe(stream));
  auto const expected = collect(stream, {}, limit);
  for (auto const& element : expected) ASSERT_TRUE(fits(element, stream.spec()));
  ASSERT_EQ(collect(stream, {.optimize = true}, limit), expected);

  for (bool const optimize : {false, true}) {
    auto const cursor = stream.open({.optimize = optimize});
    std::vector<Tuple> read;
    for (int64_t position = 0; position <= std::ssize(expected) + 1 && position <= limit;
         position += stride) {
      auto elements = read;
      collect(*resume(stream, checkpoint(*cursor), {.optimize = !optimize}), elements,
              limit - position);
      ASSERT_EQ(elements, expected) << "resumed at " << position;
      collect(*cursor, read, std::min(stride, limit - position));
    }
    ASSERT_EQ(read, expected) << "the cursor that was saved went on differently";
  }
}

}  // namespace pipeline

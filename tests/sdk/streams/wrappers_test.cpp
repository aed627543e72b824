// Streams and functions made from lambdas, used through their C structs.
#include <benchdock/stream.hpp>

#include "sdk/streams/message_runtime.hpp"
#include "sdk/streams/throws.hpp"

namespace {

namespace bd = benchdock;
using std::int64_t;
using testing::ElementsAre;

struct Wrappers : testing::Test {
  Wrappers() { use_message_runtime(); }
};

bd::Stream count_to(int64_t length) {
  return bd::Stream::generate(length, [](int64_t i) { return i; });
}

std::vector<int64_t> rest(bd::Cursor cursor) {
  std::vector<int64_t> values;
  while (auto const element = cursor.next()) values.push_back(element->get<int64_t>(0));
  return values;
}

TEST_F(Wrappers, AStreamIsGeneratedMappedAndFiltered) {
  auto const squares = count_to(6).map([](int64_t x) { return x * x; });
  EXPECT_EQ(squares.length(), 6);
  auto const even = squares.filter([](int64_t x) { return x % 2 == 0; });
  EXPECT_EQ(even.length(), bd::unknown_length);
  EXPECT_THAT(rest(even.open()), ElementsAre(0, 4, 16));
}

TEST_F(Wrappers, AnElementMayHaveManyPartsAndShapesThatVary) {
  bd::Parts parts(6, bd::part<float>());
  parts[0] = bd::part<int>({bd::varies}, "ragged");
  auto const stream = bd::Stream::generate(parts, 3, [](int64_t i) {
    return std::tuple(bd::Array<int>({i}), 1.F, 2.F, 3.F, 4.F, static_cast<float>(i));
  });
  EXPECT_EQ(stream.parts()[0].name, "ragged");
  std::vector<float> sums;
  stream.for_each([&](bd::Element e) {
    sums.push_back(static_cast<float>(e[0].size()) + e.get<float>(1) + e.get<float>(5));
  });
  EXPECT_THAT(sums, ElementsAre(1, 3, 5));
  int64_t written = 0;
  EXPECT_ERROR(stream.open().next_block(nullptr, 1, written), "shapes vary");
}

TEST_F(Wrappers, ABlockIsShortOnlyAtTheEnd) {
  std::vector<int64_t> column(4);
  void* const columns[] = {column.data()};
  auto cursor = count_to(6).open();
  int64_t written = 0;
  cursor.next_block(columns, 4, written);
  EXPECT_EQ(written, 4);
  cursor.next_block(columns, 4, written);
  EXPECT_EQ(written, 2);
  EXPECT_THAT(column, ElementsAre(4, 5, 2, 3));
  EXPECT_FALSE(cursor.next());
}

TEST_F(Wrappers, ACursorGoesOnFromItsOwnCheckpointOnly) {
  auto const stream = count_to(12).map([](int64_t x) { return -x; });
  auto cursor = stream.open();
  for (int i = 0; i < 10; ++i) cursor.next();
  auto const checkpoint = cursor.save();
  auto restored = stream.open();
  restored.restore(checkpoint);
  EXPECT_THAT(rest(std::move(restored)), ElementsAre(-10, -11));

  EXPECT_ERROR(cursor.restore(checkpoint), "has just been opened");
  EXPECT_ERROR(count_to(13).open().restore(checkpoint), "another stream");
  for (std::size_t i = 0; i < checkpoint.size(); ++i) {
    auto damaged = checkpoint;
    damaged[i] ^= 1;
    EXPECT_ERROR(stream.open().restore(damaged), "damaged");
  }
}

TEST_F(Wrappers, AReaderMayBeALambdaAndThenCannotBeSaved) {
  bd::Stream const stream({bd::part<int64_t>()}, bd::unknown_length, [](bd::Opening opening) {
    return [left = static_cast<int64_t>(opening.pass)]() mutable {
      return left > 0 ? std::optional(left--) : std::nullopt;
    };
  });
  EXPECT_THAT(rest(stream.open({3})), ElementsAre(3, 2, 1));
  EXPECT_ERROR(stream.open().save(), "cannot be saved");
  EXPECT_FALSE(stream.open().counter("anything"));
}

TEST_F(Wrappers, AnElementUnlikeItsDeclarationIsAnError) {
  auto const stream = bd::Stream::generate({bd::part<float>({2})}, 1, [](int64_t i) { return i; });
  EXPECT_ERROR(stream.open().next(), "expected float32 of shape (2), as the stream declares");
}

TEST_F(Wrappers, ACursorKeepsItsStreamAliveAndNoLonger) {
  auto const token = std::make_shared<int64_t>(7);
  auto cursor = bd::Stream::generate(1, [token](int64_t) { return *token; }).open();
  EXPECT_EQ(token.use_count(), 2);
  EXPECT_THAT(rest(std::move(cursor)), ElementsAre(7));
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Wrappers, AFunctionTakesScalarsTensorsAndStreams) {
  bd::Function const scale = [](bd::Tensor<float const> x, float by) { return x[1] * by; };
  EXPECT_EQ(scale.call_as<float>(bd::Array<float>({2}, {1, 2}), 3.F), 6);
  bd::Function const odd = [](bd::Stream const& input) {
    return input.filter([](int64_t x) { return x % 2 == 1; });
  };
  EXPECT_THAT(rest(odd.call_as<bd::Stream>(count_to(4)).open()), ElementsAre(1, 3));
}

TEST_F(Wrappers, AFunctionRefusesOtherArgumentsAndPassesErrorsOn) {
  bd::Function const positive = [](int64_t x) {
    if (x < 0) throw std::runtime_error("negative");
    return x;
  };
  EXPECT_ERROR(positive.call_as<int64_t>(1.0), "expected an int64 scalar, got a float64 scalar");
  EXPECT_ERROR(positive.call_as<int64_t>(1, 2), "takes 1 argument, and was given 2");
  EXPECT_ERROR(positive.call_as<int64_t>(int64_t{-1}), "negative");
}

TEST_F(Wrappers, AReadOnlyViewHasTheSizeOfItsSource) {
  bd::Array<float> const none;
  bd::Array<float> const six({2, 3});
  EXPECT_TRUE(bd::Tensor<float const>(none).empty());
  EXPECT_EQ(bd::Tensor<float const>(six).size(), 6);
}

TEST_F(Wrappers, AHostWithoutTheExtensionIsNamed) {
  EXPECT_ERROR(bd::Function::of_op("a.b"), "lacks the extension benchdock.streams.1");
  EXPECT_ERROR(bd::Stream::slice(bd::Array<int>({2})), "lacks the extension");
}

}  // namespace

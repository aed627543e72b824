// Checkpoints from another process and release, damaged ones and foreign ones.
#include <fstream>

#include "plugins/pipeline/elements.hpp"
#include "plugins/pipeline/every_stage.hpp"

namespace pipeline {
namespace {

constexpr int64_t saved_at = 14;

std::string version_1() {
  std::ifstream file(TEST_DATA_DIR "/pipeline_v1.checkpoint", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(Checkpoints, OneOfVersion1StillGivesTheRemainingElements) {
  std::vector<Tuple> rest;
  collect(*resume(every_stage(), version_1()), rest);
  EXPECT_EQ(rest.size(), 100 - saved_at);
  EXPECT_EQ(rest, collect(skip(every_stage(), saved_at)));
}

TEST(Checkpoints, EveryStageResumesAnywhere) { expect_same_every_way(every_stage(), all, 3); }

TEST(Checkpoints, AnyChangedMissingOrExtraByteIsAnError) {
  auto const stream = every_stage();
  auto const whole = version_1();
  for (std::size_t i = 0; i < whole.size(); ++i) {
    auto damaged = whole;
    damaged[i] = static_cast<char>(damaged[i] ^ (1 << i % 8));
    EXPECT_ERROR(resume(stream, damaged), "checkpoint") << i;
    EXPECT_ERROR(resume(stream, whole.substr(0, i)), "checkpoint") << i;
  }
  EXPECT_ERROR(resume(stream, whole + "x"), "damaged");
}

TEST(Checkpoints, OneOfAnotherPipelinePassOrVersionIsNamed) {
  auto saved = checkpoint(*batch(range(9), 2).open());
  EXPECT_ERROR(resume(batch(range(9), 3), saved), "of another pipeline");
  EXPECT_ERROR(resume(batch(range(8), 2), saved), "range(0, 9, 1)");
  EXPECT_ERROR(resume(batch(range(9), 2), saved, {.pass = 1}), "in pass 1");
  EXPECT_ERROR(resume(range(1), "hello"), "not a pipeline's checkpoint");
  saved[saved.find('\n') + 1] = 2;
  EXPECT_ERROR(resume(batch(range(9), 2), saved), "is of version 2");
}

TEST(Checkpoints, AStateOutOfRangeIsAnErrorThoughItsChecksumIsRight) {
  auto const stream = from_tensor_slices({Tensor::of(iota(0, 5))});
  for (auto const& state : {Numbers{6}, Numbers{-1}, Numbers{1, 1}, Numbers{}}) {
    Writer writer;
    for (auto const number : state) writer.integer(number);
    EXPECT_ERROR(resume(stream, seal(identity(stream, {}), writer.bytes())), "damaged");
  }
}

}  // namespace
}  // namespace pipeline

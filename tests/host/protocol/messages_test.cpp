// Tests the messages between the supervisor and a worker.
#include "protocol/messages.hpp"

#include <gtest/gtest.h>

namespace benchdock::host {

TEST(Protocol, AJobSurvivesBeingCutAnywhere) {
  Params const params{
      {"real", -std::numeric_limits<double>::infinity()}, {"whole", 2.0}, {"text", "\xFF"}};
  auto const bytes = frame(MessageKind::job, pack(Job{.task = CaseTask{.params = params}}));
  MessageReader reader;
  for (char const& byte : bytes) {
    EXPECT_FALSE(reader.next());
    reader.feed({&byte, 1});
  }
  EXPECT_EQ(std::get<CaseTask>(*unpack_job(reader.next()->payload).task).params, params);
}

TEST(Protocol, OtherBytesAreRefused) {
  MessageReader reader;
  reader.feed("x");
  EXPECT_THROW(reader.next(), ProtocolError);
  EXPECT_THROW(unpack_job_result(std::string(100'000, '\x91')), ProtocolError);
  EXPECT_THROW(unpack_slice(pack(Slice{.clock = 3})), ProtocolError);
}

}  // namespace benchdock::host

// Tests reading and writing .npy files, on files that are built here byte by byte.
#include "worker/call/npy.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "worker/call/printing.hpp"

namespace benchdock::host {
namespace {

using namespace std::string_literals;

std::string npy_file(char version, std::string const& descr, bool fortran, std::string const& shape,
                     std::string const& data) {
  auto const dict = "{'descr': " + descr + ", 'fortran_order': " + (fortran ? "True" : "False") +
                    ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(dict.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + dict + data;
}

std::string npy_as_json(std::string const& bytes) {
  auto const text = outputs_as_json({{"x", parse_npy(bytes, "x.npy")}});
  return text.substr(6, text.size() - 8);
}

TEST(Npy, EveryVersionByteOrderAndAxisOrderIsRead) {
  for (char const version : {1, 2, 3})
    EXPECT_EQ(npy_as_json(npy_file(version, "'<i2'", false, "(2,)", "\1\2\xFF\xFF")), "[513, -1]");
  EXPECT_EQ(npy_as_json(npy_file(1, "'>f4'", false, "()", "\x3F\xC0\0\0"s)), "1.5");
  EXPECT_EQ(npy_as_json(npy_file(1, "'|u1'", true, "(2, 3)", "\1\2\3\4\5\6")),
            "[[1, 3, 5], [2, 4, 6]]");
  EXPECT_EQ(npy_as_json(npy_file(1, "'<f8'", true, "(2, 0)", "")), "[[], []]");
  EXPECT_EQ(npy_as_json(npy_file(1, "'|b1'", false, "(2,)", "\0\7"s)), "[false, true]");
}

TEST(Npy, WhatIsWrittenIsAlignedAndReadsBack) {
  Array<BFloat16> const array({2}, {BFloat16(1.5F), BFloat16(-2.0F)});
  auto const bytes = write_npy(array);
  EXPECT_EQ(bytes.size() % 64, 8);
  EXPECT_EQ(npy_as_json(bytes), "[1.5, -2.0]");
}

TEST(Npy, OtherTypesAndDamageAreRefusedByName) {
  std::vector<std::pair<std::string, std::string>> const files{
      {npy_file(1, "'<c8'", false, "()", "12345678"), "\"<c8\" is not supported"},
      {npy_file(1, "'|O'", false, "()", ""), "not supported"},
      {npy_file(1, "[('a', '<i4')]", false, "()", "1234"), "records"},
      {npy_file(4, "'<i4'", false, "()", "1234"), "version 4"},
      {npy_file(1, "'<i4'", false, "(2,)", "1234"), "cut short"},
      {npy_file(1, "'<i4'", false, "(-1,)", ""), "impossible"},
      {npy_file(1, "'<i4'", false, "(4294967296, 4294967296)", ""), "impossible"},
      {"PK\3\4", ".npz"}};
  for (auto const& file : files) {
    EXPECT_THAT([&] { parse_npy(file.first, "x.npy"); },
                testing::ThrowsMessage<InputError>(
                    testing::AllOf(testing::HasSubstr("x.npy"), testing::HasSubstr(file.second))));
  }
}

}  // namespace
}  // namespace benchdock::host

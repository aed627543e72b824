// How the wrapper reads a compiler's arguments, and when it trusts an object from the cache.
#include "builds/wrapper/compiler_command.hpp"

#include <gmock/gmock.h>

#include "builds/wrapper/relocation.hpp"
#include "support/scratch_folder.hpp"
#include "support/words.hpp"

namespace benchdock::host {
namespace {

CompilerCommand command_from(std::string const& arguments) {
  return read_compiler_command(split_words(arguments));
}

TEST(CompilerCommands, EachHasItsStage) {
  for (char const* const text : {"-c a.c", "-c a.c b.c", "-c x.s -o x.o", "pch.hpp -o pch.hpp.gch",
                                 "-x c++-header pch.h -o pch.h.gch", "-xc-header p -op.gch"})
    EXPECT_EQ(command_from(text).stage, Stage::compile) << text;
  for (char const* const text :
       {"a.c", "a.o b.o -o app", "-shared a.c a.h -o a.so", "a.o -Xlinker -E", "a.o -MT -c"})
    EXPECT_EQ(command_from(text).stage, Stage::link) << text;
  for (char const* const text : {"--version", "-v", "-print-file-name=libc.a", "-E a.c", "-MM a.c",
                                 "-S a.c", "-x c - -o a", "-c a.c -o /dev/stdout", "-I a.c"})
    EXPECT_EQ(command_from(text).stage, Stage::other) << text;
}

TEST(CompilerCommands, OnlyOneSourceWithNoHiddenInputIsCached) {
  ScratchFolder const scratch;
  auto const file = (scratch.path() / "list").string();
  write_file(file, "");
  write_file(file + ".h.gch", "");
  for (auto const& text : {std::string("-O2 -MD -MF a.d -c a.cpp -o a.o"), "-c a.c -DDATA=" + file,
                           "-c a.c -include " + file})
    EXPECT_TRUE(command_from(text).is_cacheable) << text;
  for (auto const& text :
       {std::string("-c a.c b.c"), std::string("-c a.S"), std::string("-c a.h"),
        std::string("-c a.c -fprofile-use"), "-c a.c -fsanitize-ignorelist=" + file,
        "-c a.c -include " + file + ".h", "-c a.c -include-pch " + file})
    EXPECT_FALSE(command_from(text).is_cacheable) << text;
  EXPECT_EQ(command_from("-c src/a.c").output, "a.o");
}

TEST(CompilerCommands, CompilersAreKnownByName) {
  for (char const* const name : {"cc", "/usr/bin/g++-12", "clang-19.1"})
    EXPECT_TRUE(is_compiler_name(name)) << name;
  for (char const* const name :
       {"gcc-ar-12", "clang-tidy", "nvcc", "mpicc", "ccache", "arm-none-eabi-gcc", ""})
    EXPECT_FALSE(is_compiler_name(name)) << name;
}

TEST(Relocation, ReplacesWholePathsAndRefusesPieces) {
  ScratchFolder const scratch;
  BuildFolder const folder{"/cache/.builds/0123456789abcdef.benchdock"};
  auto const object = scratch.path() / "a.o";
  auto const relocates = [&](std::string const& bytes) {
    write_file(object, "\177ELF" + bytes);
    return relocate_object(object, folder);
  };
  auto const path = (folder.stand_in() / "source").string();
  ASSERT_TRUE(relocates(path + '\0' + path));
  EXPECT_EQ(read_file(object),
            "\177ELF" + folder.source().string() + '\0' + folder.source().string());

  auto const key = path.find(stand_in_key);
  for (auto cut = key + 1; cut < key + stand_in_key.size(); ++cut) {
    EXPECT_FALSE(relocates(path.substr(0, cut) + "\x48\xb8" + path.substr(cut))) << cut;
    EXPECT_FALSE(relocates(path + '\0' + path.substr(cut))) << cut;
    EXPECT_FALSE(relocates(path.substr(0, cut) + '\0' + path)) << cut;
  }
  std::u32string const wide(path.begin(), path.end());
  EXPECT_FALSE(relocates({reinterpret_cast<char const*>(wide.data()), 4 * wide.size()}));
}

}  // namespace
}  // namespace benchdock::host

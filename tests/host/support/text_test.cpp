// Tests globs, suggestions, escapes and units.
#include "support/text.hpp"

#include <gtest/gtest.h>

#include "support/escape.hpp"
#include "support/scalar.hpp"
#include "support/units.hpp"
#include "support/words.hpp"

namespace benchdock::host {

TEST(Glob, MatchesTheWholeTextAndAStarCrossesSlashes) {
  EXPECT_TRUE(glob_matches("a/*:2", "a/b/size:2"));
  EXPECT_TRUE(glob_matches("*b*b", "abab"));
  EXPECT_FALSE(glob_matches("ab*ba", "aba"));
  EXPECT_FALSE(glob_matches("a/b", "a/bc"));
  EXPECT_FALSE(glob_matches("a?", "ab"));
}

TEST(Glob, TellsWhichPrefixesItCouldReach) {
  EXPECT_TRUE(glob_could_extend("sort*", "sorting/"));
  EXPECT_TRUE(glob_could_extend("sorting/s", "sorting/"));
  EXPECT_FALSE(glob_could_extend("sort", "sorting/"));
  EXPECT_FALSE(glob_could_extend("sort/*", "sorting/"));
}

TEST(Suggest, NamesTheNearestOrElseAll) {
  EXPECT_EQ(suggest("tiem", {"timeout", "time"}), "; did you mean \"time\"?");
  EXPECT_EQ(suggest("elephant", {"a", "b"}), "; the choices are a, b");
}

TEST(Escape, LeavesOnlyPrintableUtf8) {
  EXPECT_EQ(printable("é\033[1m\n"), "é\\x1b[1m\\x0a");
  EXPECT_EQ(printable("\xC0\xAF\xC2\x9B\xE2\x82"), "\\xc0\\xaf\\xc2\\x9b\\xe2\\x82");
  EXPECT_EQ(shell_word("it's $HOME"), "'it'\\''s $HOME'");
}

TEST(Numbers, ArePlainAndShortestOrScaled) {
  EXPECT_EQ(plain_decimal(1e-7), "0.0000001");
  EXPECT_EQ(plain_decimal(1e6), "1000000");
  EXPECT_EQ(format_time(Nanoseconds(999.7)), "1.00 us");
  EXPECT_EQ(format_count(19.53e6), "19.5 M");
  EXPECT_EQ(format_bytes(1536), "1.50 KiB");
}

TEST(SplitWords, QuotesOfOneKindStayInsideThoseOfTheOther) {
  EXPECT_EQ(split_words(R"( -DMODE='"fast"'  "it's" a\ b '')"),
            (std::vector<std::string>{"-DMODE=\"fast\"", "it's", "a b"}));
}

}  // namespace benchdock::host

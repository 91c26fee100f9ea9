#include "program/log.h"

#include "test/support.h"

namespace gocl {
namespace {

std::string diagnostics_of(const char* text) {
  BuildLog log(text);
  std::string all;
  for (const gocl_diagnostic& one : std::span(log.view().diagnostics, log.view().diagnostic_count)) {
    append(all, {one.file, "|", one.line, "|", one.column, "|", one.severity, "|", one.message, ";"});
  }
  return all;
}

TEST(BuildLog, ReadsEachCompilersForm) {
  EXPECT_EQ(diagnostics_of("a.cl:1:2: error: bad\n  x = y;\n  ^\nb.h:3:4: note: here\r\n"),
            "a.cl|1|2|error|bad;b.h|3|4|note|here;");
  EXPECT_EQ(diagnostics_of("warning: a.cl:1:2 <Spelling=b.h:3:4>: odd"), "a.cl|1|2|warning|odd;");
  EXPECT_EQ(diagnostics_of("<source>:1:2: fatal error: gone"), "<source>|1|2|error|gone;");
  EXPECT_EQ(diagnostics_of("C:\\my café\\a.cl:10:20: error: at 1:2: this"),
            "C:\\my café\\a.cl|10|20|error|at 1:2: this;");
}

TEST(BuildLog, PassesOverOtherLines) {
  EXPECT_EQ(diagnostics_of("Compilation started\nremark: <unknown>:0:0: vectorized\nerror: no "
                           "place\na:99999999999:1: error: x\n:"),
            "");
}

TEST(BuildLog, SummaryIsShort) {
  std::string many;
  for (int line = 1; line <= 25; ++line) append(many, {"a:", line, ":1: error: bad\na:1:1: warning: odd\n"});
  std::string summary = BuildLog(many).summary();
  EXPECT_TRUE(summary.ends_with("\na:10:1: error: bad\nand 15 more errors")) << summary;
  EXPECT_FALSE(summary.contains("odd"));
  EXPECT_EQ(BuildLog("cannot link").summary(), "\ncannot link");
  EXPECT_LT(BuildLog(std::string(100000, 'x')).summary().size(), 5000U);
}

}  // namespace
}  // namespace gocl

#include <gmock/gmock.h>

#include "pipeline/commands/depfile.h"
#include "pipeline/commands/transcript.h"

namespace galley {
namespace {

using testing::ElementsAre;

TEST(Depfile, ReadsMakesRulesAsCompilersWriteThem) {
  EXPECT_THAT(ParseDepfile("# note\nout.o: a.h my\\ file.h \\\r\n  cost$$.h \\#1.h\r\na.h:\n"),
              ElementsAre("a.h", "my file.h", "cost$.h", "#1.h"));
}

TEST(Depfile, KeepsDriveLettersAndBackslashes) {
  EXPECT_THAT(ParseDepfile(R"(C:\tmp\out.fbx: C:\art\a.ma D\:/b.ma)"),
              ElementsAre(R"(C:\art\a.ma)", "D:/b.ma"));
}

TEST(Depfile, TakesALineWithNoRuleAsOnePath) {
  EXPECT_THAT(ParseDepfile("\xEF\xBB\xBFmy file.h \r\n\nC:\\art\\b.ma"),
              ElementsAre("my file.h", "C:\\art\\b.ma"));
}

TEST(Transcript, GivesALineOnlyToTheSourcesOwnDiagnostics) {
  const Transcript said = ParseTranscript(
      "loading\n./a.ma:12:3: error: no UVs\n  help: unwrap it\nWARNING: odd: very\na.mat(4): warning: dim\n",
      "a.ma");
  EXPECT_THAT(said.other_lines, ElementsAre("loading"));
  EXPECT_THAT(said.diagnostics, ElementsAre(Diagnostic{Severity::kError, "", 12, "no UVs", "unwrap it"},
                                            Diagnostic{Severity::kWarning, "", 0, "odd: very", ""},
                                            Diagnostic{Severity::kWarning, "", 0, "a.mat(4): dim", ""}));
}

TEST(Transcript, TakesNoExceptionsNameForADiagnostic) {
  EXPECT_THAT(ParseTranscript("ValueError: bad\nerror:\n", "a").other_lines,
              ElementsAre("ValueError: bad", "error:"));
}

}  // namespace
}  // namespace galley

#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <cstdlib>
#include "core/base/Files.h"
#include "core/base/JsonParser.h"
#include "tests/support/FakeDruid.h"

namespace henge {

struct CommandOutcome {
    int code;
    std::string output;
    std::string errors;

    Json json() const { return parseJson(output); }
};

class Hengectl : public testing::Test {
protected:
    /// `arguments` goes through a shell, in a folder of the test's own.
    CommandOutcome run(const std::string& arguments, std::string_view input = "") {
        writeFile(folder.path() / "input", input);
        const int status =
            std::system(fmt::format("cd '{}' || exit 9; XDG_DATA_HOME=\"$PWD\" '{}' <input >output 2>errors {}",
                                    folder.path().string(), HENGECTL, arguments)
                            .c_str());
        return {WEXITSTATUS(status), readFile(folder.path() / "output"), readFile(folder.path() / "errors")};
    }

    void expectRefusal(const std::string& arguments, const std::string& cause, std::string_view input = "") {
        const CommandOutcome outcome = run(arguments, input);
        EXPECT_EQ(outcome.code, 2) << arguments;
        EXPECT_EQ(outcome.output, "") << arguments;
        EXPECT_THAT(outcome.errors, testing::HasSubstr(cause));
        EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
    }

    TemporaryFolder folder;
};

}  // namespace henge

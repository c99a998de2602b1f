#include "core/node/storage/AwsProfile.h"

#include <algorithm>

#include "core/base/Files.h"
#include "core/base/Text.h"

namespace henge {

namespace {

/// A comment starts a line, or follows a blank.
std::string_view withoutComment(std::string_view line) {
    for (size_t i = 0; i < line.size(); ++i) {
        if ((line[i] == '#' || line[i] == ';') && (i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t')) {
            return line.substr(0, i);
        }
    }
    return line;
}

std::string_view profileNameIn(std::string_view heading) {
    heading = trimmed(heading.substr(1, heading.find(']') - 1));
    return heading.starts_with("profile ") || heading.starts_with("profile\t") ? trimmed(heading.substr(7)) : heading;
}

void addSettings(std::string_view text, AwsProfile& profile) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    bool isInProfile = false;
    // The indented lines below "s3 =" are that service's own.
    std::optional<size_t> groupIndent;
    for (const std::string_view written : split(text, '\n')) {
        const std::string_view line = trimmed(withoutComment(written));
        const size_t indent = written.find_first_not_of(" \t");
        if (line.empty() || (groupIndent && indent > *groupIndent)) continue;
        groupIndent.reset();
        const size_t equals = line.find('=');
        if (line.starts_with('[')) {
            isInProfile = profileNameIn(line) == profile.name;
        } else if (line.ends_with('=') && equals + 1 == line.size()) {
            groupIndent = indent;
        } else if (isInProfile && equals != std::string_view::npos) {
            profile.settings.set(asciiLower(trimmed(line.substr(0, equals))), std::string(line.substr(equals + 1)));
        }
    }
}

}  // namespace

AwsProfile AwsProfile::read(const Environment& environment) {
    AwsProfile profile{environment("AWS_PROFILE").value_or("default")};
    for (const auto& [variable, usual] : {std::pair("AWS_CONFIG_FILE", "~/.aws/config"),
                                          std::pair("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials")}) {
        std::string path = environment(variable).value_or(usual);
        if (path.starts_with("~/")) {
            const auto home = environment("HOME");
            if (!home) continue;
            path.replace(0, 1, *home);
        }
        std::error_code unreachable;
        if (std::filesystem::exists(path, unreachable)) addSettings(readFile(path), profile);
    }
    return profile;
}

}  // namespace henge

#include "core/diagnosis/Sentences.h"

#include <cctype>
#include "core/base/Numbers.h"
#include "core/base/Text.h"

namespace henge {

std::string capitalized(std::string text) {
    if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return text;
}

std::string quoted(Name name) { return '"' + shortened(name.str(), 120) + '"'; }

std::string quotation(std::string_view message) {
    const std::string line = shortened(trimmed(message.substr(0, message.find('\n'))), 600);
    return '"' + line + (line.ends_with('.') ? "\"" : "\".");
}

std::string formatMoment(Millis time) { return formatBriefTime(time - floorMod(time, kSecond)) + " UTC"; }

}  // namespace henge

#include "core/query/TypeNames.h"

#include <algorithm>

#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

void refuseType(std::string_view kind, std::string_view name, std::string_view onlyInDruid) {
    if (!name.empty() && std::ranges::count(split(onlyInDruid, ' '), name) > 0) {
        fail(ErrorCode::kUnsupported, "Henge does not support the {} \"{}\".", kind, name);
    }
    fail(ErrorCode::kInvalidInput, "There is no {} named \"{}\".", kind, shortened(name, 80));
}

void refuseMember(const Json& json, std::string_view key) {
    const Json& member = json[key];
    if (member.isNull() || (member.isArray() && member.asArray().empty())) return;
    fail(ErrorCode::kUnsupported, "Henge does not support \"{}\".", key);
}

}  // namespace henge

#include "core/base/SmileFormat.h"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

namespace henge::smile {

bool isUtf8(std::string_view text) {
    rapidjson::MemoryStream bytes(text.data(), text.size());
    unsigned character = 0;
    while (bytes.Tell() < text.size()) {
        if (!rapidjson::UTF8<>::Decode(bytes, &character)) return false;
    }
    return true;
}

}  // namespace henge::smile

#pragma once

#include <bit>
#include <cmath>
#include <random>

#include "core/base/Json.h"

namespace henge {

inline Json randomJson(std::mt19937_64& random, int depth) {
    const auto text = [&] {
        const std::vector<std::string> pieces{"a", "\"", "\\", "\n", std::string(1, '\0'), "\x1F", "é", "😀", "/"};
        std::string result;
        for (size_t size = random() % 6; size > 0; --size) result += pieces[random() % pieces.size()];
        return result;
    };
    switch (random() % (depth > 0 ? 7 : 5)) {
        case 0: return {};
        case 1: return random() % 2 == 0;
        case 2: return static_cast<int64_t>(random()) >> random() % 64;
        case 3: {
            const auto real = std::bit_cast<double>(random());
            return std::isfinite(real) ? real : 0.5;
        }
        case 4: return text();
        case 5: {
            Json::Array elements(random() % 4);
            for (Json& element : elements) element = randomJson(random, depth - 1);
            return elements;
        }
        default: {
            Json::Object members(random() % 4);
            for (auto& member : members) member = {text(), randomJson(random, depth - 1)};
            return members;
        }
    }
}

}  // namespace henge

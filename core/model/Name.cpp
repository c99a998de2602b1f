#include "core/model/Name.h"

#include <absl/container/node_hash_set.h>

#include <mutex>

namespace henge {

Name::Name() {
    static const Name kEmpty("");
    text_ = kEmpty.text_;
}

Name::Name(std::string_view text) {
    struct Pool {
        std::mutex mutex;
        absl::node_hash_set<std::string> texts;
    };
    static Pool& pool = *new Pool;  // Outlives every static Name.
    const std::scoped_lock lock(pool.mutex);
    text_ = &*pool.texts.emplace(absl::string_view(text.data(), text.size())).first;
}

}  // namespace henge

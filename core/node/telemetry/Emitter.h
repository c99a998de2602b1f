#pragma once

#include <memory>
#include <string_view>

#include "core/base/Properties.h"

namespace henge {

/// Takes events, as JSON text, from one thread. Destroying it flushes.
class Emitter {
public:
    virtual ~Emitter() = default;
    virtual void emit(std::string_view feed, std::string_view event) = 0;
};

/// The one that druid.emitter names; null if events go nowhere. It warns of one that Henge lacks, and throws
/// kInvalidInput for a wrong setting.
std::unique_ptr<Emitter> makeEmitter(const Properties& properties);

}  // namespace henge

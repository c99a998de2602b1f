#pragma once

#include "core/base/Json.h"
#include "core/node/telemetry/Emitter.h"

namespace henge {

/// Gives events Druid's shapes, and this node's name. For one thread.
class ServiceEmitter {
public:
    /// The members that several metrics share, written once.
    class Dimensions {
    public:
        Dimensions() = default;
        explicit Dimensions(const Json::Object& members);
        Dimensions with(std::string_view name, Json value) const;

    private:
        friend class ServiceEmitter;
        /// Each member with a comma before it.
        std::string text_;
    };

    /// `host` holds the port. `emitter` may be null.
    ServiceEmitter(const std::string& service, const std::string& host, std::unique_ptr<Emitter> emitter);

    bool isWanted() const { return emitter_ != nullptr; }

    void metric(std::string_view name, const Json& value, Millis time, const Dimensions& dimensions = {});
    void alert(std::string_view description, Json data, Millis time);
    void event(std::string_view feed, Millis time, const Dimensions& members);

private:
    const Dimensions origin_;
    const Dimensions version_;
    const std::unique_ptr<Emitter> emitter_;
};

}  // namespace henge

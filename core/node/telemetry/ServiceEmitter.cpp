#include "core/node/telemetry/ServiceEmitter.h"

#include <fmt/core.h>

#include "core/base/Platform.h"

namespace henge {

ServiceEmitter::Dimensions::Dimensions(const Json::Object& members) {
    for (const auto& [name, value] : members) text_ += fmt::format(",{}:{}", Json(name).dump(), value.dump());
}

ServiceEmitter::Dimensions ServiceEmitter::Dimensions::with(std::string_view name, Json value) const {
    Dimensions more({{std::string(name), std::move(value)}});
    more.text_ += text_;
    return more;
}

ServiceEmitter::ServiceEmitter(const std::string& service, const std::string& host, std::unique_ptr<Emitter> emitter)
    : origin_({{"service", service}, {"host", host}}),
      version_({{"version", productVersion()}}),
      emitter_(std::move(emitter)) {}

void ServiceEmitter::metric(std::string_view name, const Json& value, Millis time, const Dimensions& dimensions) {
    if (!emitter_) return;
    emitter_->emit("metrics",
                   fmt::format(R"({{"feed":"metrics","timestamp":"{}"{}{},"metric":"{}","value":{}{}}})",
                               formatTime(time), origin_.text_, version_.text_, name, value.dump(), dimensions.text_));
}

void ServiceEmitter::alert(std::string_view description, Json data, Millis time) {
    event("alerts", time,
          Dimensions({{"version", productVersion()},
                      {"severity", "component-failure"},
                      {"description", description},
                      {"data", std::move(data)}}));
}

void ServiceEmitter::event(std::string_view feed, Millis time, const Dimensions& members) {
    if (!emitter_) return;
    emitter_->emit(feed, fmt::format(R"({{"feed":{},"timestamp":"{}"{}{}}})", Json(feed).dump(), formatTime(time),
                                     origin_.text_, members.text_));
}

}  // namespace henge

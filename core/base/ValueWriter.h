#pragma once

#include <cstdint>
#include <string_view>

namespace henge {

class Json;

/// Receives a stream of JSON-shaped values, so that results are written once for every encoding.
class ValueWriter {
public:
    virtual ~ValueWriter() = default;

    virtual void beginObject() = 0;
    virtual void endObject() = 0;
    virtual void beginArray() = 0;
    virtual void endArray() = 0;
    virtual void key(std::string_view name) = 0;
    virtual void null() = 0;
    virtual void boolean(bool value) = 0;
    virtual void integer(int64_t value) = 0;
    virtual void real(double value) = 0;
    virtual void real(float value) = 0;
    virtual void string(std::string_view text) = 0;
    virtual void binary(std::string_view bytes) = 0;

    void json(const Json& value);
};

}  // namespace henge

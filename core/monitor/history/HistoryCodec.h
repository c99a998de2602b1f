#pragma once

#include <absl/container/flat_hash_map.h>
#include <bit>
#include <optional>
#include "core/base/Result.h"
#include "core/model/SegmentId.h"

namespace henge {

// The bytes of a history: variable-length integers, texts with their length, and each name spelled once. The two
// classes take the same calls, so that one template describes a record for both.

class HistoryEncoder {
public:
    template <class... Values>
    void operator()(const Values&... values) {
        (put(values), ...);
    }
    template <class Enum>
    void choice(Enum value, Enum /*last*/) {
        put(static_cast<int64_t>(value));
    }
    /// Text from a cluster, which is written without its secrets.
    void prose(std::string_view text);

    bool isEmpty() const { return bytes_.empty(); }
    size_t size() const { return bytes_.size(); }
    /// Starts afresh.
    std::string take();

private:
    void putInteger(int64_t value);
    void put(std::integral auto value) { putInteger(static_cast<int64_t>(value)); }
    void put(double value) { put(std::bit_cast<int64_t>(value)); }
    void put(std::string_view text);
    void put(Name name);
    void put(const SegmentId& id);
    template <class Value>
    void put(const std::optional<Value>& value) {
        put(value.has_value());
        if (value) put(*value);
    }

    std::string bytes_;
    absl::flat_hash_map<const std::string*, int64_t> names_;
    Millis lastStart_ = 0;
};

/// Throws kCorrupt.
class HistoryDecoder {
public:
    explicit HistoryDecoder(std::string_view bytes) : rest_(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (get(values), ...);
    }
    template <class Enum>
    void choice(Enum& value, Enum last) {
        value = static_cast<Enum>(upTo(static_cast<size_t>(last)));
    }
    void prose(std::string& text) { get(text); }

    template <class Value>
    Value next() {
        Value value{};
        get(value);
        return value;
    }
    size_t upTo(size_t most);
    bool isAtEnd() const { return rest_.empty(); }

private:
    int64_t integer();
    std::string_view text();
    template <std::integral Value>
    void get(Value& value) {
        value = static_cast<Value>(integer());
    }
    void get(double& value) { value = std::bit_cast<double>(integer()); }
    void get(std::string& value) { value = text(); }
    void get(Name& name);
    void get(SegmentId& id);
    template <class Value>
    void get(std::optional<Value>& value) {
        value = next<bool>() ? std::optional(next<Value>()) : std::nullopt;
    }

    std::string_view rest_;
    std::vector<Name> names_;
    Millis lastStart_ = 0;
};

/// A record's type, const for the encoder and not for the decoder.
template <class Given, class Record>
concept MaybeConst = std::same_as<std::remove_const_t<Given>, Record>;

}  // namespace henge

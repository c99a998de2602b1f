#include "core/monitor/history/HistoryCodec.h"

#include "core/monitor/history/Redaction.h"

namespace henge {

namespace {

// Times come from other programs, so their differences wrap and do not overflow.
Millis minus(Millis left, Millis right) { return static_cast<Millis>(static_cast<uint64_t>(left) - right); }
Millis plus(Millis left, Millis right) { return static_cast<Millis>(static_cast<uint64_t>(left) + right); }

[[noreturn]] void failToDecode() { fail(ErrorCode::kCorrupt, "a record in it cannot be read"); }

}  // namespace

std::string HistoryEncoder::take() {
    names_.clear();
    lastStart_ = 0;
    return std::exchange(bytes_, {});
}

void HistoryEncoder::prose(std::string_view text) { put(withoutSecrets(text)); }

void HistoryEncoder::putInteger(int64_t value) {
    uint64_t bits = (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
    for (; bits >= 0x80; bits >>= 7) bytes_.push_back(static_cast<char>(bits | 0x80));
    bytes_.push_back(static_cast<char>(bits));
}

void HistoryEncoder::put(std::string_view text) {
    put(text.size());
    bytes_.append(text);
}

void HistoryEncoder::put(Name name) {
    const auto [entry, isNew] = names_.try_emplace(&name.str(), std::ssize(names_) + 1);
    put(isNew ? 0 : entry->second);
    if (isNew) put(name.str());
}

void HistoryEncoder::put(const SegmentId& id) {
    const auto [start, end] = id.interval;
    (*this)(id.dataSource, minus(start, lastStart_), minus(end, start), id.version, id.partition);
    lastStart_ = start;
}

int64_t HistoryDecoder::integer() {
    uint64_t bits = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
        const auto byte = static_cast<uint8_t>(rest_.front());
        rest_.remove_prefix(1);
        bits |= static_cast<uint64_t>(byte & 0x7f) << shift;
        if (byte < 0x80) return static_cast<int64_t>((bits >> 1) ^ -(bits & 1));
    }
    failToDecode();
}

size_t HistoryDecoder::upTo(size_t most) {
    const auto value = static_cast<size_t>(integer());
    if (value > most) failToDecode();
    return value;
}

std::string_view HistoryDecoder::text() {
    const auto size = static_cast<size_t>(integer());
    if (size > rest_.size()) failToDecode();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
}

void HistoryDecoder::get(Name& name) {
    const size_t number = upTo(names_.size());
    name = number == 0 ? names_.emplace_back(text()) : names_[number - 1];
}

void HistoryDecoder::get(SegmentId& id) {
    get(id.dataSource);
    id.interval.start = lastStart_ = plus(lastStart_, integer());
    id.interval.end = plus(lastStart_, integer());
    (*this)(id.version, id.partition);
}

}  // namespace henge

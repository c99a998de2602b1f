#include "core/monitor/metrics/PrometheusText.h"

#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

std::string_view takeName(std::string_view& text) {
    size_t size = 0;
    while (size < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[size])) || text[size] == '_' || text[size] == ':'))
        ++size;
    const std::string_view name = text.substr(0, size);
    text = trimmed(text.substr(size));
    return name;
}

bool takeMark(std::string_view& text, char mark) {
    if (!text.starts_with(mark)) return false;
    text = trimmed(text.substr(1));
    return true;
}

std::optional<std::string> takeQuoted(std::string_view& text) {
    if (!text.starts_with('"')) return std::nullopt;
    std::string value;
    for (size_t at = 1; at < text.size(); ++at) {
        if (text[at] == '"') {
            text = trimmed(text.substr(at + 1));
            return value;
        }
        const bool isEscape = text[at] == '\\' && at + 1 < text.size();
        if (isEscape) ++at;
        value += isEscape && text[at] == 'n' ? '\n' : text[at];
    }
    return std::nullopt;
}

std::optional<PrometheusSample> sampleOf(std::string_view line) {
    PrometheusSample sample{.name = takeName(line)};
    if (takeMark(line, '{')) {
        while (!takeMark(line, '}')) {
            const std::string_view label = takeName(line);
            std::optional<std::string> value = takeMark(line, '=') ? takeQuoted(line) : std::nullopt;
            if (label.empty() || !value) return std::nullopt;
            sample.labels[std::string(label)] = std::move(*value);
            takeMark(line, ',');
        }
    }
    // A timestamp or an exemplar may follow.
    const std::string_view number = line.substr(0, line.find_first_of(" \t"));
    const std::optional<double> value = number == "+Inf"   ? INFINITY
                                        : number == "-Inf" ? -INFINITY
                                                           : parseDouble(number);
    if (sample.name.empty() || !value) return std::nullopt;
    sample.value = *value;
    return sample;
}

}  // namespace

void forEachPrometheusSample(std::string_view text, const std::function<void(PrometheusSample&)>& visit) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    int64_t number = 0;
    for (const std::string_view each : split(text, '\n')) {
        ++number;
        const std::string_view line = trimmed(each);
        if (line.empty() || line.starts_with('#')) continue;
        std::optional<PrometheusSample> sample = sampleOf(line);
        if (!sample)
            fail(ErrorCode::kInvalidInput, "Line {} is not in Prometheus's text format: {}", number,
                 shortened(line, 60));
        visit(*sample);
    }
}

}  // namespace henge

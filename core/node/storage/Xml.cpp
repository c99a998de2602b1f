#include "core/node/storage/Xml.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace henge {

std::vector<std::string_view> xmlElements(std::string_view xml, std::string_view name) {
    const std::string opening = fmt::format("<{}>", name);
    const std::string closing = fmt::format("</{}>", name);
    std::vector<std::string_view> elements;
    for (size_t start = 0; (start = xml.find(opening)) != std::string_view::npos;) {
        xml.remove_prefix(start + opening.size());
        const size_t end = xml.find(closing);
        if (end == std::string_view::npos) break;
        elements.push_back(xml.substr(0, end));
        xml.remove_prefix(end);
    }
    return elements;
}

std::string xmlText(std::string_view xml, std::string_view name) {
    const std::vector<std::string_view> elements = xmlElements(xml, name);
    if (elements.empty()) return {};
    return absl::StrReplaceAll({elements[0].data(), elements[0].size()}, {{"&amp;", "&"},
                                                                          {"&lt;", "<"},
                                                                          {"&gt;", ">"},
                                                                          {"&quot;", "\""},
                                                                          {"&#34;", "\""},
                                                                          {"&apos;", "'"},
                                                                          {"&#39;", "'"}});
}

}  // namespace henge

#include "core/query/filter/FilterParsers.h"

namespace henge {

namespace {

class ConstantRows final : public RowFilter {
public:
    explicit ConstantRows(bool passes) : word_(passes ? ~uint64_t{0} : 0) {}
    void match(BlockReader&, uint32_t, RowMask& matches) const override { matches.fill(word_); }

private:
    uint64_t word_;
};

class InvertedRows final : public RowFilter {
public:
    explicit InvertedRows(std::unique_ptr<RowFilter> inner) : inner_(std::move(inner)) {}

    void match(BlockReader& reader, uint32_t block, RowMask& matches) const override {
        inner_->match(reader, block, matches);
        for (uint64_t& word : matches) word = ~word;
    }

private:
    std::unique_ptr<RowFilter> inner_;
};

class JoinedRows final : public RowFilter {
public:
    JoinedRows(bool isAnd, std::vector<std::unique_ptr<RowFilter>> parts) : isAnd_(isAnd), parts_(std::move(parts)) {}

    void match(BlockReader& reader, uint32_t block, RowMask& matches) const override {
        matches.fill(isAnd_ ? ~uint64_t{0} : 0);
        for (const auto& part : parts_) {
            RowMask mask;
            part->match(reader, block, mask);
            for (size_t i = 0; i < kBlockWords; ++i) matches[i] = isAnd_ ? matches[i] & mask[i] : matches[i] | mask[i];
            if (isAnd_ && isEmpty(matches)) return;
        }
    }

private:
    bool isAnd_;
    std::vector<std::unique_ptr<RowFilter>> parts_;
};

/// With no parts, AND is true and OR is false.
class Joined final : public Filter {
public:
    Joined(bool isAnd, std::vector<FilterPtr> parts) : isAnd_(isAnd), parts_(std::move(parts)) {}

    std::unique_ptr<RowFilter> bind(FilterBinding binding) const override {
        std::vector<std::unique_ptr<RowFilter>> bound;
        bound.reserve(parts_.size());
        for (const FilterPtr& part : parts_) bound.push_back(part->bind(binding));
        return std::make_unique<JoinedRows>(isAnd_, std::move(bound));
    }

    bool hasIndexes(const SegmentReader& segment) const override {
        return std::ranges::all_of(parts_, [&](const FilterPtr& part) { return part->hasIndexes(segment); });
    }

    Truth test(const ValueLookup& row) const override {
        Truth truth = isAnd_ ? Truth::kTrue : Truth::kFalse;
        for (const FilterPtr& part : parts_) {
            truth = isAnd_ ? std::min(truth, part->test(row)) : std::max(truth, part->test(row));
        }
        return truth;
    }

private:
    bool isAnd_;
    std::vector<FilterPtr> parts_;
};

class Not final : public Filter {
public:
    explicit Not(FilterPtr inner) : inner_(std::move(inner)) {}

    std::unique_ptr<RowFilter> bind(FilterBinding binding) const override {
        binding.least = binding.least == Truth::kTrue ? Truth::kUnknown : Truth::kTrue;
        binding.isIndexed = binding.isIndexed && hasIndexes(binding.segment);
        return std::make_unique<InvertedRows>(inner_->bind(binding));
    }

    bool hasIndexes(const SegmentReader& segment) const override { return inner_->hasIndexes(segment); }

    Truth test(const ValueLookup& row) const override {
        const Truth truth = inner_->test(row);
        if (truth == Truth::kUnknown) return truth;
        return truth == Truth::kTrue ? Truth::kFalse : Truth::kTrue;
    }

private:
    FilterPtr inner_;
};

class IsTrue final : public Filter {
public:
    explicit IsTrue(FilterPtr inner) : inner_(std::move(inner)) {}

    std::unique_ptr<RowFilter> bind(FilterBinding binding) const override {
        binding.least = Truth::kTrue;
        return inner_->bind(binding);
    }

    bool hasIndexes(const SegmentReader& segment) const override { return inner_->hasIndexes(segment); }

    Truth test(const ValueLookup& row) const override {
        return inner_->test(row) == Truth::kTrue ? Truth::kTrue : Truth::kFalse;
    }

private:
    FilterPtr inner_;
};

std::vector<FilterPtr> parseFields(const Json& json) {
    std::vector<FilterPtr> parts;
    for (const Json& field : json.list("fields")) {
        if (!field.isNull()) parts.push_back(parseFilter(field));
    }
    if (parts.empty())
        fail(ErrorCode::kInvalidInput, "An \"{}\" filter needs a list of \"fields\".", json.text("type"));
    return parts;
}

}  // namespace

std::unique_ptr<RowFilter> constantRowFilter(bool passes) { return std::make_unique<ConstantRows>(passes); }

FilterPtr anyOf(std::vector<FilterPtr> filters) { return std::make_shared<Joined>(false, std::move(filters)); }

FilterPtr parseAnd(const Json& json) { return std::make_shared<Joined>(true, parseFields(json)); }

FilterPtr parseOr(const Json& json) { return anyOf(parseFields(json)); }

FilterPtr parseConstant(const Json& json) {
    return std::make_shared<Joined>(json["type"] == "true", std::vector<FilterPtr>());
}

FilterPtr parseNot(const Json& json) { return std::make_shared<Not>(parseFilter(json.required("field"))); }

FilterPtr parseIsTrue(const Json& json) { return std::make_shared<IsTrue>(parseFilter(json.required("field"))); }

FilterPtr parseIsFalse(const Json& json) { return std::make_shared<IsTrue>(parseNot(json)); }

}  // namespace henge

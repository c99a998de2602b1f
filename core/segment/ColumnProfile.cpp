#include "core/segment/ColumnProfile.h"

#include "core/segment/ColumnDescriptor.h"
#include "core/segment/Indexed.h"
#include "core/segment/Roaring.h"

namespace henge {

namespace {

/// Stands where a plain list would begin, before one in a newer encoding.
constexpr uint8_t kEncodingMarker = 0x7F;

/// Seven bits a byte, the lowest first. The last byte has its top bit set.
uint32_t readVByte(ByteReader& reader) {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
        const uint8_t byte = reader.byte();
        value |= (byte & 0x7FU) << shift;
        if (byte >= 0x80) return value;
    }
    fail(ErrorCode::kCorrupt, "a length in it has no end");
}

/// A sorted dictionary of strings, plain or front-coded.
class StoredDictionary {
public:
    explicit StoredDictionary(ByteReader& reader) {
        if (reader.peek() != kEncodingMarker || reader.take(2)[1] == 0) {
            plain_ = Indexed(reader);
            return;
        }
        sharesWithPrevious_ = reader.byte() == 1;
        bucketSize_ = reader.byte();
        numNulls_ = reader.byte() == 1 ? 1 : 0;
        numCoded_ = readVByte(reader);
        const Bytes body = reader.take(readVByte(reader));
        if (bucketSize_ == 0) fail(ErrorCode::kCorrupt, "its dictionary has empty buckets");
        bucketEnds_ = slice(body, 0, numCoded_ == 0 ? 0 : size_t{4} * ((numCoded_ - 1) / bucketSize_));
        buckets_ = body.substr(bucketEnds_.size());
    }

    uint32_t size() const { return plain_ ? plain_->size() : numNulls_ + numCoded_; }
    bool hasNull() const { return plain_ ? plain_->size() > 0 && !(*plain_)[0] : numNulls_ > 0; }

    std::optional<std::string> operator[](uint32_t id) const {
        if (plain_) return std::optional<std::string>((*plain_)[id]);
        if (id < numNulls_) return std::nullopt;
        const size_t bucket = (id - numNulls_) / bucketSize_;
        ByteReader reader(buckets_);
        if (bucket > 0) reader.take(loadLittle<uint32_t>(bucketEnds_.data() + 4 * (bucket - 1)));
        const Bytes first = reader.take(readVByte(reader));
        std::string value(first);
        for (uint32_t numLeft = (id - numNulls_) % bucketSize_; numLeft > 0; --numLeft) {
            value = std::string(slice(sharesWithPrevious_ ? Bytes(value) : first, 0, readVByte(reader)));
            value += reader.take(readVByte(reader));
        }
        return value;
    }

private:
    std::optional<Indexed> plain_;
    bool sharesWithPrevious_ = false;
    uint32_t bucketSize_ = 0;
    uint32_t numNulls_ = 0;
    uint32_t numCoded_ = 0;
    Bytes bucketEnds_;
    Bytes buckets_;
};

/// A word is 31 rows as they are, or else runs of 31 equal rows in which one row may differ.
int64_t countConciseRows(Bytes bitmap) {
    int64_t count = 0;
    for (ByteReader reader(bitmap); !reader.atEnd();) {
        const uint32_t word = reader.int32();
        const int numFlipped = (word >> 25 & 0x1F) != 0 ? 1 : 0;
        if (word >> 31 != 0) {
            count += std::popcount(word) - 1;
        } else {
            count += word >> 30 != 0 ? 31 * (int64_t{word & 0x01FFFFFF} + 1) - numFlipped : numFlipped;
        }
    }
    return count;
}

void skipCompressedIds(ByteReader& reader, bool statesWidth) {
    // The version, perhaps the width, two counts, and the compression.
    reader.take(statesWidth ? 11 : 10);
    [[maybe_unused]] const Indexed chunks(reader);
}

void skipIds(ByteReader& reader, bool isCompressed, bool isMultiValue) {
    if (!isCompressed) {
        reader.take(2);
        reader.sized();
        return;
    }
    if (isMultiValue) skipCompressedIds(reader, reader.byte() != 3);
    skipCompressedIds(reader, true);
}

void describeValues(const StoredDictionary& dictionary, ColumnProfile& profile) {
    profile.cardinality = dictionary.size();
    if (dictionary.size() == 0) return;
    profile.minValue = dictionary[0];
    profile.maxValue = dictionary[dictionary.size() - 1];
}

int64_t countTextBytes(const StoredDictionary& dictionary, ByteReader reader, const ColumnDescriptor& descriptor) {
    const Indexed bitmaps(reader);
    if (bitmaps.size() != dictionary.size()) fail(ErrorCode::kCorrupt, "it lacks some bitmaps");
    const auto countRows = descriptor.usesRoaring() ? countRoaringRows : countConciseRows;
    int64_t numBytes = 0;
    for (uint32_t id = 0; id < dictionary.size(); ++id) {
        numBytes += std::ssize(dictionary[id].value_or("")) * countRows(bitmaps[id].value_or(Bytes()));
    }
    return numBytes;
}

void profileStrings(ByteReader reader, const ColumnDescriptor& descriptor, ProfileDepth depth, ColumnProfile& profile) {
    // Before version 2 there are no flags, and version 1 stands for the first of them.
    const uint8_t version = reader.byte();
    const uint32_t flags = version >= 2 ? reader.int32() : version;
    profile.isMultiValue = (flags & (ColumnDescriptor::kOldMultiValueFlag | ColumnDescriptor::kMultiValueFlag)) != 0;
    // A dictionary that spans several files, which is Indexed's version 2, must not cost SQL its column.
    if (depth == ProfileDepth::kType && reader.peek() == 2) return;
    const StoredDictionary dictionary(reader);
    profile.hasNulls = dictionary.hasNull();
    if (depth >= ProfileDepth::kDictionary) describeValues(dictionary, profile);
    if (depth < ProfileDepth::kBitmaps || (flags & ColumnDescriptor::kNoBitmapsFlag) != 0) return;
    skipIds(reader, version == 2, profile.isMultiValue);
    profile.numTextBytes = countTextBytes(dictionary, reader, descriptor);
}

/// An "auto" column that holds only strings keeps its parts in files of their own.
void profileAutoStrings(const Smoosh& files, ByteReader reader, const ColumnDescriptor& descriptor, ProfileDepth depth,
                        ColumnProfile& profile) {
    reader.byte();
    const std::string name(reader.take(readVByte(reader)));
    ByteReader dictionaryFile(files.file(name + ".__stringDictionary"));
    const StoredDictionary dictionary(dictionaryFile);
    describeValues(dictionary, profile);
    if (depth < ProfileDepth::kBitmaps) return;
    profile.numTextBytes = countTextBytes(dictionary, ByteReader(files.file(name + ".__valueIndexes")), descriptor);
}

}  // namespace

ColumnProfile profileColumn(const Smoosh& files, std::string_view name, ProfileDepth depth) {
    ByteReader reader(files.file(name));
    const ColumnDescriptor descriptor = ColumnDescriptor::read(reader);
    ColumnProfile profile{descriptor.typeSignature()};
    if (descriptor.partType == "stringDictionary") {
        profileStrings(reader, descriptor, depth, profile);
    } else if (descriptor.partType == "long" || descriptor.partType == "float" || descriptor.partType == "double") {
        profile.hasNulls = false;
    } else if (descriptor.partType == "null") {
        profile.cardinality = 1;
    } else if (descriptor.isNullableNumber()) {
        reader.sized();
        profile.hasNulls = !reader.atEnd() && !reader.sized().empty();
    } else if (descriptor.partType == "complex") {
        // Only the compressed format keeps track of nulls.
        if (!reader.atEnd() && reader.peek() == kEncodingMarker)
            profile.hasNulls = files.has(fmt::format("{}.__nullIndex", name));
    } else if (descriptor.partType == "nestedCommonFormat") {
        profile.hasNulls = descriptor.part["hasNulls"] == true;
        if (depth > ProfileDepth::kType && profile.type == "STRING" && descriptor.part["isVariantType"] != true) {
            profileAutoStrings(files, reader, descriptor, depth, profile);
        }
    }
    return profile;
}

uint32_t countNumbers(Bytes file) {
    ByteReader reader(file);
    if (ColumnDescriptor::read(reader).isNullableNumber()) reader.int32();
    reader.byte();
    return reader.int32();
}

}  // namespace henge

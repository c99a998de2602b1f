#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "core/model/SegmentTableEditor.h"

namespace henge {

namespace {

using Model = std::map<SegmentId, int64_t>;

SegmentId idNumber(uint32_t number) {
    return {Name(std::string(1, static_cast<char>('a' + number % 3))),
            {number / 6, number / 6 + 1},
            Name("v"),
            static_cast<int32_t>(number % 2)};
}

void expectEqual(const SegmentTable& table, const Model& model) {
    ASSERT_EQ(table.size(), model.size());
    size_t index = 0;
    for (const auto& [id, numBytes] : model) {
        ASSERT_EQ(table[index].id, id);
        ASSERT_EQ(table[index].numBytes, numBytes);
        ASSERT_EQ(table.find(id), &table[index++]);
    }
    for (const auto& chunk : table.chunks()) {
        EXPECT_FALSE(chunk->empty());
        EXPECT_LE(chunk->size(), SegmentTableEditor::kMaxChunkRows);
    }
}

TEST(SegmentTable, EqualsAMapAndKeepsEveryEarlierTable) {
    std::mt19937 random(1);
    SegmentTableEditor editor;
    Model model;
    std::vector<std::pair<SegmentTable, Model>> published;
    for (int step = 0; step < 40'000; ++step) {
        const SegmentId id = idNumber(random() % 3000);
        // It grows and shrinks in turn, so chunks split and merge.
        if (random() % 10 < (step / 10'000 % 2 == 0 ? 9U : 1U)) {
            editor.put({{id, step}});
            model[id] = step;
        } else {
            editor.erase(id);
            model.erase(id);
        }
        ASSERT_EQ(editor.find(id) != nullptr, model.contains(id));
        if (random() % 1500 == 0) published.emplace_back(editor.publish(), model);
    }
    for (const auto& [table, expected] : published) expectEqual(table, expected);
}

TEST(SegmentTable, AnEditCopiesOneChunk) {
    SegmentTableEditor editor;
    for (uint32_t number = 0; number < 10'000; ++number) editor.put({{idNumber(number)}});
    const SegmentTable before = editor.publish();
    editor.put({{idNumber(5000), 7}});
    const SegmentTable after = editor.publish();
    std::set chunks(before.chunks().begin(), before.chunks().end());
    chunks.insert(after.chunks().begin(), after.chunks().end());
    EXPECT_EQ(chunks.size(), before.chunks().size() + 1);
    EXPECT_EQ(after.find(idNumber(10'000)), nullptr);
}

TEST(SegmentTable, VisitsOneDataSource) {
    SegmentTableEditor editor;
    for (uint32_t number = 0; number < 3000; ++number) editor.put({{idNumber(number)}});
    for (const auto& [name, expected] :
         {std::pair("", 0), {"a", 1000}, {"b", 1000}, {"bb", 0}, {"c", 1000}, {"d", 0}}) {
        int count = 0;
        editor.forEach(Name(name), [&](const SegmentRow&) { ++count; });
        EXPECT_EQ(count, expected) << name;
    }
}

}  // namespace

}  // namespace henge

#pragma once

#include <functional>

#include "ui/widgets/DataTable.h"

namespace henge {

/// A DataTable of a vector's items, with a function for each column.
template <class Item>
class ListTable final : public DataTable {
public:
    using Items = std::shared_ptr<const std::vector<Item>>;

    struct Column {
        QString title;
        TableColumn::Kind kind;
        Cell (*cellOf)(const Item&);
    };

    struct Shape {
        std::vector<Column> columns;
        std::string (*keyOf)(const Item&);
        Subject (*subjectOf)(const Item&) = nullptr;
        /// For logs, which come oldest first.
        bool isLastFirst = false;
    };

    ListTable(const QString& name, Shape shape)
        : DataTable(name, titlesOf(shape)), shape_(std::make_shared<Shape>(std::move(shape))) {}

    void setItems(Items items) { rows().setRows(std::make_shared<ItemRows>(shape_, std::move(items))); }
    void setItems(std::vector<Item> items) { setItems(std::make_shared<const std::vector<Item>>(std::move(items))); }

    /// Null unless exactly one is selected. It lasts until the table next changes.
    const Item* selectedItem() const {
        if (numSelected() != 1) return nullptr;
        return &static_cast<const ItemRows&>(*rows().shownRows()).at(selectedSourceRows().front());
    }

private:
    class ItemRows final : public Rows {
    public:
        ItemRows(std::shared_ptr<const Shape> shape, Items items)
            : shape_(std::move(shape)), items_(std::move(items)) {}

        const Item& at(int row) const { return (*items_)[shape_->isLastFirst ? size() - 1 - row : row]; }
        int size() const override { return static_cast<int>(items_->size()); }
        Cell cell(int row, int column) const override { return shape_->columns[column].cellOf(at(row)); }
        Subject subject(int row) const override { return shape_->subjectOf ? shape_->subjectOf(at(row)) : Subject(); }
        std::string key(int row) const override { return shape_->keyOf(at(row)); }

    private:
        std::shared_ptr<const Shape> shape_;
        Items items_;
    };

    static std::vector<TableColumn> titlesOf(const Shape& shape) {
        std::vector<TableColumn> titles;
        titles.reserve(shape.columns.size());
        for (const Column& column : shape.columns) titles.push_back({column.title, column.kind});
        return titles;
    }

    std::shared_ptr<const Shape> shape_;
};

}  // namespace henge

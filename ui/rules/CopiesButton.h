#pragma once

#include <QWidget>
#include <functional>

#include "core/model/Rule.h"

class QMenu;
class QPushButton;

namespace henge {

/// How many Historicals each tier has.
using TierSizes = std::map<Name, int64_t>;

/// Reads "2 × hot, 1 × cold", and opens a counter for each tier.
class CopiesButton final : public QWidget {
public:
    using Copies = std::map<Name, int32_t>;

    /// `tiers` must outlive it.
    CopiesButton(const TierSizes& tiers, std::function<void(const Copies&)> onChange);

    void setCopies(Copies copies);

private:
    void fillMenu();
    QLayout* makeCounter(Name tier);
    void change(Name tier, int32_t step);

    const TierSizes& tiers_;
    std::function<void(const Copies&)> onChange_;
    Copies copies_;
    QMenu* menu_;
    QPushButton* button_;
};

}  // namespace henge

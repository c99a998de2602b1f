#pragma once

#include <QWidget>
#include <vector>

#include "core/base/Time.h"
#include "ui/theme/Theme.h"

namespace henge {

/// A bar whose stretches are coloured by state: servers by their verdicts, or time by what its segments do.
class Strip final : public QWidget {
public:
    struct Band {
        std::vector<Interval> stretches;
        /// kPlain is hatched, for a place where there is nothing.
        Tone tone = Tone::kPlain;
        QString toolTip;
    };

    /// Later bands cover earlier ones.
    Strip(const Interval& whole, std::vector<Band> bands, int height);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QRectF areaOf(const Interval& stretch) const;

    Interval whole_;
    std::vector<Band> bands_;
};

}  // namespace henge

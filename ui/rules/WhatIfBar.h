#pragma once

#include "core/diagnosis/forecast/Scenario.h"
#include "ui/widgets/Controls.h"

class QLineEdit;

namespace henge {

class Sources;

/// Servers to lose, drain or add, and a date. None of it is ever done.
class WhatIfBar final : public QWidget {
    Q_OBJECT

public:
    explicit WhatIfBar(const Sources& sources);

    /// Without rules. Fails for a date that cannot be read.
    Result<Scenario> scenario() const;
    /// Forgets every other what-if.
    void setLost(std::vector<Name> servers);

signals:
    void changed();

private:
    QPushButton* makeServerMenu(const QString& text, std::vector<Name>& chosen);
    void fillTierMenu(QMenu& menu);
    void add(const AddedServers& servers);
    void takeChange();

    const Sources& sources_;
    Scenario scenario_;
    QLineEdit* date_;
    ElidedLabel* summary_ = new ElidedLabel("strong");
    QPushButton* clear_ = makeButton("Clear", "close", "quiet");
};

}  // namespace henge

#pragma once

#include "ui/base/Page.h"

namespace henge {

class RulesPage final : public Page {
public:
    explicit RulesPage(const PageContext& context);

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
};

}  // namespace henge

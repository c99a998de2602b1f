#pragma once

#include <QWidget>
#include "core/base/Result.h"
#include "core/operations/membership/MemberTerms.h"

class QGridLayout;
class QLineEdit;

namespace henge {

/// Asks where, and as what, this machine is to serve. A blank field is left to the plan.
class JoinForm final : public QWidget {
    Q_OBJECT

public:
    explicit JoinForm(const MemberTerms& terms);

    /// Shows what the plan chose, except in the fields that the user has touched.
    void suggest(const MemberTerms& terms);

    Result<MemberTerms> terms() const;

signals:
    void changed();

private:
    QLineEdit* addField(const QString& name, int stretch);

    QGridLayout* grid_;
    QLineEdit* host_;
    QLineEdit* port_;
    QLineEdit* tier_;
    QLineEdit* size_;
    /// Its text is rounded.
    int64_t suggestedBytes_ = 0;
};

}  // namespace henge

#pragma once

#include <QString>
#include <string_view>

#include "core/base/Result.h"
#include "core/base/Time.h"

namespace henge {

inline QString toQt(std::string_view text) { return QString::fromUtf8(QByteArrayView(text)); }

/// Qt reads a tooltip as HTML if it looks like it, so every tooltip goes through here.
QString plainToolTip(const QString& text);

/// Fits a name into a button or menu, where an ampersand would mark a shortcut.
QString plainCaption(const QString& text);

/// Lets a wrapping label break a long id or path.
QString breakable(const QString& text, int maxUnbroken = 26);

/// Undoes `breakable`.
QString unbroken(QString text);

/// Ends with a full stop, so that another sentence can follow.
QString sentence(std::string_view text);

/// "14:03:27", in the zone on show.
QString clockText(Millis time);

/// "2024-01-01 to 2024-01-15", in UTC.
QString spanText(const Interval& span);

/// "42%", "0.3%"
QString percentText(double share);

/// "500 MiB", "1.5g". Every unit is a power of 1,024, as the window shows them.
Result<int64_t> parseTypedSize(const QString& text);

}  // namespace henge

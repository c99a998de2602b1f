#pragma once

#include <QString>
class QMainWindow;

namespace henge {

// The window's geometry, its splitters, each table's order and dragged widths, and the view that a page was left in.

void restoreLayout(QMainWindow& window);
void saveLayout(const QMainWindow& window);

/// All of it but the geometry, as one value.
QByteArray layoutOf(const QMainWindow& window);
void applyLayout(QMainWindow& window, const QByteArray& layout);

}  // namespace henge

#pragma once

class QWidget;

namespace henge {

class Commands;

/// The three ways to begin.
QWidget* makeWelcome(const Commands& commands);

}  // namespace henge

#pragma once

#include <QWidget>
#include <functional>
#include "core/model/SegmentFlow.h"
#include "ui/models/ClusterCells.h"

namespace henge {

struct MapServer : ServerState {
    QueueCounts queue;
    bool isDraining = false;
};

/// A band for each tier and a tile for each Historical, filled as its disk is, with arrows for the latest moves.
class ServerMap final : public QWidget {
public:
    /// An arrow fades in this time.
    static constexpr Millis kFlowAge = 30 * kSecond;

    explicit ServerMap(std::function<void(Name)> onChosen);

    /// `clock` is the present, or the moment on show.
    void setServers(std::vector<MapServer> servers, std::vector<SegmentFlow> flows, Millis clock);
    /// Empty if none is.
    Name selected() const { return selected_; }
    QRect tileOf(Name server) const;
    const std::vector<SegmentFlow>& flows() const { return flows_; }

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Band {
        QRect heading;
        QString tier;
        QString remark;
    };

    bool isDense() const;
    void arrange();
    int indexOf(Name server) const;
    int indexAt(const QPoint& position) const;
    void choose(int index);
    void paintTile(QPainter& painter, const MapServer& server, const QRect& tile) const;
    void paintFlow(QPainter& painter, const SegmentFlow& flow) const;
    QString describe(const MapServer& server) const;

    std::function<void(Name)> onChosen_;
    /// By tier, then name; with a tile for each.
    std::vector<MapServer> servers_;
    std::vector<QRect> tiles_;
    std::vector<Band> bands_;
    std::vector<SegmentFlow> flows_;
    Millis clock_ = 0;
    Name selected_;
};

}  // namespace henge

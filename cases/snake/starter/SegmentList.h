#pragma once

// One cell of the snake, and the way to the next.
struct Segment {
    int row;
    int column;
    Segment *next;
};

// A linked list of segments, from the head to the tail. It owns them.
class SegmentList {
public:
    SegmentList() = default;
    SegmentList(const SegmentList &) = delete;
    SegmentList &operator=(const SegmentList &) = delete;

    ~SegmentList() {
        // TODO: delete every segment.
    }

    // Null while the list is empty.
    const Segment *head() const { return first; }

    const Segment *tail() const {
        // TODO
        return nullptr;
    }

    int length() const {
        // TODO
        return 0;
    }

    void pushFront(int row, int column) {
        // TODO
    }

    void popBack() {
        // TODO
    }

private:
    Segment *first = nullptr;
};

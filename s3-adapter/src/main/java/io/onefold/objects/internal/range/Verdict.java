package io.onefold.objects.internal.range;

/** How a {@link Message} ended. Their names are part of the protocol. */
enum Verdict {
    /** Committed, held, released or built. */
    DONE,
    /** It will never take effect, since something changed. Try again on a new snapshot. */
    OVERTAKEN,
    /** It will never take effect, since the node's queue is full. */
    BUSY,
    /** It will never take effect, since the node is closing or has failed at it. Do without the node. */
    DECLINED,
    /** Ask again. */
    PENDING,
    /** It may have taken effect, or still may. */
    UNKNOWN
}

package io.onefold.balancer.internal.climb;

/** The dissertation's Table 6.3, most important first. Less is better in each. */
enum Dimension {
    /** Components beyond the operator's limit per server. */
    LIMIT,
    /** Components beyond their device's quota at the best size. */
    CAPACITY,
    /** Pairs of one group on a device. */
    DEVICE_SHARING,
    /** Pairs of one group on a server. */
    SERVER_SHARING,
    /** Components per byte of each server, compared from the fullest down. */
    SERVER_LOAD,
    DEVICE_LOAD,
    /** The racks that groups touch if they are kept together; pairs of one group in a rack if they are spread. */
    RACKS,
    /** Squares of the distinguished components beyond a device's part of its server's share. */
    DISTINGUISHED_PER_DEVICE,
    /** Squares of the distinguished components on each server. */
    DISTINGUISHED_PER_SERVER,
    DISTINGUISHED_PER_RACK,
    /** Pairs of one group's distinguished components on a device. */
    DISTINGUISHED_SHARING,
    TRANSFERS;

    static final int COUNT = values().length;

    /** Its place in a change of the score. */
    @SuppressWarnings("EnumOrdinal")
    int place() {
        return ordinal();
    }

    /** Whether a move's effect depends on the group that moves, and not just on the counts at both ends. */
    boolean dependsOnGroup() {
        return switch (this) {
            case LIMIT, DEVICE_SHARING, SERVER_SHARING, RACKS, DISTINGUISHED_SHARING, TRANSFERS -> true;
            default -> false;
        };
    }

    boolean countsDistinguished() {
        return this == DISTINGUISHED_PER_DEVICE || this == DISTINGUISHED_PER_SERVER || this == DISTINGUISHED_PER_RACK;
    }
}

package io.onefold.balancer;

/** What may fail as one. */
public enum Level {
    /** One {@link Device}. */
    DEVICE,
    /** A {@link Server}, with all its devices. */
    SERVER,
    /** All the servers that name one rack. */
    RACK
}

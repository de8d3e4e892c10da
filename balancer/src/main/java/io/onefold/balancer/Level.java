package io.onefold.balancer;

/** What may fail as one. */
public enum Level {
    DEVICE,
    SERVER,
    RACK
}

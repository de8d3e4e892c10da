package io.onefold.core.internal.schedule;

/** Why bytes were hashed where they were. */
public enum Reason {
    /** On the CPU, since no device is there, or none is trusted. */
    NO_DEVICE,
    /** On the CPU, since the blocks are metadata, which is small and waited for. */
    METADATA,
    /** On the CPU, since no device would have finished in time. */
    SOONER,
    /** On the CPU, since no GPU had room. */
    DEVICES_BUSY,
    /** On the CPU, since writing is faster without devices, or that is being tried. */
    FASTER_OVERALL,
    /** On the CPU, to check a device. */
    SAMPLE,
    /** On a GPU, the first choice. */
    PREFERRED,
    /** On a neighbour's CPU, since all here was busy. */
    OVERFLOW,
    /** On a device, to measure it. */
    PROBE,
    /** Again, after a device failed or left. */
    REDONE,
    /** For another node. */
    NEIGHBOUR
}

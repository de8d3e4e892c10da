package io.onefold.balancer;

/** One component's change of device. */
public record Move(int group, int index, String from, String to) {}

package io.onefold.balancer;

/**
 * One component's change of device.
 *
 * @param index the component's place in its group, from 0
 */
public record Move(int group, int index, String from, String to) {}

package io.onefold.balancer;

/**
 * Where the components belong, and what getting there takes. Both counts are 0 for a new system.
 *
 * @param transfers the components whose server changes
 * @param localMoves the components that change only their device within a server
 */
public record Plan(Arrangement arrangement, int transfers, int localMoves) {}

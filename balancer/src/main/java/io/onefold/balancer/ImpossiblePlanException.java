package io.onefold.balancer;

/** No arrangement keeps to the limit per server. The message says what is missing. */
public final class ImpossiblePlanException extends IllegalArgumentException {
    private final int missingServers;

    ImpossiblePlanException(int width, int maxPerServer, int servers) {
        super("groups of " + width + " components with at most " + maxPerServer + " per server need "
                + Math.ceilDiv(width, maxPerServer) + " servers, and there " + (servers == 1 ? "is " : "are ") + servers
                + ": add " + (Math.ceilDiv(width, maxPerServer) - servers) + " more, or raise maxPerServer to "
                + Math.ceilDiv(width, servers));
        this.missingServers = Math.ceilDiv(width, maxPerServer) - servers;
    }

    /** How many more servers the limit needs. */
    public int missingServers() {
        return missingServers;
    }
}

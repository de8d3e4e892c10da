package io.onefold.server.internal.cluster.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fragments with one index of all of a group's packs.
 *
 * @param home where the balancer wants it in the end
 * @param whole whether {@code site} has taken every write since it was filled
 * @param since the version of the map from which no write has skipped the site that is to be filled
 */
public record Component(Site site, @Nullable Transfer transfer, Site home, boolean whole, long since) {
    /** The site that must fetch fragments, if any must. */
    public @Nullable Site toFill() {
        if (transfer != null && !transfer.ready()) {
            return transfer.to();
        }
        return whole || transfer != null ? null : site;
    }

    public List<Site> sites() {
        return transfer == null ? List.of(site) : List.of(site, transfer.to());
    }

    public boolean involves(Site other) {
        return other.equals(home) || sites().contains(other);
    }

    Component with(@Nullable Transfer next, long nextSince) {
        return new Component(site, next, home, whole, nextSince);
    }
}

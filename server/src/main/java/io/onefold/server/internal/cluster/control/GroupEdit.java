package io.onefold.server.internal.cluster.control;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.onefold.core.internal.format.Id;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change of one group. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "edit")
public sealed interface GroupEdit {
    int group();

    /** The group as it is to be under the map with that version, or as it is if the edit does not fit. */
    Group applyTo(Group old, Layout layout, long version);

    /** Starts to move a component, or with null stops that, unless its group has changed since {@code changedAt}. */
    record Move(
            int group,
            int component,
            long changedAt,
            @Nullable Transfer transfer) implements GroupEdit {
        @Override
        public Group applyTo(Group old, Layout layout, long version) {
            Component now = old.components().get(component);
            if (layout.groups().get(group).changedAt() != changedAt
                    || (transfer != null
                            && (!layout.isUp(transfer.to()) || transfer.to().equals(now.site())))) {
                return old;
            }
            return old.withComponent(component, now.with(transfer, version), version);
        }
    }

    /** Says that a site has fetched all that a component had at {@code since}. */
    record Filled(int group, int component, long since) implements GroupEdit {
        @Override
        public Group applyTo(Group old, Layout layout, long version) {
            Component now = old.components().get(component);
            Site filled = now.toFill();
            if (now.since() != since || filled == null || !layout.isUp(filled)) {
                return old;
            }
            Transfer transfer = now.transfer();
            return old.withComponent(
                    component,
                    transfer != null
                            ? now.with(transfer.with(true), since)
                            : new Component(filled, null, now.home(), true, version),
                    version);
        }
    }

    record AddIndex(int group, Id node) implements GroupEdit {
        @Override
        public Group applyTo(Group old, Layout layout, long version) {
            return old.indexOn(node).isPresent() || !layout.isUp(node)
                    ? old
                    : old.withIndex(node, new IndexCopy(node, IndexCopy.State.JOINING, 0, version), version);
        }
    }

    /** The last current copy stays, unless its node is lost. */
    record DropIndex(int group, Id node) implements GroupEdit {
        @Override
        public Group applyTo(Group old, Layout layout, long version) {
            Optional<IndexCopy> copy = old.indexOn(node);
            if (copy.isEmpty()) {
                return old;
            }
            Group next = old.withIndex(node, null, version);
            boolean isNeeded = copy.get().state() == IndexCopy.State.CURRENT
                    && layout.currentIn(next).isEmpty()
                    && layout.member(node).fate() != Member.Fate.LOST;
            return isNeeded ? old : next;
        }
    }

    /** Says that a copy has fetched all that the index had at {@code since}. */
    record CaughtUp(int group, Id node, long since) implements GroupEdit {
        @Override
        public Group applyTo(Group old, Layout layout, long version) {
            if (old.indexOn(node)
                    .filter(copy -> copy.state() == IndexCopy.State.JOINING && copy.since() == since)
                    .isEmpty()) {
                return old;
            }
            Group next = old.withIndex(node, new IndexCopy(node, IndexCopy.State.CURRENT, 0, version), version);
            return new Group(version, next.components(), Outages.withoutAbsent(layout, next.index(), version));
        }
    }
}

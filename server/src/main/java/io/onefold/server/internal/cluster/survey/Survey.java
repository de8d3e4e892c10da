package io.onefold.server.internal.cluster.survey;

import io.onefold.core.internal.folders.Erasure;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.shelf.Described;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.shelf.Fragment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * What the sites of a pack's group say that they hold of it.
 *
 * @param unheard how many components gave no answer
 */
public record Survey(Erasure code, List<Held> held, int unheard) {
    /** A fragment at a site, which is {@code settled} unless its component is only moving there. */
    public record Held(Site site, boolean settled, Described described) {
        public Fragment fragment() {
            return described.fragment();
        }
    }

    /** How many more components may fail with the pack still readable. It is negative if the pack is not. */
    public int margin() {
        return Math.max(components(true, true) - code.data(), components(false, true) - 1);
    }

    public boolean isReadable() {
        return components(true, false) >= code.data() || components(false, false) > 0;
    }

    private int components(boolean coded, boolean settledOnly) {
        return (int) held.stream()
                .filter(each ->
                        (each.settled || !settledOnly) && (each.fragment().form() == Form.CODED) == coded)
                .map(each -> each.fragment().index())
                .distinct()
                .count();
    }

    public boolean isConfirmed() {
        return held.stream().anyMatch(each -> each.fragment().confirmed());
    }

    /** A site that has been away may have kept a pack that was deleted, with its entries, meanwhile. */
    boolean isConfirmedByAWhole(Group group) {
        return held.stream()
                .anyMatch(each -> each.settled
                        && each.fragment().confirmed()
                        && group.components().get(each.fragment().index()).whole());
    }

    /** How many components have it at their settled sites, in any form. */
    public int holders() {
        return (int) held.stream()
                .filter(Held::settled)
                .map(each -> each.fragment().index())
                .distinct()
                .count();
    }

    public boolean has(Form form) {
        return held.stream().anyMatch(each -> each.fragment().form() == form);
    }

    /** One fragment's description for each form that the pack has. */
    public List<Described> forms() {
        Map<Form, Described> forms = new EnumMap<>(Form.class);
        held.forEach(each -> forms.putIfAbsent(each.fragment().form(), each.described));
        return List.copyOf(forms.values());
    }

    public long diskBytes() {
        return held.stream()
                .mapToLong(each -> each.described.shapeIn(code).fragmentBytes())
                .sum();
    }
}

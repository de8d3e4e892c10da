package io.onefold.tiering.internal.cost;

import java.util.stream.Stream;

/** Which storage classes a tier uses. The names are stored. */
public enum Classes {
    HOT,
    COLD,
    MIXED;

    public static Classes named(String name) {
        return Stream.of(values())
                .filter(classes -> classes.name().equalsIgnoreCase(name.strip()))
                .findAny()
                .orElseThrow(() ->
                        new IllegalArgumentException("the storage is hot, cold or mixed, and not '" + name + "'"));
    }
}

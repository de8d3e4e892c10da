package io.onefold.tiering.internal.cost;

/** Which storage classes a tier uses. The order is stored. */
public enum Classes {
    HOT,
    COLD,
    MIXED
}

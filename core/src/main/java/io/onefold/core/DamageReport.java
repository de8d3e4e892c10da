package io.onefold.core;

import java.util.List;

/** What a check of the whole store found. Only Onefold implements this interface. */
public interface DamageReport {
    /** The most that {@link #problems} and {@link #affectedNames} list. */
    int MAX_LISTED = 1000;

    /** How much it read. */
    long checkedBytes();

    /** How many problems it met, whether or not it then repaired them. */
    long problemCount();

    /** How many of them it repaired. */
    long repairedCount();

    /** A sentence for each of the first problems. */
    List<String> problems();

    /** Whether all that the roots reach can be read, though perhaps with less redundancy than it should have. */
    boolean isReadable();

    /** The first names given to {@link Onefold#put} that cannot be read. {@link Session#check} tells of any other blob. */
    List<String> affectedNames();
}

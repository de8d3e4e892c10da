package io.onefold.objects.internal.table;

import java.io.IOException;

/**
 * Checks the table and changes it. It may be run several times, so it must affect nothing but its transaction.
 * If it throws, its changes are dropped.
 */
public interface Operation<T> {
    T apply(Transaction transaction) throws IOException;
}

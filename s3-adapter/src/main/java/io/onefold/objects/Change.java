package io.onefold.objects;

import java.io.IOException;

/**
 * Computes new settings from how things are, atomically with storing them. It is called more than once and holds up all
 * other writes, so it must be quick and do nothing else. If it throws, nothing changes and the exception passes through.
 */
@FunctionalInterface
public interface Change<F, T> {
    /** The settings to store. */
    T apply(F current) throws IOException;
}

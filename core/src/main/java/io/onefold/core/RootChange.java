package io.onefold.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * A compare-and-set of one root. Names that start with {@code blob/}, {@code objects}, {@code tier}, {@code checkpoints} or
 * {@code onefold} are Onefold's own.
 *
 * @param name the root, at most 2,048 bytes in UTF-8
 * @param expected what it must name now, or null if it must not exist
 * @param target what it is to name, or null to delete it
 */
public record RootChange(
        String name, @Nullable Address expected, @Nullable Address target) {
    public RootChange {
        if (!UTF_8.newEncoder().canEncode(name) || name.getBytes(UTF_8).length > 2048) {
            throw new IllegalArgumentException("a root's name must be valid text of at most 2,048 bytes in UTF-8");
        }
    }
}

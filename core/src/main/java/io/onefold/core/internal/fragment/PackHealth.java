package io.onefold.core.internal.fragment;

import java.util.List;

/**
 * What a check of a pack's fragments found.
 *
 * @param faults a sentence for each fragment that was lost or damaged, other than those that only a lost folder could hold
 * @param mended whether those were rebuilt
 * @param decodable whether every stripe can be read
 * @param soundFragments how many are without fault now, on folders that are up
 */
public record PackHealth(Shape shape, List<String> faults, boolean mended, boolean decodable, int soundFragments) {
    public void noteIn(Redundancy redundancy) {
        // Damage that is scattered over many fragments still leaves every stripe readable.
        redundancy.note(
                decodable ? Math.max(soundFragments, shape.code().data()) : 0,
                shape.code().data());
    }
}

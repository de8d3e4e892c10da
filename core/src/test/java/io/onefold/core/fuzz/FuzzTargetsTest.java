package io.onefold.core.fuzz;

import io.onefold.core.CorruptDataException;
import io.onefold.core.Samples;
import org.junit.jupiter.api.Test;

/** Runs the fuzz targets on seeded input, with no fuzzer. An input that a fuzzer finds belongs here too. */
class FuzzTargetsTest {
    @Test
    void theTargetsHoldOnSeededInput() throws CorruptDataException {
        for (int seed = 0; seed < 200; seed++) {
            TarFuzzer.fuzzerTestOneInput(Samples.random(seed, seed));
            DeltaFuzzer.fuzzerTestOneInput(Samples.mixed(seed, seed * seed));
        }
    }
}

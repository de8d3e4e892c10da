package io.onefold.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** The kinds of input. */
public enum Sample {
    RANDOM,
    /** Real data that compresses: the start of the running JDK's own class library. */
    CLASSES;

    byte[] bytes(int sizeBytes) throws IOException {
        byte[] bytes = new byte[sizeBytes];
        switch (this) {
            case RANDOM -> new SplittableRandom(1).nextBytes(bytes);
            case CLASSES -> {
                Path library = Path.of(System.getProperty("java.home"), "lib", "modules");
                try (InputStream in = Files.newInputStream(library)) {
                    if (in.readNBytes(bytes, 0, sizeBytes) < sizeBytes) {
                        throw new IOException(library + " is smaller than " + sizeBytes + " bytes");
                    }
                }
            }
        }
        return bytes;
    }
}
